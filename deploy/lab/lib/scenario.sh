# shellcheck shell=bash
# Every scenario starts by loading this file. `run` has given the scenario an empty network namespace and the directory
# RUN.
# shellcheck source=helpers.sh
. "$LAB/lib/helpers.sh"

# keep STATUS: keeps the namespace, the machines and the daemon alive until a signal arrives.
keep() {
    local ended=''
    trap 'ended=yes' INT TERM
    declare -p PATH IMAGE ${BOOT_FILES:+BOOT_FILES} ${KUBERNETES_VERSION:+KUBERNETES_VERSION} >"$RUN/environment"
    echo $$ >"$RUN/keeper"
    say "$( (($1)) && echo FAILED || echo passed), and kept until you interrupt this; go on with: $LAB/run --in $RUN FILE"
    until [[ $ended ]]; do sleep 1 || true; done
    rm "$RUN/keeper"
}

finish() {
    local status=$? file
    [[ -z $KEEP ]] || keep "$status"
    trap '' INT TERM
    # The processes are stopped in this order so that nothing switches a machine on again.
    for file in "$RUN/daemon.pid" "$RUN"/*.pid "$RUN"/machines/*/{bmc,power}.pid; do stop "$file"; done
    # A container's parent process ignores the usual TERM signal.
    for file in "$RUN"/machines/*/{qemu,serial,drain}.pid; do stop "$file" KILL; done
    remove_cgroups
    if ((status == 0)); then
        rm -f "$RUN"/machines/*/disk*.raw
        rm -rf "$RUN/data"
        say "passed; the logs are in $RUN"
    else
        tail -v -n 15 /dev/null "$RUN"/{work/status/{hosts,clusters}/*.yaml,daemon*.log,machines/*/serial*.log} |
            tr -cd '\n -~' >&2 || true
        say "FAILED; the logs, the repository and the disks are in $RUN"
    fi
    exit "$status"
}
trap finish EXIT
trap 'KEEP= && exit 1' INT TERM

# Nothing in this network namespace can reach a proxy.
unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
ip link set lo up
ip link add name br0 address 52:54:00:77:00:01 type bridge
ip address add 10.77.0.1/24 broadcast + dev br0
# A veth pair that leads nowhere gives the bridge a carrier while every machine is off, as a switch would.
ip link add name carrier0 master br0 type veth peer name carrier1
for link in carrier0 carrier1 br0; do ip link set "$link" up; done
ssh-keygen -q -t ed25519 -N '' -C lab -f "$RUN/ssh-key"
say "running in $RUN"
