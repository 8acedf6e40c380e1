# Just enough to try the plugin. A real cluster has Fluid's own CRDs.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: datasets.data.fluid.io
spec:
  group: data.fluid.io
  scope: Namespaced
  names: { kind: Dataset, plural: datasets }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: alluxioruntimes.data.fluid.io
spec:
  group: data.fluid.io
  scope: Namespaced
  names: { kind: AlluxioRuntime, plural: alluxioruntimes }
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
