version: 1
plugins: [config-policy]
resources: [crds.yaml]
