apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: replicated-in-production
spec:
  matchConstraints:
    namespaceSelector:
      matchLabels: { tier: production }
    resourceRules:
      - { apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments] }
  validations:
    - expression: object.spec.replicas >= 2
      message: production needs at least 2 replicas
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: replicated-in-production
spec:
  policyName: replicated-in-production
  validationActions: [Deny]
