apiVersion: v1
kind: Service
metadata: { name: web, labels: { app: web } }
spec:
  selector: { app: web }
  ports: [{ name: http, port: 80, targetPort: http, appProtocol: http }, { name: dns, port: 53, protocol: UDP }]
  sessionAffinity: ClientIP
  trafficDistribution: PreferClose
---
apiVersion: v1
kind: Service
metadata: { name: peers }
spec: { clusterIP: None, selector: { app: db }, publishNotReadyAddresses: true, ports: [{ port: 5432 }] }
---
apiVersion: v1
kind: Service
metadata: { name: unmanaged }
spec: { clusterIP: None }
---
apiVersion: v1
kind: Service
metadata: { name: nodes }
spec: { type: NodePort, selector: { app: web }, externalIPs: [192.0.2.7], ports: [{ port: 80, targetPort: 8080 }] }
---
apiVersion: v1
kind: Service
metadata:
  name: public
  annotations: { service.kubernetes.io/topology-mode: Auto }
spec:
  type: LoadBalancer
  selector: { app: web }
  ports: [{ name: https, port: 443 }]
  externalTrafficPolicy: Local
  loadBalancerClass: example.com/balancer
  loadBalancerSourceRanges: [192.0.2.0/24]
  ipFamilyPolicy: PreferDualStack
---
apiVersion: v1
kind: Service
metadata: { name: alias }
spec: { type: ExternalName, externalName: db.example.com }
---
apiVersion: v1
kind: Endpoints
metadata: { name: unmanaged }
subsets:
  - addresses: [{ ip: 192.0.2.1, hostname: db-0, nodeName: node-1 }]
    ports: [{ name: sql, port: 5432 }]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: { name: unmanaged-1, labels: { kubernetes.io/service-name: unmanaged } }
addressType: IPv4
endpoints: [{ addresses: [192.0.2.1], conditions: { ready: true }, hints: { forZones: [{ name: west }] } }]
ports: [{ name: sql, port: 5432 }]
