version: 1
kubernetesVersion: "1.34"
resources:
  - policies.yaml
