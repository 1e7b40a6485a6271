apiVersion: ingot/v1
kind: Fleet
metadata: {name: fleet}
spec:
  networks:
    - {cidr: 192.0.2.0/24, gateway: 192.0.2.1, dns: [192.0.2.2, 192.0.2.3], domain: example.com}
---
apiVersion: ingot/v1
kind: Cluster
metadata: {name: prod}
spec:
  kubeadm: {version: "1.34.3", endpoint: api.example.com, config: kubeadm.yaml}
  components: [cni]
---
apiVersion: ingot/v1
kind: Profile
metadata: {name: debian}
spec:
  image: {url: "https://example.com/debian.raw", checksum: "sha256:abababababababababababababababababababababababababababababababab"}
  onChange: rolling
---
apiVersion: ingot/v1
kind: Profile
metadata: {name: ubuntu}
spec:
  image: {url: "https://example.com/ubuntu.qcow2", checksum: "https://example.com/SHA256SUMS"}
  sshKeys: ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEJCQkJCQkJCQkJCQkJCQkJCQkJCQkJCQkJCQkJCQkJC one@example.com"]
  userData: user-data.txt
  requires: {cpus: 2, memoryGiB: 256, disks: 2, diskGiB: 400}
  bios: {SriovGlobalEnable: Enabled, BootRetries: 3}
---
apiVersion: ingot/v1
kind: Profile
metadata: {name: flatcar}
spec:
  image: {url: "https://example.com/flatcar.raw.gz", checksum: "sha256:cdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcdcd"}
  sshKeys:
    - "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIEJCQkJCQkJCQkJCQkJCQkJCQkJCQkJCQkJCQkJCQkJC one@example.com"
    - "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIENDQ0NDQ0NDQ0NDQ0NDQ0NDQ0NDQ0NDQ0NDQ0NDQ0ND two@example.com"
  ignition: flatcar.ign
  onChange: rolling
---
apiVersion: ingot/v1
kind: Host
metadata: {name: plain}
spec:
  bmc: {address: "ipmi://bmc1.test", credentials: bmc}
  bootMac: "00:00:5e:00:53:01"
  profile: debian
---
apiVersion: ingot/v1
kind: Host
metadata: {name: member}
spec:
  rack: r1
  bmc:
    address: "redfish://bmc2.test/redfish/v1/Systems/1"
    credentials: bmc
    tls: {fingerprint: "sha256:efefefefefefefefefefefefefefefefefefefefefefefefefefefefefefefef"}
  bootMac: "00:00:5e:00:53:02"
  address: 192.0.2.12
  profile: flatcar
  cluster: prod
  role: control-plane
  rootDisk: {serial: S1, wwn: "0x5000c500a1b2c3d4", model: PERC, minSizeGigabytes: 200, rotational: false}
  interfaces:
    bond0: {mode: 802.3ad, mtu: 9000, members: ["00:00:5e:00:53:02", "00:00:5e:00:53:12"]}
    front: {vlan: 10, primary: true}
    storage: {vlan: 100, addresses: [198.51.100.12/24]}
    backup: {mac: "00:00:5e:00:53:22"}
---
apiVersion: ingot/v1
kind: Host
metadata: {name: tuned}
spec:
  bmc: {address: "redfish-virtualmedia://bmc3.test", credentials: other, tls: {insecure: true}, cdTarget: UsbCd}
  bootMac: "00:00:5e:00:53:03"
  bootMode: bios
  address: 192.0.2.13
  profile: ubuntu
  cluster: prod
  systemSerial: SN-3
  takeover: true
  reinstall: 2
  power: "on"
  rootDisk: {deviceName: /dev/sdb, hctl: "0:2:1:0", vendor: DELL, wwnWithExtension: "0x61866da02a3b", wwnVendorExtension: "0x2a3b"}
---
apiVersion: ingot/v1
kind: Host
metadata: {name: retired}
spec:
  bmc: {address: "redfish+http://bmc4.test:8000", credentials: bmc}
  bootMac: "00:00:5e:00:53:04"
  profile: debian
  state: retired
  erase: all
  rootDisk: {serial: S4}
---
apiVersion: ingot/v1
kind: Host
metadata: {name: power-only}
spec:
  bmc: {address: "ipmi://192.0.2.205:624", credentials: bmc}
  power: "off"
