# Copy this folder, and change the image and the settings. See docs/guide/install.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ingot
resources:
  - namespace.yaml
  - lease.yaml
  - deployment.yaml
  - services.yaml
images:
  - {name: ingot, newName: ingot, newTag: 0.2.0}
configMapGenerator:
  # Not named as the Lease is: Kustomize would add its hash to that name in the Role.
  - name: ingot-settings
    literals:
      - INGOT_REPO=https://git.example.com/fleet.git
      - INGOT_GIT_TOKEN_FILE=/etc/ingot/git-token
      # A free address on the boot network, which the Service ingot-boot asks for.
      - INGOT_BOOT_ADVERTISE=192.0.2.9:8081
      # The nodes' interface on that network.
      - INGOT_INTERFACE=eth0
      # server, proxy or off.
      - INGOT_DHCP=proxy
replacements:
  - source:
      kind: ConfigMap
      name: ingot-settings
      fieldPath: data.INGOT_BOOT_ADVERTISE
      options: {delimiter: ":", index: 0}
    targets:
      - select: {kind: Service, name: ingot-boot}
        fieldPaths: [spec.loadBalancerIP]
        options: {create: true}
