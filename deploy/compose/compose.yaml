# The daemon, with Prometheus and Grafana. The settings go in .env beside this file; see docs/guide/install.md.
name: ingot

services:
  ingot:
    image: ingot
    build: {context: ../.., dockerfile: deploy/container/Containerfile}
    pull_policy: build
    restart: unless-stopped
    stop_grace_period: 30s
    # DHCP's broadcasts and TFTP's replies don't cross NAT.
    network_mode: host
    environment:
      INGOT_REPO: ${INGOT_REPO:?name the fleet repository in .env}
      INGOT_GIT_TOKEN_FILE: /etc/ingot/git-token
      INGOT_SECRETS_DIR: /etc/ingot/secrets
      INGOT_BOOT_LISTEN: ${INGOT_BOOT_LISTEN:-}
      INGOT_DHCP: ${INGOT_DHCP:-off}
      # This machine's address on the network below, where Prometheus reaches it.
      INGOT_LISTEN: 172.30.80.1:8080
      # For commands run with docker compose exec.
      INGOT_SERVER: http://172.30.80.1:8080
      INGOT_TOKEN_FILE: /var/lib/ingot/api-token
    volumes:
      # No named volume, since `down --volumes` would delete the key.
      - /var/lib/ingot:/var/lib/ingot
      - /etc/ingot:/etc/ingot:ro
    read_only: true
    # zstd's native library is unpacked there.
    tmpfs: ["/tmp:exec,mode=1777"]
    cap_drop: [ALL]
    # The entrypoint sets no-new-privileges itself. Set here, it makes an older Docker withhold this capability.
    cap_add: [NET_BIND_SERVICE]
    # So that the network's address exists.
    depends_on: [prometheus]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../../dashboards/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?choose a password for Grafana in .env}
    volumes:
      - ../../dashboards/provisioning:/etc/grafana/provisioning:ro
      - ../../dashboards/grafana:/var/lib/grafana/dashboards:ro
      - grafana:/var/lib/grafana

networks:
  default:
    ipam:
      config:
        - {subnet: 172.30.80.0/24, gateway: 172.30.80.1}

volumes:
  prometheus:
  grafana:
