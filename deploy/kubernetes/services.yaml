# Both lead to the one pod that is Ready, the leader.
apiVersion: v1
kind: Service
metadata:
  name: ingot
  labels: {app.kubernetes.io/name: ingot, app.kubernetes.io/component: api}
spec:
  selector: {app.kubernetes.io/name: ingot}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: v1
kind: Service
metadata:
  name: ingot-boot
  labels: {app.kubernetes.io/name: ingot, app.kubernetes.io/component: boot}
spec:
  type: LoadBalancer
  # The leader's node takes the address, so images make no extra hop.
  externalTrafficPolicy: Local
  selector: {app.kubernetes.io/name: ingot}
  ports:
    - {name: boot, port: 8081, targetPort: boot}
    - {name: boot-tls, port: 8082, targetPort: boot-tls}
