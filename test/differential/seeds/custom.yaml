apiVersion: shop.example.com/v1
kind: Pool
metadata: { name: small }
spec: { image: "web:1", replicas: 2 }
---
apiVersion: shop.example.com/v1
kind: Pool
metadata: { name: full, finalizers: [example.com/keep] }
spec:
  image: "web:1"
  mode: Fast
  ratio: 0.5
  surge: 25%
  tags: [a, b]
  limits: { cpu: "1" }
  extra: { any: [thing] }
  ports: [{ name: http }, { name: dns, port: 53 }]
---
apiVersion: shop.example.com/v1beta1
kind: Route
metadata: { name: front }
spec:
  host: example.com
  weight: 10
  paths: [/]
  template: { apiVersion: v1, kind: ConfigMap, metadata: { name: page } }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: carts.store.example.com }
spec:
  group: store.example.com
  scope: Namespaced
  names: { kind: Cart, plural: carts, shortNames: [ct] }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      additionalPrinterColumns: [{ name: Size, type: integer, jsonPath: .spec.size }]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: { type: object, properties: { size: { type: integer, default: 1 }, owner: { type: string, format: email } } }
