# A minimal pod network. Each node gets a bridge of its own, with no route to the other nodes. A node becomes Ready only
# after this DaemonSet has run on it.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: cni
  namespace: kube-system
spec:
  selector:
    matchLabels: {app: cni}
  template:
    metadata:
      labels: {app: cni}
    spec:
      hostNetwork: true
      terminationGracePeriodSeconds: 1
      tolerations:
        - operator: Exists
      containers:
        - name: cni
          image: lab.invalid/busybox:lab
          command:
            - busybox
            - sh
            - -ec
            - |
              echo '{"cniVersion": "0.4.0", "name": "lab", "plugins": [{"type": "bridge", "bridge": "cni0", "isGateway": true,
                "ipam": {"type": "host-local", "subnet": "10.244.0.0/24"}}]}' >/net.d/lab.conflist
              echo network configured
              exec busybox sleep 2147483647
          volumeMounts:
            - {name: net-d, mountPath: /net.d}
      volumes:
        - name: net-d
          hostPath: {path: /etc/cni/net.d, type: DirectoryOrCreate}
