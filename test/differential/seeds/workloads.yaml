apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 2
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 1, maxUnavailable: 25% } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: "web:1" }] }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  serviceName: peers
  updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1 } }
  volumeClaimTemplates:
    - { metadata: { name: data }, spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: "web:1" }] }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  updateStrategy: { rollingUpdate: { maxUnavailable: 10% } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: "web:1" }] }
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: "web:1" }] }
---
apiVersion: v1
kind: ReplicationController
metadata: { name: web }
spec:
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: "web:1" }] }
---
apiVersion: batch/v1
kind: Job
metadata: { name: migrate }
spec:
  template:
    spec: { restartPolicy: OnFailure, containers: [{ name: web, image: "web:1" }] }
---
apiVersion: batch/v1
kind: Job
metadata: { name: shards }
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 2
  backoffLimitPerIndex: 1
  suspend: true
  successPolicy: { rules: [{ succeededIndexes: 0-2, succeededCount: 2 }] }
  podFailurePolicy:
    rules:
      - { action: FailIndex, onExitCodes: { containerName: web, operator: In, values: [1, 2] } }
      - { action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }
  template:
    spec: { restartPolicy: Never, containers: [{ name: web, image: "web:1" }] }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: nightly }
spec:
  schedule: "0 3 * * *"
  timeZone: Europe/Paris
  jobTemplate:
    spec:
      template:
        spec: { restartPolicy: Never, containers: [{ name: web, image: "web:1" }] }
---
apiVersion: batch/v1
kind: Job
metadata: { name: labelled }
spec:
  managedBy: example.com/queue
  suspend: true
  template:
    metadata: { labels: { app: web } }
    spec: { restartPolicy: Never, nodeSelector: { disk: ssd }, containers: [{ name: web, image: "web:1" }] }
---
apiVersion: batch/v1
kind: Job
metadata: { name: manual, labels: { team: shop } }
spec:
  manualSelector: true
  selector: { matchExpressions: [{ key: app, operator: In, values: [web] }] }
  template:
    metadata: { labels: { app: web } }
    spec: { restartPolicy: Never, containers: [{ name: web, image: "web:1" }] }
---
apiVersion: v1
kind: PodTemplate
metadata: { name: web }
template:
  metadata: { annotations: { container.apparmor.security.beta.kubernetes.io/web: runtime/default } }
  spec:
    hostNetwork: true
    containers: [{ name: web, image: web, ports: [{ containerPort: 80 }], resources: { limits: { cpu: "1" } } }]
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: { name: web-1 }
revision: 1
data: { spec: { replicas: 1 } }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: tuned }
spec:
  minReadySeconds: 30
  paused: true
  progressDeadlineSeconds: 31
  revisionHistoryLimit: 1
  strategy: { type: Recreate }
  selector: { matchExpressions: [{ key: app, operator: Exists }] }
  template:
    metadata: { labels: { app: web } }
    spec:
      # Admission plugins would refuse these in a Pod, as no class stands behind them.
      overhead: { cpu: 100m }
      preemptionPolicy: Never
      priority: 1
      priorityClassName: high
      runtimeClassName: sandbox
      resources: { limits: { cpu: "2" } }
      containers: [{ name: web, image: "web:1", resources: { limits: { cpu: "1" } } }]
      topologySpreadConstraints:
        - { maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, nodeAffinityPolicy: Ignore, nodeTaintsPolicy: Honor }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: tuned }
spec:
  replicas: 3
  minReadySeconds: 1
  revisionHistoryLimit: 1
  ordinals: { start: 1 }
  podManagementPolicy: Parallel
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Delete, whenScaled: Retain }
  updateStrategy: { rollingUpdate: { maxUnavailable: 2 } }
  volumeClaimTemplates:
    - { metadata: { name: data }, spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers: [{ name: web, image: "web:1", volumeMounts: [{ name: data, mountPath: /data }] }]
      volumes: [{ name: data, emptyDir: {} }, { name: settings, configMap: { name: settings } }]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: tuned }
spec:
  minReadySeconds: 1
  revisionHistoryLimit: 1
  updateStrategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: "web:1" }] }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: tuned }
spec:
  schedule: "*/5 1-3 * JAN MON"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 1
  successfulJobsHistoryLimit: 0
  failedJobsHistoryLimit: 0
  suspend: true
  jobTemplate:
    metadata: { labels: { app: web } }
    spec:
      completionMode: Indexed
      completions: 5
      activeDeadlineSeconds: 1
      backoffLimit: 1
      backoffLimitPerIndex: 1
      maxFailedIndexes: 2
      ttlSecondsAfterFinished: 0
      podReplacementPolicy: Failed
      managedBy: example.com/queue
      podFailurePolicy: { rules: [{ action: Count, onPodConditions: [{ type: DisruptionTarget, status: "False" }] }] }
      template:
        spec: { restartPolicy: Never, containers: [{ name: web, image: "web:1" }] }
