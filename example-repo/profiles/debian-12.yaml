# What to install: a raw disk image with cloud-init.
apiVersion: ingot/v1
kind: Profile
metadata:
  name: debian-12
spec:
  image:
    # "generic" has the drivers of real servers, which "genericcloud" lacks.
    url: https://cloud.debian.org/images/cloud/bookworm/latest/debian-12-generic-amd64.raw
    # The URL of a checksum file, or the digest itself.
    checksum: https://cloud.debian.org/images/cloud/bookworm/latest/SHA512SUMS
  # PLACEHOLDER: add your public keys, or nobody can log in.
  sshKeys:
    # - ssh-ed25519 AAAA... you@example.com
  # A template beside this file, rendered for each host.
  userData: debian-12.cloud-config
