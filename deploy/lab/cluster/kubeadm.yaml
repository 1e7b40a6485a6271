# The kubeadm configuration for machines that have one emulated CPU, and whose container images are already on the disk.
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
nodeRegistration:
  imagePullPolicy: Never
  ignorePreflightErrors: [NumCPU]
patches:
  directory: /etc/kubeadm-patches
timeouts:
  controlPlaneComponentHealthCheck: 20m
  kubeletHealthCheck: 10m
  kubernetesAPICall: 5m
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: JoinConfiguration
nodeRegistration:
  imagePullPolicy: Never
  ignorePreflightErrors: [NumCPU]
patches:
  directory: /etc/kubeadm-patches
timeouts:
  controlPlaneComponentHealthCheck: 20m
  kubeletHealthCheck: 10m
  kubernetesAPICall: 5m
  tlsBootstrap: 10m
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
imageRepository: lab.invalid
dns:
  disabled: true
proxy:
  disabled: true
etcd:
  local:
    imageTag: 3.4.23-0
    extraArgs:
      # etcd's time limit for a request grows with the election timeout.
      - {name: election-timeout, value: "10000"}
apiServer:
  extraArgs:
    # Without this flag the API server accepts any certificate from a kubelet.
    - {name: kubelet-certificate-authority, value: /etc/kubernetes/pki/ca.crt}
    - {name: etcd-healthcheck-timeout, value: 30s}
    - {name: etcd-readycheck-timeout, value: 30s}
controllerManager:
  extraArgs:
    - {name: leader-elect, value: "false"}
    - {name: node-monitor-grace-period, value: 5m}
scheduler:
  extraArgs:
    - {name: leader-elect, value: "false"}
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
runtimeRequestTimeout: 10m
