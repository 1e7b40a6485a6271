# It is made here, since the right to create one could not be limited to its name.
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: ingot
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: ingot
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ingot-lease
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [ingot], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ingot-lease
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: ingot-lease}
subjects:
  - {kind: ServiceAccount, name: ingot}
