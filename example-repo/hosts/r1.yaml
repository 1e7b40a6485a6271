# One file per rack here, but any layout works.
apiVersion: ingot/v1
kind: Host
metadata:
  name: node-01
spec:
  rack: r1
  bmc:
    address: redfish://198.51.100.11/redfish/v1/Systems/1
    tls:
      # Pins the BMC's own certificate. While this is wrong, the host's status shows the fingerprint that was seen.
      fingerprint: "sha256:0000000000000000000000000000000000000000000000000000000000000000"
  # The port that boots from the network.
  bootMac: "00:00:5e:00:53:01"
  address: 192.0.2.101
  # Needed where there are several disks. Only this one is written.
  rootDisk:
    serial: S4EVNX0N
---
# An older machine, with IPMI, BIOS and one disk.
apiVersion: ingot/v1
kind: Host
metadata:
  name: node-02
spec:
  rack: r1
  bmc:
    address: ipmi://198.51.100.12
  bootMac: "00:00:5e:00:53:02"
  bootMode: bios
  address: 192.0.2.102
  # Raising this number wipes the root disk and installs again, once.
  reinstall: 0
