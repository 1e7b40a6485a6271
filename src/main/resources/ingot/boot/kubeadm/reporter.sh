# shellcheck shell=sh
# Tells ingot at every boot that this system is up. A cluster member then reports and takes orders until it has joined;
# see docs/dev/kubeadm.md. Secrets pass only through pipes, built-in commands and files that only root can read.
: "${url:?}" "${pin:?}" "${token:?}"

if [ "${1:-}" != call ]; then
    # Run in the background, so as not to delay the boot or end with the caller.
    systemd-run --quiet --no-block --collect --unit=ingot-call-home /bin/sh "$0" call ||
        setsid /bin/sh "$0" call </dev/null >/dev/null 2>&1 &
    exit 0
fi

umask 077
PATH=$PATH:/opt/bin
root=${INGOT_ROOT:-}
home=$root/var/lib/ingot
units=$root/etc/systemd/system
# The contents of the state file: the last run that was begun, and how it went.
run='' outcome='' detail=''
# The pid of kubeadm in the background, and its task: run, upgrade or reset.
job='' task=''
# The add-ons still to upgrade, each followed by a space, and how often upgrading has failed.
upgrades='' patches='' failures=0
endpoint='' version='' pause=0

# call NAME BODY: sets reply and order, which are empty if there was no answer.
call() {
    reply=$(
        curl -q --silent --fail --noproxy '*' --connect-timeout 5 --max-time 30 \
            --insecure --pinnedpubkey "sha256//$pin" --data-raw "$2" --config - "${url%/*}/$1" <<END
header = "Authorization: Bearer $token"
END
    ) || reply=
    order=$(value order)
}

value() { printf '%s\n' "$reply" | sed -n "s/^$1=//p"; }

back_off() {
    [ "$pause" -ge 15 ] || pause=$((pause + 1))
    sleep "$pause"
}

# save OUTCOME [DETAIL]: syncs, since a reported outcome and the work behind it must survive a power cut.
save() {
    outcome=$1 detail=${2:-}
    printf '%s %s %s\n' "$run" "$outcome" "$detail" >"$home/state.new" && sync && mv "$home/state.new" "$home/state" && sync
}

# last_words LOG: prints the end of the log on one line, without bootstrap tokens.
last_words() {
    sed -E -e '/^[[:space:]]*$|^To see the stack trace|If you know what you are doing/d' \
        -e 's/[a-z0-9]{6}\.[a-z0-9]{16}/[token]/g' "$1" | tail -n 4 | tr -s '\n\t ' ' ' | tail -c 900
}

is_setting_up() {
    system=$(systemctl is-system-running 2>/dev/null)
    [ "$system" != stopping ] || return 0
    # Prefer cloud-init's word. systemd stays "starting" while any unit waits for the cluster.
    if [ -e "$root/run/cloud-init/status.json" ]; then
        [ ! -e "$root/run/cloud-init/result.json" ]
    else
        [ "$system" = initializing ] || [ "$system" = starting ]
    fi
}

# Prints cloud-init's first error, if there is one.
set_up_error() {
    error='\1'
    [ "${secrets:-}" != yes ] || error='Its error may quote a secret, so read it with cloud-init status --long on the host.'
    [ ! -e "$root/run/cloud-init/result.json" ] || tr -d '\n' <"$root/run/cloud-init/result.json" |
        sed -nE 's/.*"errors": *\[ *"(([^"\\]|\\.)*)".*/'"$error/p" | head -c 300
}

report_kubelet() {
    # k3s and RKE2 start the kubelet themselves. Each of their units is "activating" until it has reached its server.
    if systemctl show --property SubState k3s-agent.service rke2-agent.service 2>/dev/null |
        sed -nE 's/^SubState=(start|running)$/x/p' | read -r _; then
        echo kubelet.running=1
        return
    fi
    systemctl show --property LoadState,UnitFileState,UpheldBy,ActiveState kubelet.service 2>/dev/null | while read -r line; do
        case $line in
        LoadState=loaded | LoadState=masked) echo kubelet.installed=1 ;;
        # A system extension, such as Flatcar's for Kubernetes, has its units upheld and not enabled.
        UnitFileState=enabled | UnitFileState=static | UnitFileState=generated | UpheldBy=?*)
            [ -n "${enabled:-}" ] || echo kubelet.enabled=1
            enabled=1
            ;;
        ActiveState=active) echo kubelet.running=1 ;;
        esac
    done
}

# curl alone can't tell a silent name server from a silent endpoint.
resolves() {
    case $1 in
    \[*) ;;
    *[!0-9.]*) getent ahosts "$1" >/dev/null ;;
    esac
}

probe() {
    if ! resolves "${endpoint%:*}"; then
        echo unresolved
    elif curl -q --silent --globoff --noproxy '*' --max-time 10 --insecure --output /dev/null "https://$endpoint/livez"; then
        echo answers
    else
        echo silent
    fi
}

report() {
    if is_setting_up; then echo setting-up=1; else echo setting-up=0; fi
    report_kubelet
    [ -z "$endpoint" ] || echo "api=$(probe)"
    printf '%s\n' "set-up-error=$(set_up_error)" "kubeadm=${version#v}" "run=$run" "outcome=$outcome" "detail=$detail" "clock=$(date +%s)"
}

write_files() {
    value file | while IFS=: read -r path content; do
        (umask 022 && mkdir -p "$root${path%/*}") && rm -f "$root$path" &&
            printf %s "$content" | base64 -d >"$root$path" || exit 1
    done
}

start_renewals() {
    [ -e "$units/ingot-renew.timer" ] || return 0
    chmod 644 "$units/ingot-renew.service" "$units/ingot-renew.timer" &&
        systemctl daemon-reload && systemctl --quiet enable --now ingot-renew.timer
}

# start TASK LOG ARGUMENT...
start() {
    task=$1 log=$2
    shift 2
    : >>"$log"
    (umask 022 && exec kubeadm "$@") </dev/null >>"$log" 2>&1 &
    job=$!
}

# Prints the HTTP status of a ConfigMap. This uses curl, since the image may lack kubectl.
config_map_status() {
    for part in certificate key; do
        sed -n "s/^ *client-$part-data: //p" "$root/etc/kubernetes/admin.conf" | base64 -d
    done >"$home/join/admin.pem"
    curl -q --silent --show-error --globoff --noproxy '*' --max-time 30 --output /dev/null --write-out '%{http_code}' \
        --cacert "$root/etc/kubernetes/pki/ca.crt" --cert "$home/join/admin.pem" \
        "https://$endpoint/api/v1/namespaces/kube-system/configmaps/$1"
}

# upgrade ADD-ON: kubeadm itself skips the add-on while any API server's version differs from this host's.
upgrade() {
    [ "$failures" = 0 ] || sleep 10
    if [ "$1" = both ]; then
        # kubeadm 1.31 has no add-on phase. This phase finds the static pods up to date, then upgrades the add-ons.
        set -- control-plane --certificate-renewal=false --etcd-upgrade=false
    else
        # Later versions would install an add-on that the cluster does not have.
        status=$(config_map_status "$1")
        case $status in
        200) set -- addon "$1" ;;
        404) echo "The cluster has no $1." && exit 0 ;;
        *) echo "Could not read the ConfigMap $1 (HTTP status $status)." && exit 1 ;;
        esac
    fi
    [ -z "$patches" ] || [ "$2" = kube-proxy ] || set -- "$@" --patches "$patches"
    umask 022
    exec kubeadm upgrade node phase "$@"
}

continue_run() {
    if [ -z "$upgrades" ]; then
        save succeeded
    else
        task=upgrade
        upgrade "${upgrades%% *}" </dev/null >>"$log" 2>&1 &
        job=$!
    fi
}

take_run() {
    [ -z "$run" ] || return 0
    run=$(value run) endpoint=$(value endpoint) patches=$(value patches) failures=0
    case $(value upgrade):$version in
    1:v1.31.*) upgrades='both ' ;;
    1:*) upgrades='coredns kube-proxy ' ;;
    *) upgrades='' ;;
    esac
    [ ! -e "$home/kubeadm.log" ] || mv "$home/kubeadm.log" "$home/kubeadm.previous.log"
    if ! save running; then
        save failed "Could not write to /var/lib/ingot."
    elif ! { value cri-socket >"$home/cri-socket" && write_files && start_renewals; } >"$home/kubeadm.log" 2>&1; then
        save failed "Could not prepare for kubeadm: $(last_words "$home/kubeadm.log")"
    elif [ "$(value verb)" != init ]; then
        start run "$home/kubeadm.log" join --config "$home/join/kubeadm.yaml"
    # kubeadm init only warns of a misspelt field, and the cluster would then lack that setting for good.
    elif ! kubeadm config validate --config "$home/join/kubeadm.yaml" </dev/null >>"$home/kubeadm.log" 2>&1; then
        save failed "The configuration for kubeadm is not valid: $(last_words "$home/kubeadm.log")"
    else
        start run "$home/kubeadm.log" init --config "$home/join/kubeadm.yaml" --skip-token-print
    fi
}

take_reset() {
    [ -n "$run" ] && [ "$run" = "$(value run)" ] && [ "$task" != reset ] || return 0
    save failed "${detail:-The run was called off.}"
    # kubeadm may just have added a member to etcd. ingot looks for one, and repeats the order once it is safe to reset.
    if [ -n "$job" ]; then
        kill -KILL "$job"
        wait "$job"
        job='' task=''
        return 0
    fi 2>/dev/null
    socket=$(cat "$home/cri-socket" 2>/dev/null)
    rm -f "$home/reset.log"
    start reset "$home/reset.log" reset --force ${socket:+--cri-socket "$socket"}
}

forget_run() {
    if [ -e "$units/ingot-renew.timer" ]; then
        systemctl --quiet disable --now ingot-renew.timer
        # kubeadm empties etcd's directory while etcd still runs, and a later run refuses one that isn't empty.
        rm -rf "$root/var/lib/etcd/member" "$units/ingot-renew.service" "$units/ingot-renew.timer"
    fi
    rm -rf "$home/join" "$home/renew" "$home/cri-socket" "$home/state"
    sync
    run='' outcome='' detail=''
}

# Waits for the job, then starts the run's next job or records the outcome.
finish_job() {
    [ -n "$job" ] || return 0
    wait "$job"
    ended=$task:$? job='' task=''
    case $ended in
    run:0) continue_run ;;
    run:*) save failed "$(last_words "$log")" ;;
    upgrade:0)
        upgrades=${upgrades#* }
        continue_run
        ;;
    upgrade:*)
        # kubeadm waits a minute for the mirror pod of this host's API server, and a new kubelet can take longer.
        failures=$((failures + 1))
        if [ "$failures" -lt 4 ]; then
            continue_run
        else
            save failed "Could not upgrade the add-ons: $(last_words "$log")"
        fi
        ;;
    reset:0) forget_run ;;
    reset:*) save failed "kubeadm reset failed: $(last_words "$log")" ;;
    esac
}

# Prints the state of the array below the root file system. An OSTree system has that file system at /sysroot.
report_mirror() {
    [ "${mirror:-}" = yes ] || return 0
    device=$(findmnt -nvo SOURCE /sysroot || findmnt -nvo SOURCE /)
    # An overlay or a pool names no device, and then any array must do.
    array=$({ lsblk -nrso KNAME,TYPE "$device" || lsblk -nro KNAME,TYPE; } 2>/dev/null | sed -n 's/ raid1$//p' | head -n 1)
    case $array:$(cat "$root/sys/block/$array/md/degraded" 2>/dev/null) in
    :*) echo mirror=none ;;
    *:0) echo mirror=whole ;;
    *) echo mirror=degraded ;;
    esac
}

# Call at every boot, even if answered before: a daemon that lost the first call reboots the host and waits for another.
while call booted "$(report_mirror)" && [ "$order" != 'done' ]; do
    [ "$order" != unknown ] || exit 0
    back_off
done
[ "${member:-}" = yes ] || exit 0

(umask 022 && mkdir -p "${home%/*}") && mkdir -p "$home" && chmod 700 "$home"
[ ! -e "$home/state" ] || read -r run outcome detail <"$home/state"
[ "$outcome" != running ] || save failed "The host restarted while kubeadm ran."

while :; do
    [ -z "$job" ] || kill -0 "$job" 2>/dev/null || finish_job
    [ -n "$run" ] && [ -n "$version" ] || version=$(kubeadm version -o short 2>/dev/null | head -n 1)
    call node "$(report)"
    case $order in
    '')
        back_off
        continue
        ;;
    probe) endpoint=$(value endpoint) ;;
    kubeadm) take_run ;;
    reset) take_reset ;;
    'done' | unknown) break ;;
    esac
    pause=0
    sleep 4
done

# Wait for kubeadm, which would be killed when this script ends.
while [ -n "$job" ]; do finish_job; done
[ "$order" != 'done' ] || rm -rf "$home/join"
