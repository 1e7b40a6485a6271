# The same stock image as debian-12, which suits the same servers. Its template adds what a member of a cluster needs.
apiVersion: ingot/v1
kind: Profile
metadata:
  name: kubernetes
spec:
  image:
    url: https://cloud.debian.org/images/cloud/bookworm/latest/debian-12-generic-amd64.raw
    checksum: https://cloud.debian.org/images/cloud/bookworm/latest/SHA512SUMS
  # Add your public keys, or nobody can log in.
  sshKeys:
    # - ssh-ed25519 AAAA... you@example.com
  userData: kubernetes.cloud-config
