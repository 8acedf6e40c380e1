version: 1
kubernetesVersion: "1.34"
resources:
  - policies
  # What the cluster already has, and the manifests rely on.
  - cluster
