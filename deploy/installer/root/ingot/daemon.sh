# shellcheck shell=sh
# Makes calls to the daemon. The body of the call NAME is the file NAME.body, and its reply is NAME.reply.

argument() { tr ' ' '\n' </proc/cmdline | sed -n "s/^ingot\.$1=//p" | tail -n 1; }

# Succeeds if this boot is only to report an unknown machine. No order then leads to a write.
only_inspects() { [ -n "$(argument inspect)" ]; }

read_command_line() {
    for name in server pin attempt token mac; do
        [ -n "$(argument "$name")" ] || { say "the kernel command line has no ingot.$name" && idle; }
    done
    CALLS=https://$(argument server)/v1/attempts/$(argument attempt)
    PIN=$(argument pin)
    BOOT=$(cat /proc/sys/kernel/random/boot_id)
    argument token | sed 's/^/Authorization: Bearer /' >authorization
}

# post NAME: tries the call once. The pinned key replaces the certificate checks, which would fail with a wrong clock.
post() (
    status=$(curl -sS --insecure --pinnedpubkey "sha256//$PIN" --connect-timeout 10 --max-time 60 \
        -H @authorization -H 'Content-Type: text/plain; charset=utf-8' -H 'Expect:' \
        --data-binary "@$1.body" -o "$1.reply" -w '%{http_code}' "$CALLS/$1" 2>"$1.error") || return
    [ "$status" = 200 ] || { echo "HTTP status $status" >"$1.error" && return 1; }
)

# call NAME: repeats the call until it is answered, and sets ORDER.
call() {
    tries=0
    until post "$1"; do
        [ $((tries % 30)) != 0 ] || say "no answer to '$1', still trying: $(last_words "$1.error")"
        tries=$((tries + 1))
        sleep 2
    done
    read_order "$1"
}

read_order() { ORDER=$(sed -n 's/^order=//p' "$1.reply" | head -n 1); }

begin_body() { field boot "$BOOT"; }

# Carries out ORDER if it is one that ends this boot, and otherwise returns.
obey_power() {
    case $ORDER in
    reboot | unknown) say "rebooting" && flush_log && reboot -f ;;
    poweroff) say "powering off" && flush_log && poweroff -f ;;
    done) say "nothing more to do" && idle ;;
    esac
}

# conclude NAME: reports the outcome, and never returns. A second order to write or erase counts as "wait".
conclude() {
    : >concluded
    flush_log
    while :; do
        call "$1"
        obey_power
        sleep 2
    done
}

keep_saying_working() {
    begin_body >working.body
    until [ -e concluded ]; do
        post working
        sleep 30
    done
}

ship_log() {
    sent=0
    while :; do
        tail -c "+$((sent + 1))" log | head -c 65536 >log.body
        if [ -s log.body ] && post log; then sent=$((sent + $(wc -c <log.body))); fi
        echo "$sent" >log.sent
        sleep 1
    done
}

# Waits a few seconds for the last lines of the log to be sent, since the power may be cut next.
flush_log() {
    for _ in 1 2 3 4 5; do
        sleep 1
        [ "$(cat log.sent)" != "$(wc -c <log)" ] || break
    done
}
