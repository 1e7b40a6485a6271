apiVersion: ingot/v1
kind: ClusterStatus
metadata:
  name: prod
  formatVersion: 1
  epoch: 1
  sequence: 58
  pki:
    sha256: bd517a57af895b2ae9c1a72a5b2f1388d0a06357f35ae3cb99661705c90196ec
    recipients: []
status:
  phase: Provisioning
  stage: nodes
  reason: WaitingForNodes
  message: "Waiting for host-1."
  remedy: "Wait, or see what those hosts wait for: ingot status"
  conditions: []
  endpoint: "api.test:6443"
  version: "1.34.3"
  counts:
    controlPlane:
      done: 1
      of: 1
    nodes:
      done: 1
      of: 2
    checks:
      done: 2
      of: 2
  pendingCsrs: []
  certificatesExpire: "2031-01-01T00:01:54.353Z"
  origin:
    how: "kubeadm init was run on host-0."
    id: "10002"
  founder:
    host: host-0
    install: "27e7c6457cb3a77f"
  applied: "16286792da2faf9d"
  gates: "67a29fe5f01fdff7"
signature: "6cb8f78f85657d78b66d5a5449188e7c9c2759eb33733844881525566fdd2d04"
