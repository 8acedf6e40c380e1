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
  serviceAccountName: web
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
---
apiVersion: v1
kind: Pod
metadata:
  name: annotated
  annotations:
    container.apparmor.security.beta.kubernetes.io/web: localhost/web
    container.apparmor.security.beta.kubernetes.io/log: runtime/default
    container.seccomp.security.alpha.kubernetes.io/web: unconfined
    seccomp.security.alpha.kubernetes.io/pod: docker/default
    scheduler.alpha.kubernetes.io/tolerations: '[{"key":"spot","operator":"Exists"}]'
    controller.kubernetes.io/pod-deletion-cost: "-5"
spec:
  securityContext: { seccompProfile: { type: RuntimeDefault }, appArmorProfile: { type: RuntimeDefault } }
  containers:
    - { name: web, image: web, securityContext: { seccompProfile: { type: Unconfined } } }
    - { name: log, image: log }
---
apiVersion: v1
kind: Pod
metadata: { name: windows }
spec:
  os: { name: windows }
  hostNetwork: true
  securityContext: { windowsOptions: { hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM' } }
  containers:
    - name: web
      image: "web:1"
      ports: [{ containerPort: 80 }]
      securityContext: { windowsOptions: { hostProcess: true, gmsaCredentialSpecName: web } }
---
apiVersion: v1
kind: Pod
metadata: { name: shared-budget }
spec:
  hostUsers: false
  securityContext: { supplementalGroupsPolicy: Strict, seLinuxChangePolicy: Recursive }
  resources: { limits: { cpu: "2", memory: 2Gi } }
  resourceClaims: [{ name: gpu, resourceClaimTemplateName: gpu }]
  readinessGates: [{ conditionType: example.com/ready }]
  initContainers:
    - { name: proxy, image: proxy, restartPolicy: Always, resources: { requests: { cpu: 100m } } }
    - { name: setup, image: setup, ports: [{ containerPort: 80, hostPort: 80 }], resources: { limits: { cpu: "1" } } }
  containers:
    - name: web
      image: "web:1"
      securityContext: { procMount: Unmasked }
      resources: { limits: { memory: 1Gi, hugepages-2Mi: 64Mi }, claims: [{ name: gpu, request: first }] }
---
apiVersion: v1
kind: Pod
metadata: { name: keyed, labels: { app: web, revision: "2", a: b } }
spec:
  containers: [{ name: web, image: "web:1", resources: { limits: { cpu: "1", memory: 1Gi } } }]
  topologySpreadConstraints:
    - maxSkew: 1
      minDomains: 2
      topologyKey: zone
      whenUnsatisfiable: DoNotSchedule
      labelSelector: { matchExpressions: [{ key: app, operator: In, values: [web] }] }
      matchLabelKeys: [revision]
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 1
          preference:
            matchExpressions: [{ key: cores, operator: Gt, values: ["4"] }]
            matchFields: [{ key: metadata.name, operator: In, values: [node-1] }]
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: zone
          namespaces: [shop]
          namespaceSelector: { matchLabels: { team: shop } }
          labelSelector: { matchLabels: { app: web } }
          matchLabelKeys: [revision]
          mismatchLabelKeys: [a]
---
apiVersion: v1
kind: Pod
metadata:
  name: owned
  generateName: owned-
  finalizers: [example.com/keep]
  ownerReferences: [{ apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: "1", controller: true, blockOwnerDeletion: true }]
spec:
  automountServiceAccountToken: false
  enableServiceLinks: false
  hostIPC: true
  hostPID: true
  shareProcessNamespace: false
  hostnameOverride: web.example
  setHostnameAsFQDN: false
  imagePullSecrets: [{ name: registry }]
  nodeName: node-1
  restartPolicy: Never
  schedulerName: batch
  serviceAccount: web
  terminationGracePeriodSeconds: 2
  resourceClaims: [{ name: gpu, resourceClaimName: gpu }]
  securityContext: { fsGroupChangePolicy: OnRootMismatch, runAsGroup: 1, runAsNonRoot: true, seLinuxOptions: { level: s0 } }
  containers:
    - name: web
      image: "web:1"
      imagePullPolicy: Never
      args: [serve]
      workingDir: /srv
      stdin: true
      stdinOnce: true
      tty: true
      terminationMessagePath: /end
      terminationMessagePolicy: FallbackToLogsOnError
      restartPolicyRules: [{ action: Restart, exitCodes: { operator: In, values: [42] } }]
      ports: [{ containerPort: 53, hostPort: 53, hostIP: 192.0.2.1, protocol: UDP }]
      env: [{ name: MODE, valueFrom: { configMapKeyRef: { name: settings, key: mode, optional: true } } }]
      securityContext: { readOnlyRootFilesystem: true, runAsUser: 1, runAsGroup: 1, runAsNonRoot: true, seLinuxOptions: { type: web_t } }
      startupProbe:
        exec: { command: [started] }
        initialDelaySeconds: 1
        timeoutSeconds: 2
        successThreshold: 1
        failureThreshold: 30
        terminationGracePeriodSeconds: 1
      lifecycle:
        stopSignal: SIGINT
        postStart: { tcpSocket: { host: web, port: 80 } }
        preStop: { httpGet: { host: web, port: 80, scheme: HTTPS } }
