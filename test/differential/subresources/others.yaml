of: [Service, Ingress]
subResource: status
focus: status
samples: [{ loadBalancer: { ingress: [{ ip: 192.0.2.1 }, { hostname: example.com, ports: [{ port: 80, protocol: TCP }] }] } }]
---
of: [PodDisruptionBudget, ServiceCIDR, ValidatingAdmissionPolicy, FlowSchema, PriorityLevelConfiguration, APIService]
subResource: status
focus: status
samples:
  - conditions: [{ type: Ready, status: "True", reason: Checked, message: all is well, lastTransitionTime: "2020-01-02T03:04:05Z" }]
    disruptionsAllowed: 1
    typeChecking: { expressionWarnings: [{ fieldRef: "spec.validations[0].expression", warning: no such field }] }
---
of: [HorizontalPodAutoscaler]
subResource: status
focus: status
samples: [{ currentReplicas: 2, desiredReplicas: 3, currentCPUUtilizationPercentage: 80 }]
---
of: [CustomResourceDefinition]
subResource: status
focus: status
---
of: [Pool]
subResource: status
focus: status
samples: [{ replicas: 2, selector: app=web, phase: Ready }]
---
of: [Namespace]
subResource: status
focus: status
---
of: [Namespace]
subResource: finalize
focus: spec
samples: [{ finalizers: [kubernetes, example.com/keep] }]
---
of: [ServiceAccount]
subResource: token
header: { apiVersion: authentication.k8s.io/v1, kind: TokenRequest }
focus: spec
samples: [{ audiences: [shop], expirationSeconds: 600 }]
---
of: [Node]
subResource: status
focus: status
samples:
  - capacity: { cpu: "4", pods: "110" }
    addresses: [{ type: InternalIP, address: 192.0.2.1 }]
    conditions: [{ type: Ready, status: "True" }]
---
of: [ResourceQuota]
subResource: status
focus: status
samples: [{ hard: { pods: "10" }, used: { pods: "2", requests.cpu: 500m } }]
---
of: [PersistentVolume]
subResource: status
focus: status
samples: [{ phase: Available }, { phase: Bound, lastPhaseTransitionTime: "2020-01-02T03:04:05Z" }]
---
of: [PersistentVolumeClaim]
subResource: status
focus: status
samples:
  - phase: Bound
    accessModes: [ReadWriteOnce]
    capacity: { storage: 1Gi }
    allocatedResources: { storage: 2Gi }
    allocatedResourceStatuses: { storage: NodeResizePending }
    currentVolumeAttributesClassName: fast
---
of: [VolumeAttachment]
subResource: status
focus: status
samples: [{ attached: true, attachmentMetadata: { device: /dev/a }, detachError: { message: busy, errorCode: 5 } }]
---
of: [CertificateSigningRequest]
subResource: approval
focus: status
samples: [{ conditions: [{ type: Approved, status: "True" }] }, { conditions: [{ type: Denied, status: "True" }] }]
---
of: [CertificateSigningRequest]
subResource: status
focus: status
samples:
  - { conditions: [{ type: Failed, status: "True" }] }
  - conditions: [{ type: Approved, status: "True" }]
    certificate: &certificate LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJNRENCNDZBREFnRUNBaFFzaEU4eVM1UW9IRE0wT1Fra1IwSnAxUTBKTkRBRkJnTXJaWEF3RGpFTU1Bb0cKQTFVRUF3d0RkMlZpTUI0WERUSTJNVEl6TURBeU1EUTFNVm9YRFRNMk1USXlOekF5TURRMU1Wb3dEakVNTUFvRwpBMVVFQXd3RGQyVmlNQ293QlFZREsyVndBeUVBVnN5NVBIWnMrRnVCbjhyU050dzN0SVJwTnlBbGJsR0hadk9KCld0VXRRbXlqVXpCUk1CMEdBMVVkRGdRV0JCUkZPQTVnei9wczB2SlVnUzZ1YkVQYjNxaWVkakFmQmdOVkhTTUUKR0RBV2dCUkZPQTVnei9wczB2SlVnUzZ1YkVQYjNxaWVkakFQQmdOVkhSTUJBZjhFQlRBREFRSC9NQVVHQXl0bApjQU5CQUtHajVCU0oyK3d2UWV3eDRUOFQ3SE1ydlI5ZWlhYnJFUmxFWUlSRXBTVXVEOE9rSm1OYU9Da0dlSVBUCmkzdGxwbTAvWm53SjZIbldZaWUvKzhMTGxBVT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
  - { certificate: *certificate }
---
of: [ResourceClaim]
subResource: status
focus: status
samples:
  - allocation:
      devices:
        results: [{ request: main, driver: gpu.example.com, pool: node-1, device: gpu-0 }]
        config: [{ source: FromClaim, requests: [main], opaque: { driver: gpu.example.com, parameters: { mode: shared } } }]
      nodeSelector: { nodeSelectorTerms: [{ matchFields: [{ key: metadata.name, operator: In, values: [node-1] }] }] }
    reservedFor: [{ resource: pods, name: web, uid: p1 }]
    devices: [{ driver: gpu.example.com, pool: node-1, device: gpu-0, networkData: { ips: [192.0.2.1/24] } }]
