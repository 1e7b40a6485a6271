# The lab's pod networks can't reach each other, so this pod uses its node's address. The Service's port on other nodes
# leads to the pod only through kube-proxy.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: default
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      hostNetwork: true
      terminationGracePeriodSeconds: 1
      containers:
        - name: web
          image: lab.invalid/busybox:lab
          command: [busybox, sh, -ec, "busybox mkdir /www; echo served by the lab >/www/index.html; exec busybox httpd -f -p 8080 -h /www"]
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: default
spec:
  type: NodePort
  selector: {app: web}
  ports:
    - {port: 80, targetPort: 8080, nodePort: 30080}
