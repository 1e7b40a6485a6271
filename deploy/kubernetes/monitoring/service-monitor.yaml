# Prometheus also scrapes an endpoint that is not Ready, and so sees the standby. The job is named after the Service.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: ingot
  labels: {app.kubernetes.io/name: ingot}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: ingot, app.kubernetes.io/component: api}
  endpoints:
    - {port: http, path: /metrics, interval: 30s}
