# Each document names a subresource of some kinds, the part of the body that it is for, and sound values for that part.
of: [Deployment, ReplicaSet, ReplicationController, StatefulSet]
subResource: status
focus: status
samples:
  - { observedGeneration: 1, replicas: 5, readyReplicas: 2, availableReplicas: 1, updatedReplicas: 2, collisionCount: 1 }
---
of: [Deployment, ReplicaSet, ReplicationController, StatefulSet, Pool]
subResource: scale
header: { apiVersion: autoscaling/v1, kind: Scale }
focus: spec
samples: [{ replicas: 3 }]
---
of: [DaemonSet]
subResource: status
focus: status
samples: [{ currentNumberScheduled: 2, desiredNumberScheduled: 2, numberMisscheduled: 0, numberReady: 1, collisionCount: 1 }]
---
of: [CronJob]
subResource: status
focus: status
samples: [{ active: [{ kind: Job, name: report-1 }], lastScheduleTime: "2020-01-02T03:04:05Z" }]
---
of: [Job]
subResource: status
focus: status
samples:
  - { startTime: "2020-01-02T03:04:05Z", active: 2, ready: 1, uncountedTerminatedPods: { succeeded: [a], failed: [b] } }
  - { startTime: "2020-01-02T03:04:05Z", succeeded: 2, failed: 1, completedIndexes: 0-1, failedIndexes: "3" }
  - { conditions: [{ type: Suspended, status: "True" }] }
  - startTime: "2020-01-02T03:04:05Z"
    completionTime: "2020-01-03T00:00:00Z"
    succeeded: 2
    conditions: [{ type: SuccessCriteriaMet, status: "True" }, { type: Complete, status: "True" }]
  - startTime: "2020-01-02T03:04:05Z"
    failed: 2
    conditions: [{ type: FailureTarget, status: "True" }, { type: Failed, status: "True" }]
---
of: [Pod]
subResource: status
focus: status
samples:
  - phase: Running
    observedGeneration: 1
    podIP: 192.0.2.1
    hostIP: 192.0.2.2
    hostIPs: [{ ip: 192.0.2.2 }, { ip: "2001:db8::2" }]
    conditions: [{ type: Ready, status: "True", observedGeneration: 1 }]
    containerStatuses:
      - { name: web, ready: true, state: { running: {} }, user: { linux: { uid: 1, gid: 1, supplementalGroups: [2] } } }
  - phase: Failed
    nominatedNodeName: node-1
    containerStatuses: [{ name: web, state: { terminated: { exitCode: 1 } }, resources: { limits: { cpu: "1" } } }]
---
of: [Pod]
subResource: ephemeralcontainers
focus: spec.ephemeralContainers
samples: [[{ name: debug, image: "debug:1", stdin: true }]]
---
of: [Pod]
subResource: resize
focus: spec.containers.0.resources
---
of: [Pod]
subResource: binding
header: { apiVersion: v1, kind: Binding }
focus: target
samples: [{ kind: Node, name: node-1 }]
---
of: [Pod]
subResource: eviction
header: { apiVersion: policy/v1, kind: Eviction }
focus: deleteOptions
samples: [{ gracePeriodSeconds: 5 }]
