apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: { name: simple }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  maxReplicas: 5
  targetCPUUtilizationPercentage: 50
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 5
  metrics:
    - { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 50 } } }
    - type: ContainerResource
      containerResource: { name: memory, container: web, target: { type: AverageValue, averageValue: 1Gi } }
  behavior:
    scaleDown: { stabilizationWindowSeconds: 60, policies: [{ type: Pods, value: 1, periodSeconds: 60 }] }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: workers }
spec:
  scaleTargetRef: { apiVersion: v1, kind: ReplicationController, name: workers }
  maxReplicas: 9
  metrics:
    - { type: Pods, pods: { metric: { name: jobs }, target: { type: AverageValue, averageValue: "10" } } }
    - { type: External, external: { metric: { name: queue }, target: { type: Value, value: "30" } } }
    - type: Object
      object:
        describedObject: { apiVersion: v1, kind: Service, name: web }
        metric: { name: hits }
        target: { type: Value, value: 1k }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec: { minAvailable: 50%, selector: { matchLabels: { app: web } } }
---
apiVersion: v1
kind: LimitRange
metadata: { name: bounds }
spec:
  limits:
    - { type: Container, min: { cpu: 100m }, max: { cpu: "2" }, default: { memory: 1Gi }, maxLimitRequestRatio: { cpu: "4" } }
    - { type: Pod, max: { memory: 2Gi } }
    - { type: PersistentVolumeClaim, min: { storage: 1Gi } }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: totals }
spec: { hard: { pods: "10", requests.cpu: "4" }, scopes: [NotTerminating] }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: urgent }
spec:
  hard: { pods: "2" }
  scopeSelector: { matchExpressions: [{ scopeName: PriorityClass, operator: In, values: [urgent] }] }
