# The kubeadm configuration for machines that run as containers. kubeadm's time limits, probes and leader election keep
# their defaults.
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
nodeRegistration:
  imagePullPolicy: Never
  ignorePreflightErrors: [NumCPU, SystemVerification]
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: JoinConfiguration
nodeRegistration:
  imagePullPolicy: Never
  ignorePreflightErrors: [NumCPU, SystemVerification]
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
imageRepository: lab.invalid
dns:
  disabled: true
etcd:
  local:
    imageTag: 3.4.23-0
apiServer:
  extraArgs:
    # Without this flag the API server accepts any certificate from a kubelet.
    - {name: kubelet-certificate-authority, value: /etc/kubernetes/pki/ca.crt}
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
failSwapOn: false
---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
mode: nftables
conntrack:
  # This limit applies to the whole kernel, so kube-proxy must leave it alone.
  maxPerCore: 0
