apiVersion: v1
kind: Pod
metadata: { name: plain }
spec:
  containers: [{ name: web, image: "web:1" }]
---
apiVersion: v1
kind: Pod
metadata: { name: containers, labels: { app: web } }
spec:
  initContainers:
    - { name: setup, image: setup, command: [migrate] }
    - { name: proxy, image: "proxy:1", restartPolicy: Always, startupProbe: { tcpSocket: { port: 15000 } } }
  containers:
    - name: web
      image: "web:1"
      ports: [{ name: http, containerPort: 8080, hostPort: 80 }]
      resources: { requests: { cpu: 100m }, limits: { cpu: "1", memory: 1Gi, example.com/gpu: "1" } }
      resizePolicy: [{ resourceName: memory, restartPolicy: RestartContainer }]
      livenessProbe: { httpGet: { path: /, port: http, httpHeaders: [{ name: X-Probe, value: live }] } }
      readinessProbe: { grpc: { port: 9090 }, periodSeconds: 5 }
      lifecycle: { preStop: { sleep: { seconds: 5 } }, postStart: { exec: { command: [warm] } } }
---
apiVersion: v1
kind: Pod
metadata: { name: environment }
spec:
  hostname: web
  subdomain: peers
  dnsPolicy: None
  dnsConfig: { nameservers: [192.0.2.53], searches: [example.com], options: [{ name: ndots, value: "2" }] }
  hostAliases: [{ ip: 192.0.2.1, hostnames: [db] }]
  containers:
    - name: web
      image: "web:1"
      envFrom: [{ prefix: APP_, configMapRef: { name: settings } }, { secretRef: { name: login } }]
      env:
        - { name: MODE, value: fast }
        - { name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
        - { name: CPUS, valueFrom: { resourceFieldRef: { resource: limits.cpu, divisor: 1m } } }
        - { name: USER, valueFrom: { secretKeyRef: { name: login, key: username } } }
---
apiVersion: v1
kind: Pod
metadata: { name: volumes }
spec:
  containers:
    - name: web
      image: "web:1"
      volumeMounts: [{ name: settings, mountPath: /etc/web, readOnly: true }, { name: cache, mountPath: /cache, subPath: web }]
      volumeDevices: [{ name: data, devicePath: /dev/data }]
  volumes:
    - { name: settings, configMap: { name: settings, items: [{ key: app.conf, path: app.conf, mode: 256 }] } }
    - { name: cache, emptyDir: { sizeLimit: 1Gi } }
    - { name: data, persistentVolumeClaim: { claimName: data } }
    - { name: host, hostPath: { path: /var/log, type: Directory } }
    - name: identity
      projected:
        sources:
          - serviceAccountToken: { path: token }
          - downwardAPI: { items: [{ path: labels, fieldRef: { fieldPath: metadata.labels } }] }
    - name: scratch
      ephemeral:
        volumeClaimTemplate: { spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } }
---
apiVersion: v1
kind: Pod
metadata: { name: secure }
spec:
  os: { name: linux }
  securityContext:
    runAsUser: 1000
    fsGroup: 1000
    supplementalGroups: [2000]
    sysctls: [{ name: net.ipv4.ip_unprivileged_port_start, value: "0" }]
    seccompProfile: { type: Localhost, localhostProfile: web.json }
  containers:
    - name: web
      image: "web:1"
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: { drop: [ALL], add: [NET_BIND_SERVICE] }
        appArmorProfile: { type: RuntimeDefault }
---
apiVersion: v1
kind: Pod
metadata: { name: placed, labels: { app: web } }
spec:
  containers: [{ name: web, image: "web:1" }]
  activeDeadlineSeconds: 600
  nodeSelector: { disk: ssd }
  schedulingGates: [{ name: example.com/quota }]
  tolerations: [{ key: spot, operator: Equal, value: "true", effect: NoExecute, tolerationSeconds: 60 }]
  topologySpreadConstraints:
    - { maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: { matchLabels: { app: web } } }
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{ matchExpressions: [{ key: rack, operator: In, values: [a] }] }]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - { weight: 10, podAffinityTerm: { topologyKey: zone, labelSelector: { matchLabels: { app: web } } } }
