# Without a profile nothing is installed: ingot only manages power and reports the hardware.
apiVersion: ingot/v1
kind: Host
metadata:
  name: storage-01
spec:
  rack: r2
  bmc:
    address: ipmi://198.51.100.21
  # null switches off the default from fleet.yaml.
  profile: null
  power: on
