# Fields that 1.34 keeps only with its gates on. They replace the usual seeds under --all-gates.
apiVersion: v1
kind: Pod
metadata: {name: restarts}
spec:
  os: {name: linux}
  hostnameOverride: web.example
  securityContext: {seLinuxChangePolicy: MountOption}
  hostAliases: [{ip: 192.0.2.1, hostnames: [db]}]
  dnsConfig: {nameservers: ["2001:db8::1"]}
  initContainers:
    - name: init
      image: init:1
      restartPolicy: Never
      restartPolicyRules: [{action: Restart, exitCodes: {operator: NotIn, values: [0]}}]
  containers:
    - name: web
      image: web:1
      restartPolicy: OnFailure
      restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]
      lifecycle: {stopSignal: SIGUSR1}
      env: [{name: A, valueFrom: {fileKeyRef: {volumeName: env, path: app.env, key: A}}}]
  volumes: [{name: env, emptyDir: {}}]
---
apiVersion: v1
kind: Pod
metadata: {name: volumes}
spec:
  containers: [{name: web, image: "web:1", volumeMounts: [{name: model, mountPath: /model, subPath: a}]}]
  volumes:
    - {name: model, image: {reference: "model:1"}}
    - name: trust
      projected:
        sources:
          - clusterTrustBundle: {name: "example.com:signer:a", path: a.pem}
          - clusterTrustBundle: {signerName: example.com/signer, labelSelector: {matchLabels: {a: b}}, path: b.pem}
          - podCertificate: {signerName: example.com/signer, keyType: ED25519, keyPath: key.pem, maxExpirationSeconds: 7200}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  updateStrategy: {rollingUpdate: {maxUnavailable: 50%}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:1"}], volumes: [{name: model, image: {reference: model}}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 0
  maxReplicas: 3
  metrics: [{type: External, external: {metric: {name: queue}, target: {type: Value, value: "1"}}}]
  behavior: {scaleUp: {tolerance: 50m}}
---
apiVersion: v1
kind: Service
metadata: {name: 1st}
spec: {type: LoadBalancer, ports: [{port: 80}], externalIPs: [192.0.2.1], loadBalancerSourceRanges: [192.0.2.0/24]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec: {defaultBackend: {service: {name: 1st, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: web}
spec: {strategy: OldestEmulationVersion, preferredHolder: a}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: copy}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  dataSourceRef: {kind: PersistentVolumeClaim, name: data, namespace: other}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: example.com}
spec: {nodeAllocatableUpdatePeriodSeconds: 60}
---
apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu}
spec: {extendedResourceName: example.com/gpu, selectors: [{cel: {expression: device.allowMultipleAllocations}}]}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: gpu}
spec:
  devices:
    requests:
      - name: a
        exactly: {deviceClassName: gpu, capacity: {requests: {memory: 1Gi}}, tolerations: [{key: a, operator: Exists}]}
    constraints: [{distinctAttribute: example.com/card}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: gpus}
spec:
  driver: example.com
  pool: {name: rack, generation: 1, resourceSliceCount: 1}
  perDeviceNodeSelection: true
  sharedCounters: [{name: card, counters: {memory: {value: 8Gi}}}]
  devices:
    - name: half
      nodeName: node-1
      consumesCounters: [{counterSet: card, counters: {memory: {value: 4Gi}}}]
      taints: [{key: a, value: b, effect: NoSchedule, timeAdded: "2030-01-01T00:00:00Z"}]
      bindingConditions: [Ready]
      bindingFailureConditions: [Failed]
      allowMultipleAllocations: true
      capacity:
        memory: {value: 4Gi, requestPolicy: {default: 1Gi, validRange: {min: 1Gi, max: 4Gi, step: 1Gi}}}
        cores: {value: "8", requestPolicy: {default: "2", validValues: ["2", "4"]}}
