# shellcheck shell=bash
# Functions for the operator's side: the repository, the daemon and its status.

WORK=$RUN/work
export GIT_CONFIG_GLOBAL=$RUN/gitconfig
SERVER=http://127.0.0.1:8080
export API=(--server "$SERVER" --token-file "$RUN/data/api-token")

ingot() { "$CHECKOUT/ingot" "$@"; }

# Prints each argument as a line of a spec.
fields() { (($# == 0)) || printf '  %s\n' "$@"; }

# create_fleet [FLEET_FIELD...]: creates a repository with a Fleet and a Profile, and the BMCs' secret.
create_fleet() {
    git config --global user.name lab
    git config --global user.email lab@example.com
    git config --global pull.rebase true
    git init -q --bare -b main "$RUN/fleet.git"
    git clone -q "$RUN/fleet.git" "$WORK" 2>/dev/null
    mkdir -p "$WORK/hosts" "$RUN/secrets/bmc"
    printf %s "$BMC_USER" >"$RUN/secrets/bmc/username"
    printf %s "$BMC_PASSWORD" >"$RUN/secrets/bmc/password"
    cat >"$WORK/fleet.yaml" <<END
apiVersion: ingot/v1
kind: Fleet
metadata:
  name: fleet
spec:
  networks:
    - cidr: 10.77.0.0/24
      pool: 10.77.0.101-10.77.0.150
$(fields "$@")
---
apiVersion: ingot/v1
kind: Profile
metadata:
  name: debian
spec:
  image:
    url: ${IMAGE_URL:-file://$IMAGE}
    checksum: ${IMAGE_CHECKSUM:-sha256:$(digest "$IMAGE")}
  sshKeys: ["$(<"$RUN/ssh-key.pub")"]
END
    push "Add the fleet and its profile"
}

# declare_host MACHINE [HOST_FIELD...]
declare_host() {
    cat >"$WORK/hosts/$1.yaml" <<END
apiVersion: ingot/v1
kind: Host
metadata:
  name: $1
spec:
  bmc:
    address: $(setting "$1" BMC_SCHEME)://127.0.0.1:$(setting "$1" BMC_PORT)
    credentials: bmc
  bootMac: "$(setting "$1" MAC)"
  bootMode: $(setting "$1" FIRMWARE)
  address: $(setting "$1" ADDRESS)
  profile: debian
$(fields "${@:2}")
END
}

pull() { git -C "$WORK" pull -q; }

pushed() { git -C "$WORK" push -q origin main 2>>"$RUN/git.log" || { pull && return 1; }; }

# push MESSAGE: commits everything and pushes. The push is retried, because it may lose a race with the daemon's
# commits.
push() {
    git -C "$WORK" add -A
    git -C "$WORK" commit -q -m "$1"
    await 60 "pushed '$1'" pushed
}

# decide COMMAND ARGUMENT...: runs one of ingot's commands that commit and push.
decide() { pull && (cd "$WORK" && ingot "$@" >&2); }

tip() { git -C "$RUN/fleet.git" rev-parse main; }

# Lists the confirmations that have been committed.
confirmations() { git -C "$RUN/fleet.git" ls-tree -r --name-only main confirmations/; }

has_seen() {
    require_daemon
    pull || die "could not pull"
    git -C "$WORK" merge-base --is-ancestor "$1" "$(sed -n 's/^  observedRevision: //p' "$WORK/status/fleet.yaml" | tr -d '"')" 2>/dev/null
}

# await_revision: waits until the status answers the last push. Call this function right after a push, because until
# then the status may describe an earlier commit.
await_revision() { await 120 "the daemon has read the push" has_seen "$(git -C "$WORK" rev-parse HEAD)"; }

require_daemon() { is_running "$RUN/daemon.pid" || die "the daemon has stopped"; }

daemon_is_ready() {
    require_daemon
    curl -q -fs --noproxy '*' --max-time 5 -o /dev/null "$SERVER/readyz"
}

start_daemon() {
    in_background "$RUN/daemon" "$CHECKOUT/ingot" serve --repo "$RUN/fleet.git" --data-dir "$RUN/data" --key "$RUN/key" \
        --secrets-dir "$RUN/secrets" --poll 1s --listen "${SERVER#http://}" --boot-listen 10.77.0.1:8081 \
        --dhcp "${DHCP:-server}" --interface br0 --boot-files "$BOOT_FILES"
    await 180 "the daemon is ready" daemon_is_ready
}

# stop_daemon [SIGNAL]
stop_daemon() {
    require_daemon
    stop "$RUN/daemon.pid" "$@"
    say "stopped the daemon with SIG${1:-TERM}"
}

# status HOST KEY: prints a field of the host's status, as of the last pull.
status() { sed -n "s/^  $2: //p" "$WORK/status/hosts/$1.yaml" 2>/dev/null || true; }

declare -A LAST_SEEN

# has_phase HOST PHASE: pulls, reports any change of the host's status, and succeeds if the host is in that phase. A
# host that is unexpectedly Excluded or Invalid ends the scenario at once.
has_phase() {
    local phase seen
    require_daemon
    [[ $(tip) == $(git -C "$WORK" rev-parse origin/main) ]] || pull || die "could not pull"
    phase=$(status "$1" phase)
    seen="$phase $(status "$1" stage) $(status "$1" reason)"
    [[ $seen == "${LAST_SEEN[$1]:-  }" ]] || say "$1: $seen"
    LAST_SEEN[$1]=$seen
    [[ $phase != "$2" ]] || return 0
    [[ $phase != @(Excluded|Invalid) ]] || die "$1 is $phase: $(status "$1" message)"
    return 1
}

# has_reason HOST REASON
has_reason() {
    has_phase "$1" '' || true
    [[ $(status "$1" reason) == "$2" ]]
}

# await_phase HOST PHASE
await_phase() { await 900 "$1 is $2" has_phase "$1" "$2"; }
