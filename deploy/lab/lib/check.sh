# shellcheck shell=bash
# Functions for output, assertions and waiting.

say() { printf '[%d:%02d] %s\n' $((SECONDS / 60)) $((SECONDS % 60)) "$*" >&2; }

die() {
    say "FAILED: $*"
    exit 1
}

# expect WHAT EXPECTED ACTUAL: ends the scenario unless the two values are equal.
expect() {
    [[ $3 == "$2" ]] || die "$1: expected '$2', saw '$3'"
    say "ok: $1: $3"
}

# check WHAT COMMAND...: ends the scenario unless the command succeeds.
check() {
    "${@:2}" || die "not so: $1"
    say "ok: $1"
}

# await SECONDS WHAT COMMAND...: repeats the command until it succeeds, and ends the scenario if the time runs out.
await() {
    local limit=$(($1 * ${INGOT_LAB_PATIENCE:-1})) began=$SECONDS
    until "${@:3}"; do
        ((SECONDS - began < limit)) || die "waited $limit s for this in vain: $2"
        sleep 0.5
    done
    say "ok: $2 (after $((SECONDS - began)) s)"
}

# stays_true SECONDS WHAT COMMAND...: repeats the command for that long, and ends the scenario if it ever fails.
stays_true() {
    local began=$SECONDS
    while ((SECONDS - began < $1)); do
        "${@:3}" || die "this stopped being so after $((SECONDS - began)) s: $2"
        sleep 2
    done
    say "ok: $2 (for $1 s)"
}

# prints TEXT COMMAND...: succeeds if the command prints exactly that text.
prints() { [[ $("${@:2}") == "$1" ]]; }
