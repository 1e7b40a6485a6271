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
      uuid: "00112233-4455-6677-8899-aabbccddeeff"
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
    inARow: 3
    at: "2030-01-02T03:04:05Z"
    outsideAttempt: true
    shared: true
    inputs:
      documents: "1d"
      secret: "2e"
      retry: then
      cancel: before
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
    epoch: 2
  heldFor: "5b"
  machine:
    bmc: "ipmi://192.0.2.11:623"
    bootMac: "52:54:00:00:00:01"
    serial: "0123"
    uuid: "00112233-4455-6677-8899-aabbccddeeff"
  declared:
    file: hosts/r1.yaml
    rack: r1
    profile: debian-12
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
    - otherMachine
    - switching
    - leftOff
signature: "3ac6cbb25eeb677127bfbdcedf47722489a494ba26c106413a99db87f31d9735"
