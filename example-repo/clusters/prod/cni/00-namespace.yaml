# A place for a CNI that brings no namespace of its own. Delete this file if yours does.
apiVersion: v1
kind: Namespace
metadata:
  name: cni
  labels:
    # A CNI's pods change the host's network.
    pod-security.kubernetes.io/enforce: privileged
