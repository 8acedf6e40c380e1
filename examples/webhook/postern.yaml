version: 1
resources: [policies]
plugins: [./team-label.ts]
exemptions:
  - reason: The sandbox may run any image
    plugins: [pinned-images]
    namespaces: [sandbox]
