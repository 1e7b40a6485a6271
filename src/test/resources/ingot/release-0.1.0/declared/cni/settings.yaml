apiVersion: v1
kind: ConfigMap
metadata: {name: cni, namespace: kube-system}
data: {mtu: "1450"}
