# Flatcar Container Linux, with Ignition. For Fedora CoreOS, name its "metal" raw image.
apiVersion: ingot/v1
kind: Profile
metadata:
  name: flatcar
spec:
  image:
    # This image is made for x86-64 servers, and brings their drivers. Its disk is laid out for sectors of 512 bytes.
    # For servers with Secure Boot on, check in the release's notes that its shim is signed by Microsoft.
    # PLACEHOLDER: put a release's number in place of VERSION.
    url: https://stable.release.flatcar-linux.net/amd64-usr/VERSION/flatcar_production_image.bin.bz2
    # PLACEHOLDER: put that file's SHA-256 or SHA-512 here.
    checksum: sha256:0000000000000000000000000000000000000000000000000000000000000000
  # PLACEHOLDER: add your public keys, or nobody can log in as core.
  sshKeys:
    # - ssh-ed25519 AAAA... you@example.com
  # A JSON template beside this file. ingot adds the host name, the network and the keys.
  ignition: flatcar.ign
