# shellcheck shell=bash
# Functions that declare the cluster `lab`, wait for it, and look at it with kubectl.

# add_member MACHINE uefi|bios control-plane|worker: creates a machine, and writes its Host as a member of the cluster.
add_member() {
    if [[ $3 == control-plane ]]; then
        add_machine "$1" "$2" 3G 8G
        # The API server gives up unless it starts within its own time limits, and needs most of a core for that under
        # emulation.
        echo NICE=-8 >>"$RUN/machines/$1/settings"
    else
        add_machine "$1" "$2" 1536M 8G
    fi
    declare_member "$1" "$3"
}

# declare_member MACHINE ROLE [HOST_FIELD...]
declare_member() { declare_host "$1" 'cluster: lab' "role: $2" "${@:3}"; }

# declare_cluster ENDPOINT_ADDRESS [COMPONENT...]
declare_cluster() {
    cp -R "$LAB/cluster/." "$WORK"
    cat >"$WORK/cluster.yaml" <<END
apiVersion: ingot/v1
kind: Cluster
metadata:
  name: lab
spec:
  kubeadm:
    version: "$KUBERNETES_VERSION"
    endpoint: $1:6443
    config: kubeadm.yaml
  components:
$(printf '    - components/%s\n' cni hello "${@:2}")
  readyWhen:
    - {apiVersion: apps/v1, kind: Deployment, namespace: hello, name: hello, condition: Available}
END
}

cluster_status() { sed -n "s/^  $1: //p" "$WORK/status/clusters/lab.yaml" 2>/dev/null || true; }

# members_are_ready HOST...: checks every host, even after one that is not Ready, so that any excluded or invalid host
# ends the scenario.
members_are_ready() {
    local host ready=0
    for host; do has_phase "$host" Ready || ready=1; done
    return "$ready"
}

# cluster_is_ready HOST...
cluster_is_ready() {
    local phase seen ready=0
    members_are_ready "$@" || ready=1
    phase=$(cluster_status phase)
    seen="$phase $(cluster_status stage) $(cluster_status reason)"
    [[ $seen == "${LAST_SEEN[/cluster]:-  }" ]] || say "cluster: $seen"
    LAST_SEEN[/cluster]=$seen
    [[ $phase != @(Failed|Invalid) ]] || die "the cluster is $phase: $(cluster_status message)"
    # The pause spares the machines' CPU time, because each check starts a dozen processes.
    [[ $phase == Ready && $ready == 0 ]] || { sleep 2 && return 1; }
}

await_cluster() { await 2400 "the cluster is Ready with $*" cluster_is_ready "$@"; }

fetch_kubeconfig() { (umask 077 && ingot kubeconfig lab "${API[@]}" >"$RUN/kubeconfig"); }

kube() { NO_PROXY='*' kubectl --kubeconfig "$RUN/kubeconfig" --cache-dir "$RUN/kube-cache" --request-timeout 60s "$@"; }

# node_field NODE JSON_PATH
node_field() { kube get node "$1" -o "jsonpath={$2}"; }

# has_logged MACHINE: succeeds if kubectl can fetch the log of the machine's CNI pod. This proves the kubelet's serving
# certificate, which the API server checks before it fetches a log.
has_logged() {
    local pod
    pod=$(kube -n kube-system get pods -l app=cni --field-selector "spec.nodeName=$1" -o name) || return 1
    prints "network configured" kube -n kube-system logs "$pod" 2>>"$RUN/kubectl.log" || { sleep 3 && return 1; }
}

# expect_joined MACHINE
expect_joined() {
    expect "$1's Node is Ready" True "$(node_field "$1" '.status.conditions[?(@.type=="Ready")].status')"
    expect "$1's Node's address" "$(setting "$1" ADDRESS)" "$(node_field "$1" '.status.addresses[?(@.type=="InternalIP")].address')"
    await 300 "kubectl logs trusts $1's serving certificate" has_logged "$1"
    await 120 "$1 has removed its join configuration" on "$1" 'sudo test ! -e /var/lib/ingot/join'
}

has_no_tokens() { prints '' kube -n kube-system get secrets --field-selector type=bootstrap.kubernetes.io/token -o name; }

# served_serial MACHINE PORT: prints the serial number of the certificate that is served on that port.
served_serial() { openssl s_client -connect "$(setting "$1" ADDRESS):$2" </dev/null 2>/dev/null | openssl x509 -noout -serial; }

# expect_renewal MACHINE
expect_renewal() {
    local api etcd
    expect "$1's renewal timer" active "$(on "$1" 'systemctl is-active ingot-renew.timer')"
    api=$(served_serial "$1" 6443 || true) etcd=$(served_serial "$1" 2379 || true)
    check "ingot-renew.service succeeds on $1" on "$1" 'sudo systemctl start ingot-renew.service'
    check "the API server serves a new certificate" test "${api:?}" != "$(served_serial "$1" 6443)"
    check "etcd serves a new certificate" test "${etcd:?}" != "$(served_serial "$1" 2379)"
    # Under emulation, the restarted API server answers for minutes before it has finished starting.
    await 300 "the API server is ready" api_is_ready
}

api_is_ready() { prints ok kube get --raw /readyz 2>>"$RUN/kubectl.log" || { sleep 3 && return 1; }; }

has_left_ready() { ! has_phase "$1" Ready || { sleep 2 && return 1; }; }

pod_runs_on() { prints "Running on $1" kube -n hello get pods -o 'jsonpath={.items[*].status.phase} on {.items[*].spec.nodeName}' || { sleep 3 && return 1; }; }

# expect_reinstall WORKER OTHER_WORKER: reinstalls WORKER, which must be running the component's pod, and checks that
# the pod moves to OTHER_WORKER.
expect_reinstall() {
    local before
    before=$(node_field "$1" .metadata.uid)
    declare_member "$1" worker 'reinstall: 1'
    push "Reinstall $1"
    await 120 "$1 is on its way out" has_left_ready "$1"
    await_cluster "$1"
    kube get nodes
    check "$1 has a new Node" test "${before:?}" != "$(node_field "$1" .metadata.uid)"
    expect "$1's cordon" "" "$(node_field "$1" .spec.unschedulable)"
    expect_joined "$1"
    expect "writes to $1's disk" 2 "$(writes "$1")"
    await 120 "the component's pod has moved to $2" pod_runs_on "$2"
}
