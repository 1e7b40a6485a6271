# shellcheck shell=bash
# Functions that start and stop processes, which are identified by their pid files.

# is_running PID_FILE: a zombie does not count as running. A killed process stays a zombie where nothing reaps orphans,
# as in many containers.
is_running() {
    local pid
    pid=$(cat "$1" 2>/dev/null) && grep -qs '^State:.[^ZX]' "/proc/$pid/status"
}

# stop PID_FILE [SIGNAL]: signals the process and waits until it has ended. After 20 seconds the process is killed.
stop() {
    local began=$SECONDS
    if is_running "$1"; then kill "-${2:-TERM}" "$(<"$1")" || true; fi
    while is_running "$1"; do
        ((SECONDS - began < 20)) || kill -KILL "$(<"$1")" || true
        sleep 0.1
    done
    rm -f "$1"
}

# in_background PATH COMMAND...: starts the command, with its pid in PATH.pid and its output in PATH.log.
in_background() {
    "${@:2}" </dev/null &>>"$1.log" &
    echo $! >"$1.pid"
    disown
}
