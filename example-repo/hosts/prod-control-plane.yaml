# Three hosts in three racks, so the cluster survives the loss of one. ingot chooses which of them runs kubeadm init.
apiVersion: ingot/v1
kind: Host
metadata:
  name: cp-01
spec:
  rack: r1
  bmc: {address: "ipmi://198.51.100.31"}
  bootMac: "00:00:5e:00:53:31"
  address: 192.0.2.131
  profile: kubernetes
  cluster: prod
  role: control-plane
---
apiVersion: ingot/v1
kind: Host
metadata:
  name: cp-02
spec:
  rack: r2
  bmc: {address: "ipmi://198.51.100.32"}
  bootMac: "00:00:5e:00:53:32"
  address: 192.0.2.132
  profile: kubernetes
  cluster: prod
  role: control-plane
---
apiVersion: ingot/v1
kind: Host
metadata:
  name: cp-03
spec:
  rack: r3
  bmc: {address: "ipmi://198.51.100.33"}
  bootMac: "00:00:5e:00:53:33"
  address: 192.0.2.133
  profile: kubernetes
  cluster: prod
  role: control-plane
