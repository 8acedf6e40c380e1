apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web }
spec:
  ingressClassName: edge
  tls: [{ hosts: [example.com], secretName: web-tls }]
  rules:
    - host: example.com
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }
          - { pathType: ImplementationSpecific, backend: { service: { name: api, port: { name: http } } } }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: assets
  annotations: { kubernetes.io/ingress.class: edge }
spec:
  defaultBackend: { resource: { apiGroup: example.com, kind: Bucket, name: assets } }
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: { name: edge }
spec:
  controller: example.com/edge
  parameters: { apiGroup: example.com, kind: Settings, name: edge, scope: Namespace, namespace: edge }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web }
spec:
  podSelector: { matchLabels: { app: web } }
  ingress:
    - from: [{ namespaceSelector: { matchExpressions: [{ key: team, operator: In, values: [shop] }] } }]
      ports: [{ port: http }]
  egress:
    - to: [{ ipBlock: { cidr: 192.0.2.0/24, except: [192.0.2.128/25] } }]
      ports: [{ protocol: UDP, port: 53, endPort: 54 }]
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: { name: more }
spec: { cidrs: [198.51.100.0/24] }
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: { name: 198.51.100.9 }
spec: { parentRef: { group: example.com, resource: gateways, namespace: edge, name: public } }
