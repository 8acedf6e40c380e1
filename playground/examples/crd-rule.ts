import type { Example } from "./example.ts";

export const crdRule: Example = {
  title: "A CRD rule",
  lesson: "A CRD's rules see the object after its defaults. Here max is 5 unless given: add max: 8 below min.",
  case: {
    manifests: `apiVersion: example.com/v1
kind: Pool
metadata:
  name: workers
spec:
  min: 8
`,
    policies: `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pools.example.com
spec:
  group: example.com
  names: { kind: Pool, plural: pools }
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [min]
              properties:
                min: { type: integer, minimum: 0 }
                max: { type: integer, default: 5 }
              x-kubernetes-validations:
                - rule: self.min <= self.max
                  message: must not exceed max
                  fieldPath: .min
`,
  },
};
