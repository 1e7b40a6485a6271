apiVersion: apps/v1
kind: Deployment
metadata:
  name: ingot
  labels: {app.kubernetes.io/name: ingot}
spec:
  replicas: 2
  # The standby is never Ready. So an update can't roll, and must not count as stuck: this number turns the deadline off.
  strategy: {type: Recreate}
  progressDeadlineSeconds: 2147483647
  selector:
    matchLabels: {app.kubernetes.io/name: ingot}
  template:
    metadata:
      labels: {app.kubernetes.io/name: ingot}
    spec:
      serviceAccountName: ingot
      # For DHCP and TFTP. The ports below then also keep the replicas on different nodes.
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      # A Service named ingot would otherwise set INGOT_* variables.
      enableServiceLinks: false
      nodeSelector: {ingot/boot-network: "true"}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: ingot
          image: ingot
          # Not INGOT_KEY: with that, `ingot kubeconfig` under kubectl exec would look for a checkout.
          args: [serve, --key, /etc/ingot/key]
          envFrom:
            - configMapRef: {name: ingot-settings}
          env:
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            - {name: INGOT_LEASE, value: ingot}
            - {name: INGOT_LISTEN, value: "$(POD_IP):8080"}
            - {name: INGOT_BOOT_LISTEN, value: "0.0.0.0:8081"}
            # For commands run with kubectl exec.
            - {name: INGOT_SERVER, value: "http://$(POD_IP):8080"}
            - {name: INGOT_TOKEN_FILE, value: /var/lib/ingot/api-token}
          ports:
            - {name: http, containerPort: 8080}
            - {name: boot, containerPort: 8081}
            - {name: boot-tls, containerPort: 8082}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          # It moves the Services to a new leader, so it is frequent.
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}
          volumeMounts:
            - {name: secret, mountPath: /etc/ingot, readOnly: true}
            - {name: data, mountPath: /var/lib/ingot}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: secret, secret: {secretName: ingot, defaultMode: 0440}}
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
