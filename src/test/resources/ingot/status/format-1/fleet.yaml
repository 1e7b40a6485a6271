apiVersion: ingot/v1
kind: FleetStatus
metadata:
  name: fleet
  formatVersion: 1
  owner: "7d"
  epoch: 2
  confirmations:
    id: "8e"
    seen:
      - "sha256:9f"
status:
  observedRevision: "1a"
  observedDigest: "2b"
  disturbed: 1
  counts:
    hosts: 1
    Pending: 0
    Provisioning: 0
    Ready: 0
    Blocked: 0
    Failed: 0
    Excluded: 1
    Paused: 0
    Retired: 0
    Invalid: 0
  problems:
    - file: hosts/r1.yaml
      line: 3
      message: "unknown field"
      warning: true
  held:
    digest: "sha256:3c"
    actions:
      - host: node-01
        action: erase
signature: "e99be2516c8bba5363122d1cfd52536f05f11ae853524d6984d9bcfc28177ecf"
