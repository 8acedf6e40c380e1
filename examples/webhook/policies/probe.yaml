# Refuses one ServiceAccount name, to show that the API server reaches Postern:
#   kubectl create serviceaccount postern-probe --namespace default --dry-run=server
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: probe
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [""], apiVersions: [v1], resources: [serviceaccounts], operations: [CREATE] }
  validations:
    - expression: object.metadata.name != 'postern-probe'
      message: Postern is answering
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: probe
spec:
  policyName: probe
  validationActions: [Deny]
