apiVersion: v1
kind: Namespace
metadata:
  name: ingot
  labels:
    # For hostNetwork alone. The pod meets the rest of "restricted".
    pod-security.kubernetes.io/enforce: privileged
