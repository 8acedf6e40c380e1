image:
  # Build it from the Dockerfile, and push it where your nodes can pull it.
  repository: postern
  # The chart's appVersion unless given. A digest (sha256:...) works too.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Keys of postern.yaml, such as plugins, modes and exemptions. A change replaces the Pods.
config: {}
# Or the text of the postern.yaml that `postern check` uses: --set-file configFile=postern.yaml.
# `config` overrides it, and `policies` takes the place of its `resources`.
configFile: ""
# Your own plugins, by file name. They lie beside postern.yaml: name them there as ./NAME.
pluginFiles: {}
# Policies, bindings and CRDs, by file name. A change is loaded without a restart.
policies: {}
# More of them: the names of ConfigMaps in the release's namespace.
policyConfigMaps: []

rbac:
  # What your own plugins read, and your policies' parameters: [{apiGroup: "", resources: [configmaps]}].
  # Namespaces, and what the built-in plugins in `config` read, are granted already.
  reads: []
  # Lets policies use `authorizer`, and plugins `authorize`.
  authorizer: false

registration:
  failurePolicy: Fail
  timeoutSeconds: 10
  # Never sent to Postern, besides kube-system and the release's namespace.
  exemptNamespaces: []
  annotations: {}

# Runs `postern audit` on a schedule, as a ServiceAccount of its own, and stores a report in each namespace.
audit:
  enabled: false
  schedule: "17 * * * *"
  # openreports or wgpolicyk8s. Install that API's CustomResourceDefinitions first.
  reports: openreports
  # The kinds that it may list: all that your rules match. Nothing here lets it read Secrets.
  reads:
    - {apiGroup: "", resources: [pods, replicationcontrollers, services, configmaps, serviceaccounts, persistentvolumeclaims]}
    - {apiGroup: apps, resources: [daemonsets, deployments, replicasets, statefulsets]}
    - {apiGroup: batch, resources: [cronjobs, jobs]}
    - {apiGroup: networking.k8s.io, resources: [ingresses, networkpolicies]}

tls:
  # postern: the replicas issue and renew their own certificate.
  # cert-manager: from `issuerRef`, which must fill in ca.crt.
  # secret: from `secretName`, a kubernetes.io/tls Secret for RELEASE.NAMESPACE.svc, signed by `ca` (PEM).
  source: postern
  overlapSeconds: 3600
  issuerRef: {}
  secretName: ""
  ca: ""

replicas: 2
autoscaling:
  enabled: false
  maxReplicas: 6
  cpuPercent: 80
resources:
  requests:
    cpu: 200m
    memory: 192Mi
  # No CPU limit: throttling would delay every write in the cluster.
  limits:
    # Far above the usual need: it is for bursts of the largest reviews.
    memory: 1Gi
# Makes Node collect garbage in good time. Keep the old space at half the memory limit.
nodeOptions: --max-old-space-size=512 --max-semi-space-size=16
# The bound of all watched objects, counted as JSON text. In the heap they take up to four times as much.
maxCacheBytes: 67108864

# In an IPv6 cluster: "::".
host: 0.0.0.0
# Some control planes reach only certain ports of a node, or only the node's own network.
port: 8443
metricsPort: 9090
servicePort: 443
hostNetwork: false
# How long a replica keeps serving after SIGTERM, while it is taken out of the Service.
shutdownDelaySeconds: 5

serviceMonitor:
  enabled: false
  labels: {}

priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
podAnnotations: {}
podLabels: {}
env: []
volumes: []
volumeMounts: []
