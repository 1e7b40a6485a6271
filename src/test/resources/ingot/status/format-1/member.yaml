apiVersion: ingot/v1
kind: HostStatus
metadata:
  name: host-1
  formatVersion: 1
  epoch: 1
  sequence: 57
status:
  phase: Provisioning
  stage: install
  reason: Installing
  message: "Writing the image to serial SN-1-0."
  remedy: "Wait, or follow it with: ingot logs host-1"
  power: "on"
  conditions:
    - type: UpToDate
      reason: WaitingForTurn
      message: "Other hosts go first."
      remedy: "Wait, or raise maxUnavailable."
      status: "False"
  hardware:
    manufacturer: Sim
    model: One
    serial: SN-1
    cpus: 1
    memoryGiB: 4
    macs:
      - "52:54:00:00:00:11"
    disks:
      - name: "/dev/sda"
        model: Disk
        serial: SN-1-0
        sizeBytes: 68719476736
      - name: "/dev/sdb"
        model: Disk
        serial: SN-1-1
        sizeBytes: 68719476736
  progress: installerCalled
  attempt:
    id: cfbe41d6c183d3c6
    host: host-1
    purpose: install
    step: install
    machine:
      bmc: "ipmi://bmc1.test:623"
      bootMac: "52:54:00:00:00:11"
      serial: SN-1
    wasRunning: true
    permit:
      boot: ba17e309d5ad4c14
      work:
        disks:
          - "serial SN-1-0"
        reinstall: 0
        image: "sha256:0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c0c"
        inputs: "82a3d59360926fbd"
        hints: "18ed0c6e678e714d"
        membership:
          cluster: prod
          role: worker
          node: host-1
          step: preparing
          claimed: false
        recipe:
          setup: b80e1d7bdbac2214
          version: "1.34.3"
          earlier:
            - "07514d6bbba56583"
            - "55807efff41f6fcd"
            - f42bf3790f0f3e6d
            - "4d659ca2592ab7c0"
  install:
    id: "4890bbc232977815"
    stampedAs: host-1
    reinstall: 0
    image: "sha256:0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b0b"
    disk: "serial SN-1-0"
    inputs: f42bf3790f0f3e6d
    hints: "18ed0c6e678e714d"
    awaitsBoot: false
    recipe:
      setup: b80e1d7bdbac2214
      version: "1.34.3"
      earlier:
        - "07514d6bbba56583"
        - "55807efff41f6fcd"
  membership:
    cluster: prod
    role: worker
    node: host-1
    step: left
    claimed: true
    uid: "1000a"
    version: "1.34.3"
  departure:
    purpose: roll
    step: clear
    install: "4890bbc232977815"
  erased: []
  reinstall: 0
  partial: "serial SN-1-0"
  cleared:
    of: "00be96d427e33665"
    epoch: 1
  machine:
    bmc: "ipmi://bmc1.test:623"
    bootMac: "52:54:00:00:00:11"
    serial: SN-1
  declared:
    file: hosts/1.yaml
    rack: r1
    profile: os
    address: "192.0.2.11"
    network:
      cidr: "192.0.2.0/24"
      dns: []
    cluster: prod
  formerNames: []
  marks:
    - wasReady
signature: "605c4d00ce2a2e5c03d8829654773be42d7e2c509437aa2d749f725daf01f787"
