apiVersion: ingot/v1
kind: HostStatus
metadata:
  name: node-01
  formatVersion: 1
  epoch: 2
  sequence: 17
status:
  phase: Excluded
  stage: networkBoot
  reason: NoDhcpRequest
  message: "Every field is set."
  remedy: None.
  waitsFor: answer
  power: "on"
  conditions:
    - type: BmcReachable
      reason: BmcUnreachable
      message: "No answer."
      remedy: "Check it."
      status: "False"
  hardware:
    manufacturer: Maker
    model: "Model 1"
    serial: "0123"
    uuid: "00112233-4455-6677-8899-aabbccddeeff"
    cpus: 2
    memoryGiB: 64
    macs:
      - "52:54:00:00:00:01"
    disks:
      - name: "/dev/sda"
        model: Disk
        serial: S1
        sizeBytes: 1099511627776
  progress: installerCalled
  attempt:
    id: "1a"
    host: node-01
    purpose: install
    step: firstBoot
    machine:
      bmc: "ipmi://192.0.2.11:623"
      bootMac: "52:54:00:00:00:01"
      serial: "0123"
    wasRunning: true
    permit:
      boot: "2b"
      work:
        disks:
          - "serial S1"
        reinstall: 4
        image: "sha256:3c"
        inputs: "4d"
        hints: "5e"
      earlierPartial: "serial S0"
  install:
    id: "6f"
    stampedAs: old-01
    reinstall: 3
    image: "sha256:7a"
    disk: "serial S1"
    inputs: "8b"
    hints: "9c"
    awaitsBoot: true
  failure:
    reason: WriteFailed
    message: "It failed."
    missed: written
    tries: 2
    at: "2030-01-02T03:04:05Z"
    outsideAttempt: true
    shared: true
    inputs:
      documents: "1d"
      secret: "2e"
      retry: then
  excluded:
    id: "3f"
    byIngot: true
    stage: install
    reason: WriteFailed
    evidence: "It failed."
    at: "2030-01-02T03:04:05Z"
    documents: "1d"
  erased:
    - disk: "/dev/sda"
      serial: S1
      method: zeros
      error: "an I/O error"
  reinstall: 3
  partial: "serial S1"
  cleared:
    of: "4a"
    revision: "5b"
    epoch: 2
  machine:
    bmc: "ipmi://192.0.2.11:623"
    bootMac: "52:54:00:00:00:01"
    serial: "0123"
  declared:
    file: hosts/r1.yaml
    rack: r1
    address: "192.0.2.101"
    network:
      cidr: "192.0.2.0/24"
      gateway: "192.0.2.1"
      dns:
        - "192.0.2.53"
      domain: example.com
  formerNames:
    - old-01
  refusedLogin: "6c"
  powerReached: "off"
  switchedOffAt: "2030-01-02T03:04:05Z"
  marks:
    - wasReady
    - retired
    - unverified
    - uncounted
    - poweredByIngot
    - owedPower
    - switching
    - leftOff
signature: "2f05351b42d34cb5a5ed987c8afa6f9c2bb0a98b17b8c8d930f6e56d863cc02a"
