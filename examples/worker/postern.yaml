version: 1
kubernetesVersion: "1.34"
resources:
  - policies/
clusters:
  production:
    callers:
      tokens:
        - env: PRODUCTION_TOKEN
    plugins:
      - use: ./plugins/cluster-label.ts
        options: { cluster: production }
  staging:
    callers:
      tokens:
        - env: STAGING_TOKEN
    plugins:
      - use: ./plugins/cluster-label.ts
        options: { cluster: staging }
    modes:
      pinned-images: warn
