# Declare one Host for each machine, in any layout of files. Edit this example, or delete it.
apiVersion: ingot/v1
kind: Host
metadata:
  name: example
spec:
  # ingot leaves a paused host alone. Remove this line once the values below are real.
  state: paused
  bmc:
    # For IPMI, write ipmi://HOST. For a self-signed certificate, add tls: {fingerprint: "sha256:..."}.
    address: redfish://198.51.100.11
  # The MAC of the port that boots from the network.
  bootMac: "00:00:5e:00:53:01"
  # ingot installs this profile if the machine is off and its disk is empty. Without a profile, ingot only watches.
  profile: debian-12
  # If the machine has several disks, name the one to install on. ingot writes no other disk.
  # rootDisk: {serial: S4EVNX0N}
