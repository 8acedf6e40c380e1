apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: pools.shop.example.com }
spec:
  group: shop.example.com
  scope: Namespaced
  names: { kind: Pool, plural: pools }
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: { specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector }
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [image]
              x-kubernetes-validations:
                - { rule: "!has(self.replicas) || self.replicas <= self.most", fieldPath: .replicas }
                - { rule: "self.mode != 'Fast' || has(self.ports)", reason: FieldValueRequired }
              properties:
                image: { type: string, minLength: 1, maxLength: 63, pattern: "^[a-z]" }
                replicas: { type: integer, maximum: 512 }
                most: { type: integer, default: 30 }
                mode:
                  type: string
                  enum: [Fast, Safe]
                  default: Safe
                  x-kubernetes-validations: [{ rule: self == oldSelf }]
                ratio: { type: number, minimum: 0, exclusiveMinimum: true }
                surge: { x-kubernetes-int-or-string: true }
                since: { type: string, format: date-time, nullable: true }
                cidr: { type: string, format: cidr }
                tags: { type: array, maxItems: 3, x-kubernetes-list-type: set, items: { type: string } }
                limits: { type: object, maxProperties: 2, additionalProperties: { type: string, maxLength: 16 } }
                extra: { type: object, x-kubernetes-preserve-unknown-fields: true }
                ports:
                  type: array
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: { type: string, maxLength: 15 }
                      port: { type: integer, default: 80, x-kubernetes-validations: [{ rule: self >= oldSelf }] }
            status:
              type: object
              properties:
                replicas: { type: integer }
                selector: { type: string }
                phase: { type: string, enum: [Pending, Ready], default: Pending }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: routes.shop.example.com }
spec:
  group: shop.example.com
  scope: Cluster
  names: { kind: Route, plural: routes }
  versions:
    - name: v1beta1
      served: true
      storage: true
      deprecated: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              oneOf: [{ required: [host] }, { required: [ip] }]
              properties:
                host: { type: string, format: hostname }
                ip: { type: string, format: ipv4 }
                weight: { type: integer, multipleOf: 5 }
                paths: { type: array, minItems: 1, items: { type: string, maxLength: 20 } }
                template: { type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true }
