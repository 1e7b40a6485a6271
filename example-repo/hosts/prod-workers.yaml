# A member is a worker unless it says otherwise. To add one, declare it and push.
apiVersion: ingot/v1
kind: Host
metadata:
  name: worker-01
spec:
  rack: r1
  bmc: {address: "ipmi://198.51.100.41"}
  bootMac: "00:00:5e:00:53:41"
  address: 192.0.2.141
  profile: kubernetes
  cluster: prod
  labels:
    topology.kubernetes.io/zone: r1
---
apiVersion: ingot/v1
kind: Host
metadata:
  name: worker-02
spec:
  rack: r2
  bmc: {address: "ipmi://198.51.100.42"}
  bootMac: "00:00:5e:00:53:42"
  address: 192.0.2.142
  profile: kubernetes
  cluster: prod
  labels:
    topology.kubernetes.io/zone: r2
  taints: ["example.com/gpu=true:NoSchedule"]
