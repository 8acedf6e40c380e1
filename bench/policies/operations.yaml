apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: requests }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }]
  variables:
    - name: containers
      expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
    - message: set CPU and memory requests
      expression: >-
        variables.containers.all(c, has(c.resources.requests) && ['cpu', 'memory'].all(name, name in c.resources.requests))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: memory-limit }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }]
  variables:
    - name: containers
      expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
    - message: set a memory limit of at most 8Gi
      expression: >-
        variables.containers.all(c, has(c.resources.limits) && has(c.resources.limits.memory) &&
        quantity(c.resources.limits.memory).compareTo(quantity('8Gi')) <= 0)
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: cpu-limit }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }]
  variables:
    - name: containers
      expression: object.spec.containers + object.spec.?initContainers.orValue([]) + object.spec.?ephemeralContainers.orValue([])
  validations:
    - message: set a CPU limit of at most 4
      expression: >-
        variables.containers.all(c, has(c.resources.limits) && has(c.resources.limits.cpu) &&
        !quantity(c.resources.limits.cpu).isGreaterThan(quantity('4')))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: readiness-probe }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }]
  validations:
    - message: set a readiness probe
      expression: >-
        object.spec.containers.all(c, has(c.readinessProbe))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: liveness-probe }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }]
  validations:
    - message: set a liveness probe that differs from the readiness probe
      expression: >-
        object.spec.containers.all(c, has(c.livenessProbe) && c.livenessProbe != c.readinessProbe)
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: recommended-labels }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }]
  validations:
    - message: set the recommended labels
      expression: >-
        ['name', 'instance', 'version'].all(key, ('app.kubernetes.io/' + key) in object.metadata.?labels.orValue({}))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: owner }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }]
  validations:
    - message: name the owning team
      expression: >-
        object.metadata.?annotations[?'example.com/owner'].orValue('').matches('^[a-z-]+@example[.]com$')
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: bounded-scratch }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }]
  validations:
    - message: give each emptyDir a size limit
      expression: >-
        object.spec.?volumes.orValue([]).all(v, !has(v.emptyDir) || has(v.emptyDir.sizeLimit))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: off-control-plane }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods] }]
  validations:
    - message: Pods must not tolerate the control plane
      expression: >-
        object.spec.?tolerations.orValue([]).all(t, has(t.key) && t.key != 'node-role.kubernetes.io/control-plane')
