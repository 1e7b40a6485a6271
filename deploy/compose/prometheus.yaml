global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: ingot
    static_configs:
      - targets: ["172.30.80.1:8080"]
