#!/bin/sh
# Usage: unshare --mount --pid --fork --kill-child --mount-proc sh kubelet.sh NODE
# Runs a real kubelet and containerd, which start no pod. The kubelet logs in with the file ./bootstrap. Everything
# that the two would change outside the current directory is hidden from them, or read-only.
set -eu

for directory in /run /var/lib /var/log; do mount -t tmpfs tmpfs "$directory"; done
mount --bind -o ro /proc/sys /proc/sys
# The kubelet insists on these values, and gets plain files that have them.
for setting in kernel/panic=10 kernel/panic_on_oops=1 vm/overcommit_memory=1 vm/panic_on_oom=0 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    file=$(mktemp /run/setting.XXXXXX)
    echo "${setting#*=}" >"$file"
    mount --bind "$file" "/proc/sys/${setting%=*}"
done

mkdir -p cni
echo '{"cniVersion": "1.0.0", "name": "none", "plugins": [{"type": "loopback"}]}' >cni/none.conflist
cat >containerd.toml <<END
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri".cni]
conf_dir = "$PWD/cni"
END
cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
rotateCertificates: true
enableServer: false
healthzPort: 0
failSwapOn: false
cgroupsPerQOS: false
enforceNodeAllocatable: []
makeIPTablesUtilChains: false
volumePluginDir: /var/lib/plugins
resolvConf: ""
END

containerd --config containerd.toml &
until [ -S /run/containerd/containerd.sock ]; do sleep 0.2; done
exec kubelet --config kubelet.yaml --hostname-override "$1" --bootstrap-kubeconfig bootstrap --kubeconfig kubeconfig
