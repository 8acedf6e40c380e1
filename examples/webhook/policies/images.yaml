apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: pinned-images
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE] }
  variables:
    - name: images
      expression: (object.spec.containers + object.spec.?initContainers.orValue([])).map(c, c.image)
  validations:
    - expression: variables.images.all(image, image.matches(':[^/]+$') && !image.endsWith(':latest'))
      message: give every image a digest, or a tag other than latest
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: pinned-images
spec:
  policyName: pinned-images
  validationActions: [Deny]
