apiVersion: ingot/v1
kind: Cluster
metadata:
  name: prod
spec:
  kubeadm:
    # The profile's template installs this version.
    version: "1.34.3"
    # A free address on the control-plane hosts' network, which kube-vip moves between them. README.md has other ways.
    endpoint: 192.0.2.100:6443
    # Merged into what ingot generates.
    config: kubeadm.yaml
  # Folders of manifests, applied in this order. No node is Ready without a CNI: see cni/README.md.
  components: [cni]
  # The cluster is Ready once its nodes are, and these hold.
  readyWhen:
    - {apiVersion: apps/v1, kind: Deployment, namespace: kube-system, name: coredns, condition: Available}
