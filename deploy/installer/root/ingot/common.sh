# shellcheck shell=sh
# Helper functions for all of the installer's scripts. POSIX sh has no local variables, so a function that needs some
# runs in a subshell.

export MIB=1048576

say() { printf 'ingot: %s\n' "$*" >&2; }

# Prints the seconds since boot. Waits are timed by this clock, because the wall clock may be far off.
now() { cut -d . -f 1 /proc/uptime; }

# field KEY VALUE: prints one line of a call. Control characters are dropped, since a value that comes from hardware
# must not start a line of its own.
field() {
    printf '%s=%s\n' "$1" "$(printf %s "$2" | tr -d '\000-\037\177' | sed 's/^ *//; s/ *$//')"
}

# ordered KEY: prints each value of KEY in the order that is being carried out.
ordered() { awk -v key="$1=" 'index($0, key) == 1 { print substr($0, length(key) + 1) }' order; }

# last_words FILE: prints the end of a program's error output, on one line.
last_words() { tail -n 4 "$1" | tr '\n' ' '; }

idle() { while :; do sleep 3600; done; }
