# shellcheck shell=sh
# Carries out the order to burn in. The script `burn` does the testing, and leaves its results in the directory `results`.
# This side only tells the daemon of them, so that no stuck disk or program can hold up the calls.

CALL_SECONDS=15

# members_of SESSION: prints the session's live processes. Their names may have spaces, so the fields count from there.
members_of() {
    cat /proc/[0-9]*/stat 2>/dev/null | awk -v session="$1" '{ pid = $1; sub(/.*\) /, "") } $4 == session && $1 != "Z" { print pid }'
}

# stop_load SESSION: a process that is stuck on a disk can't be killed, so the wait is limited.
stop_load() (
    for _ in $(seq 10); do
        members=$(members_of "$1")
        [ -n "$members" ] || return 0
        # shellcheck disable=SC2086 # Each is an argument.
        kill -KILL $members 2>/dev/null
        sleep 1
    done
)

# Prints how much of the test's time has passed. 100 is kept for the end.
percent_burnt() (
    [ -s results/began ] || exec echo 0
    percent=$((($(now) - $(cat results/began)) * 100 / $(ordered seconds)))
    echo $((percent < 99 ? percent : 99))
)

# Sets PERCENT once `burn` has ended, or fails the order if it has found no fault and yet has not passed.
end_burn() {
    # The faults are taken first, since killing the load could make more.
    cat results/fault.* >results/faults 2>/dev/null
    cat results/error.* >results/errors 2>/dev/null
    stop_load "$BURN"
    if [ -s results/faults ]; then
        while read -r fault; do say "the burn-in found a fault: $fault"; done <results/faults
    elif [ -s results/unfetched ]; then
        fail_untouched download "$(cat results/unfetched)"
    elif [ -s results/errors ] || [ ! -e results/passed ]; then
        fail_untouched write "the burn-in could not be done: $(head -n 1 results/errors | grep . || echo it stopped unexpectedly)"
    else
        say "the burn-in has passed"
    fi
    PERCENT=100
}

# Tries the call once, and sets ORDER.
say_burning() {
    {
        begin_body
        field percent "$PERCENT"
        while read -r fault; do field fault "$fault"; done <results/faults
    } >burning.body
    post burning && read_order burning
}

# burn_in PROGRAM: returns when the daemon has heard enough, with all load stopped.
burn_in() {
    ordered seconds | grep -qxE '[1-9][0-9]{0,8}' || fail_untouched write "the order to burn in has no duration"
    rm -rf results && mkdir results && : >results/faults
    # With a session of its own, everything that the test starts can be found and stopped.
    setsid "$1" &
    BURN=$! PERCENT=0 told=-10 due=0
    until [ "$ORDER" = 'done' ]; do
        if [ "$PERCENT" != 100 ]; then
            if kill -0 "$BURN" 2>/dev/null; then PERCENT=$(percent_burnt); else end_burn; fi
        fi
        if [ $((PERCENT / 10)) != $((told / 10)) ] || [ "$(now)" -ge "$due" ]; then
            if say_burning; then told=$PERCENT; fi
            due=$(($(now) + (PERCENT == 100 ? 2 : CALL_SECONDS)))
            [ "$ORDER" = 'done' ] || obey_power
        fi
        sleep 1
    done
    [ "$PERCENT" = 100 ] || { say "the daemon has ended the burn-in" && kill -KILL "$BURN" 2>/dev/null; stop_load "$BURN"; }
}
