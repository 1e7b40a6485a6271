# Ubuntu's cloud image, with cloud-init. It is a qcow2, though it is named .img.
apiVersion: ingot/v1
kind: Profile
metadata:
  name: ubuntu-24.04
spec:
  image:
    # It has a virtual machine's set of drivers. Check that your disks and network cards are among them.
    url: https://cloud-images.ubuntu.com/releases/24.04/release/ubuntu-24.04-server-cloudimg-amd64.img
    checksum: https://cloud-images.ubuntu.com/releases/24.04/release/SHA256SUMS
  # PLACEHOLDER: add your public keys, or nobody can log in as ubuntu.
  sshKeys:
    # - ssh-ed25519 AAAA... you@example.com
