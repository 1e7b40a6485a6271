# Ubuntu's cloud image, with cloud-init. It is a qcow2, though it is named .img.
apiVersion: ingot/v1
kind: Profile
metadata:
  name: ubuntu-24.04
spec:
  image:
    # This image has a virtual machine's set of drivers, and no firmware files, so it suits few x86-64 servers as it is. Expect it
    # to lack Broadcom NetXtreme-E (bnxt_en), Intel E810 and I225 (ice, igc), QLogic (qede), HPE Smart Array (hpsa, smartpqi)
    # and PERC 12 (mpi3mr). For those, make an image that has linux-generic, which brings all modules and the firmware.
    url: https://cloud-images.ubuntu.com/releases/24.04/release/ubuntu-24.04-server-cloudimg-amd64.img
    checksum: https://cloud-images.ubuntu.com/releases/24.04/release/SHA256SUMS
  # PLACEHOLDER: add your public keys, or nobody can log in as ubuntu.
  sshKeys:
    # - ssh-ed25519 AAAA... you@example.com
