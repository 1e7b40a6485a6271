#!/bin/sh
# Renews kubeadm's certificates, then restarts the control plane's pods one by one so that they use the new ones. The
# script stops if a pod doesn't come back.
set -eu
PATH=$PATH:/opt/bin
manifests=${INGOT_ROOT:-}/etc/kubernetes/manifests

# flag NAME DEFAULT: prints the flag's first value in the manifest.
flag() {
    found=$(sed -n "s/^ *- --$1=\([^,]*\).*/\1/p" "$manifest" | tail -n 1)
    echo "${found:-$2}"
}

# health_url DEFAULT_PORT PATH
health_url() {
    address=$(flag bind-address 127.0.0.1)
    case $address in
    0.0.0.0 | ::) address=127.0.0.1 ;;
    *:*) address="[$address]" ;;
    esac
    echo "https://$address:$(flag secure-port "$1")$2"
}

is_healthy() {
    case $name in
    etcd) url=$(flag listen-metrics-urls http://127.0.0.1:2381)/health ;;
    kube-apiserver) url=$(health_url 6443 /readyz) ;;
    kube-controller-manager) url=$(health_url 10257 /healthz) ;;
    kube-scheduler) url=$(health_url 10259 /healthz) ;;
    esac
    # Where anonymous requests are switched off, 401 is the only sign of life. 403 comes from a server that is still starting.
    case $(curl -q --silent --globoff --noproxy '*' --max-time 10 --insecure --output /dev/null --write-out '%{http_code}' "$url") in
    200 | 401) ;;
    *) return 1 ;;
    esac
}

is_new() {
    for pid in $(pidof "$name"); do
        case " $old " in *" $pid "*) ;; *) return 0 ;; esac
    done
    return 1
}

# A changed label makes the kubelet replace the pod. Moving the manifest away would too, but a crash could strand it.
restart() {
    old=$(pidof "$name") || old=
    # The kubelet ignores a file whose name starts with a dot.
    draft=$manifests/.$name.yaml
    cp -p "$manifest" "$draft"
    sed -e '/^    ingot-renewed: /d' -e "s/^  labels:\$/&\n    ingot-renewed: \"$(date +%s)\"/" "$manifest" >"$draft"
    sync
    mv "$draft" "$manifest"
    tries=0
    until is_new && is_healthy; do
        tries=$((tries + 1))
        [ $tries -lt 120 ] || { echo "$name has not come back; the pods after it keep their old certificates." >&2 && exit 1; }
        sleep 5
    done
    echo "Restarted $name."
}

kubeadm certs renew all
for name in etcd kube-apiserver kube-controller-manager kube-scheduler; do
    manifest=$manifests/$name.yaml
    [ ! -e "$manifest" ] || restart
done
