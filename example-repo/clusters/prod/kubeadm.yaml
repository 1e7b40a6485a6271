# ingot adds the version, the endpoint, the node names and the tokens.
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  # The CNI must be set to the same range.
  podSubnet: 10.244.0.0/16
