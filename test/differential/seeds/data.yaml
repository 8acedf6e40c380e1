apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  finalizers: [example.com/keep]
  ownerReferences: [{ apiVersion: apps/v1, kind: Deployment, name: web, uid: d1, controller: true }]
data: { app.conf: "port = 80" }
binaryData: { logo: AAEC }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: frozen }
immutable: true
data: { mode: fast }
---
apiVersion: v1
kind: Secret
metadata: { name: login }
type: kubernetes.io/basic-auth
stringData: { username: admin }
---
apiVersion: v1
kind: Secret
metadata: { name: registry }
type: kubernetes.io/dockerconfigjson
data: { .dockerconfigjson: e30= }
---
apiVersion: v1
kind: Secret
metadata: { name: web-tls }
type: kubernetes.io/tls
immutable: true
data: { tls.crt: eA==, tls.key: eA== }
---
apiVersion: v1
kind: Secret
metadata:
  name: token
  annotations: { kubernetes.io/service-account.name: web }
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: Event
metadata: { name: web.1 }
involvedObject: { kind: Pod, name: web, namespace: shop }
eventTime: "2020-01-02T03:04:05.000000Z"
reportingComponent: example.com/scheduler
reportingInstance: scheduler-0
action: Bind
reason: Scheduled
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: { name: web.2 }
regarding: { kind: Pod, name: web, namespace: shop }
eventTime: "2020-01-02T03:04:05.000000Z"
reportingController: example.com/scheduler
reportingInstance: scheduler-0
action: Bind
reason: Scheduled
type: Normal
series: { count: 2, lastObservedTime: "2020-01-02T03:04:06.000000Z" }
