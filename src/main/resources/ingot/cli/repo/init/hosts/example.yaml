# One Host for each machine, in any layout of files. Make this one yours, or delete it.
apiVersion: ingot/v1
kind: Host
metadata:
  name: example
spec:
  # ingot leaves a paused host alone. Remove this line once the values below are real.
  state: paused
  bmc:
    # Or ipmi://HOST. For a self-signed certificate, add tls: {fingerprint: "sha256:..."}.
    address: redfish://198.51.100.11
  # The port that boots from the network.
  bootMac: "00:00:5e:00:53:01"
  # It is installed if the machine is off and its disk is empty. Without a profile, ingot only watches.
  profile: debian-12
  # Needed where there are several disks. Only this one is written.
  # rootDisk: {serial: S4EVNX0N}
