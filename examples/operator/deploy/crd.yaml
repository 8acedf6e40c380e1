apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sites.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Site, plural: sites }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      additionalPrinterColumns:
        - { name: URL, type: string, jsonPath: .status.url }
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [page]
              properties:
                page: { type: string }
                host: { type: string, format: hostname }
                replicas: { type: integer, minimum: 0, default: 1 }
            status:
              type: object
              properties:
                url: { type: string }
                observedGeneration: { type: integer }
