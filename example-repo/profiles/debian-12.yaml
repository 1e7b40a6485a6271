# What to install: a raw disk image with cloud-init.
apiVersion: ingot/v1
kind: Profile
metadata:
  name: debian-12
spec:
  image:
    # This image suits x86-64 servers whose cards Linux 6.1 knows. "generic" has their drivers, which "genericcloud"
    # lacks. For newer cards, such as Broadcom 57608 or Intel E830, take Debian 13's image.
    # It has no non-free firmware, so Broadcom NetXtreme II and QLogic cards get no network.
    # Its console is the serial port COM1. On a server without that port, its first boot panics.
    url: https://cloud.debian.org/images/cloud/bookworm/latest/debian-12-generic-amd64.raw
    # The URL of a checksum file, or the digest itself.
    checksum: https://cloud.debian.org/images/cloud/bookworm/latest/SHA512SUMS
  # PLACEHOLDER: add your public keys, or nobody can log in.
  sshKeys:
    # - ssh-ed25519 AAAA... you@example.com
  # A template beside this file, rendered for each host.
  userData: debian-12.cloud-config
