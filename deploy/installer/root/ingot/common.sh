# shellcheck shell=sh
# Helpers for every part. POSIX has no local variables, so a function that needs some runs in a subshell.

export MIB=1048576

say() { printf 'ingot: %s\n' "$*" >&2; }

# Seconds since boot. The wall clock may be far off, so no wait is timed by it.
now() { cut -d . -f 1 /proc/uptime; }

# field KEY VALUE: one line of a call. A value comes from hardware and must not start a line of its own.
field() {
    printf '%s=%s\n' "$1" "$(printf %s "$2" | tr -d '\000-\037\177' | sed 's/^ *//; s/ *$//')"
}

# ordered KEY: each value of KEY in the order being obeyed.
ordered() { awk -v key="$1=" 'index($0, key) == 1 { print substr($0, length(key) + 1) }' order; }

# last_words FILE: the end of a program's error output, on one line.
last_words() { tail -n 4 "$1" | tr '\n' ' '; }

idle() { while :; do sleep 3600; done; }
