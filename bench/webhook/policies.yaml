# What a small cluster's webhook does to each Pod: one mutation, and five rules.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: { name: team-defaults }
spec:
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods] }]
  mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: >-
          Object{
            metadata: Object.metadata{labels: {"example.com/team": "retail"}},
            spec: Object.spec{containers: object.spec.containers.map(c,
              Object.spec.containers{name: c.name, terminationMessagePolicy: "FallbackToLogsOnError"})}
          }
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: { name: team-defaults }
spec: { policyName: team-defaults }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: team-rules }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods] }]
  validations:
    - expression: object.metadata.?annotations[?'example.com/owner'].hasValue()
    - expression: object.spec.containers.all(c, c.image.startsWith('images.example/'))
    - expression: object.spec.containers.all(c, has(c.readinessProbe) && has(c.livenessProbe))
    - expression: object.spec.containers.all(c, c.?resources.?requests.?memory.hasValue())
    - expression: object.spec.containers.all(c, c.?securityContext.?readOnlyRootFilesystem.orValue(false))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: team-rules }
spec: { policyName: team-rules, validationActions: [Deny] }
