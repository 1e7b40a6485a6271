# Settings for all hosts. A repository has at most one Fleet.
apiVersion: ingot/v1
kind: Fleet
metadata:
  name: fleet
spec:
  # Every Host starts from these, and may override them.
  hostDefaults:
    bmc:
      # A SOPS-encrypted Secret, or bmc/username and bmc/password under the daemon's --secrets-dir.
      credentials: bmc
    profile: debian-12
  # A host's address must lie in one of these. The installed system keeps it.
  networks:
    - cidr: 192.0.2.0/24
      gateway: 192.0.2.1
      dns: [192.0.2.53]
      domain: example.com
  # A host that fails its first try and three more is left out, and the others go on.
  onFailure: exclude
  retries: 3
