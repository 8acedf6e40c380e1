# What built-in plugins declare in `reads`, besides Namespaces. test/e2e/chart.test.ts keeps this true.
fluid:
  - apiGroup: ""
    resources: [persistentvolumeclaims, persistentvolumes]
  - apiGroup: apps
    resources: [daemonsets]
  - apiGroup: data.fluid.io
    resources:
      - datasets
      - alluxioruntimes
      - cacheruntimes
      - efcruntimes
      - goosefsruntimes
      - jindoruntimes
      - juicefsruntimes
      - thinruntimes
      - vineyardruntimes
koordinator:
  - apiGroup: config.koordinator.sh
    resources: [clustercolocationprofiles]
  - apiGroup: scheduling.k8s.io
    resources: [priorityclasses]
