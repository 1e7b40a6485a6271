# A Profile says what to install: a disk image with cloud-init.
apiVersion: ingot/v1
kind: Profile
metadata:
  name: debian-12
spec:
  image:
    url: https://cloud.debian.org/images/cloud/bookworm/latest/debian-12-generic-amd64.raw
    # The URL of a checksum file, or the digest itself.
    checksum: https://cloud.debian.org/images/cloud/bookworm/latest/SHA512SUMS
  # Add your public keys, or nobody can log in.
  sshKeys:
    # - ssh-ed25519 AAAA... you@example.com
