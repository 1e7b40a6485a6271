# Settings for all hosts. A repository has at most one Fleet.
apiVersion: ingot/v1
kind: Fleet
metadata:
  name: fleet
spec:
  # Every Host starts from these values, and may override them.
  hostDefaults:
    bmc:
      # The login is in the files bmc/username and bmc/password under the daemon's --secrets-dir. Keep them out of Git.
      credentials: bmc
  # Declare a network for hosts that have an address. The others use DHCP.
  networks:
    # - {cidr: 192.0.2.0/24, gateway: 192.0.2.1, dns: [192.0.2.53]}
  # A host that fails its first try and three retries is excluded, and the others go on.
  onFailure: exclude
  retries: 3
