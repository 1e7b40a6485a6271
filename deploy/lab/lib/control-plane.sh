# shellcheck shell=bash
# Functions for a control plane of several hosts: its load balancer, a client that writes to it, and its etcd.

BALANCER=10.77.0.1

# start_balancer MACHINE...
start_balancer() {
    local machine
    cat >"$RUN/haproxy.cfg" <<END
listen api
    bind $BALANCER:6443
    mode tcp
    timeout connect 10s
    timeout check 10s
    timeout client 1h
    timeout server 1h
    option redispatch
    option httpchk GET /readyz
    default-server check check-ssl verify none inter 2s fall 2 rise 1
END
    for machine; do echo "    server $machine $(setting "$machine" ADDRESS):6443"; done >>"$RUN/haproxy.cfg"
    in_background "$RUN/haproxy" haproxy -db -f "$RUN/haproxy.cfg"
}

# add_container MACHINE control-plane|worker: creates a machine that runs as a container, and writes its Host.
add_container() {
    add_machine "$1" bios 768M 8G
    run_as_container "$1"
    declare_member "$1" "$2"
}

configure_for_containers() { mv "$WORK/kubeadm-containers.yaml" "$WORK/kubeadm.yaml"; }

# service_answers MACHINE: succeeds if the web Service answers through that machine's kube-proxy.
service_answers() {
    prints "served by the lab" curl -q -fs --max-time 20 "http://$(setting "$1" ADDRESS):30080/" || { sleep 3 && return 1; }
}

# ask_etcd MACHINE PATH [CURL_OPTION...]
ask_etcd() {
    local pki=/etc/kubernetes/pki/etcd
    on "$1" "sudo curl -fsS --cacert $pki/ca.crt --cert $pki/healthcheck-client.crt --key $pki/healthcheck-client.key ${*:3} https://127.0.0.1:2379$2"
}

etcd_is_healthy() { [[ $(ask_etcd "$1" /health) == *'"health":"true"'* ]]; }

# expect_etcd MACHINE...: checks that the machines are etcd's only members, and that each votes and is healthy. List the
# machines in the order of their names.
expect_etcd() {
    local machine members
    members=$(ask_etcd "$1" /v3/cluster/member/list -d '{}')
    expect "etcd's members" "$*" "$(python3 -c 'import json, sys
print(*sorted(m.get("name", "unstarted") + "(learner)" * m.get("isLearner", False) for m in json.load(sys.stdin)["members"]))' <<<"$members")"
    for machine; do await 120 "$machine's member of etcd is healthy" etcd_is_healthy "$machine"; done
}

keep_writing() {
    local number=0
    while sleep 1; do
        number=$((number + 1))
        if kube -n default create configmap "write-$number" >/dev/null; then echo "configmap/write-$number" >>"$RUN/acknowledged"; fi
    done
}

start_writing() {
    : >"$RUN/acknowledged"
    in_background "$RUN/writer" keep_writing
}

expect_no_write_lost() {
    local stored
    stop "$RUN/writer.pid"
    stored=$(kube -n default get configmaps -o name)
    say "$(wc -l <"$RUN/acknowledged") writes were acknowledged, and $(wc -l <"$RUN/writer.log") failed"
    check "some writes were acknowledged" test -s "$RUN/acknowledged"
    expect "acknowledged writes that are lost" "" "$(grep -vxFf <(echo "$stored") "$RUN/acknowledged" || true)"
}

# kubeadm_did MACHINE: prints init or join, according to kubeadm's log on the machine's present install.
kubeadm_did() {
    on "$1" 'sudo cat /var/lib/ingot/kubeadm.log' |
        sed -n -e 's/^\[init\] Using.*/init/p' -e 's/^This node has joined the cluster.*/join/p' | paste -sd ' '
}

cluster_uid() { kube get namespace kube-system -o 'jsonpath={.metadata.uid}'; }
