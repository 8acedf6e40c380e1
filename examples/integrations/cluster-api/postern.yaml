version: 1
plugins: [cluster-api]
resources: [crds.yaml]
