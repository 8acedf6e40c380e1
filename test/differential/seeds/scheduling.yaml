apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: { name: urgent }
value: 1000
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: { name: sandbox }
handler: sandbox
overhead: { podFixed: { cpu: 100m } }
scheduling:
  nodeSelector: { example.com/sandbox: "true" }
  tolerations: [{ key: sandbox, operator: Exists, effect: NoSchedule }]
---
apiVersion: v1
kind: Node
metadata: { name: node-1 }
spec: { podCIDR: 192.0.2.0/24, providerID: "example://1", taints: [{ key: sandbox, effect: NoSchedule }] }
status: { capacity: { cpu: "4", pods: "110" } }
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: { name: leader }
spec: { holderIdentity: web-0, leaseDurationSeconds: 15 }
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: { name: gpu }
spec:
  selectors: [{ cel: { expression: 'device.driver == "gpu.example.com"' } }]
  config: [{ opaque: { driver: gpu.example.com, parameters: { mode: shared } } }]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: { name: gpu }
spec:
  devices:
    requests:
      - { name: main, exactly: { deviceClassName: gpu } }
      - { name: spare, firstAvailable: [{ name: all, deviceClassName: gpu, allocationMode: All }] }
    constraints: [{ requests: [main, spare/all], matchAttribute: gpu.example.com/model }]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: { name: gpu }
spec:
  spec: { devices: { requests: [{ name: main, exactly: { deviceClassName: gpu, count: 2 } }] } }
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: node-1-gpu }
spec:
  driver: gpu.example.com
  nodeName: node-1
  pool: { name: node-1, generation: 1, resourceSliceCount: 1 }
  devices: [{ name: gpu-0, attributes: { model: { string: large } }, capacity: { memory: { value: 8Gi } } }]
