apiVersion: 1
providers:
  - name: ingot
    folder: ingot
    type: file
    options:
      path: /var/lib/grafana/dashboards
