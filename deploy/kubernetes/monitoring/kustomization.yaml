# Apart from the rest, since it needs the Prometheus Operator's CRD.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ingot
resources:
  - service-monitor.yaml
