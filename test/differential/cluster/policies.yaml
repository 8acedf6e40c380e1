# These match the cases whose object has the label "policed".
apiVersion: v1
kind: ConfigMap
metadata: { name: bounds, namespace: limits }
data: { replicas: "30" }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: bounds }
spec:
  paramKind: { apiVersion: v1, kind: ConfigMap }
  matchConstraints:
    objectSelector: { matchLabels: { policed: "yes" } }
    resourceRules: [{ apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*", "*/status"] }]
  matchConditions: [{ name: with-spec, expression: "object == null || has(object.spec)" }]
  variables:
    - { name: spec, expression: "object == null ? oldObject.spec : object.spec" }
    - name: containers
      expression: "variables.spec.?template.?spec.?containers.orValue(variables.spec.?containers.orValue([]))"
  validations:
    - expression: "request.operation != 'DELETE' || request.options.?gracePeriodSeconds.orValue(1) > 0"
    - expression: "object == null || object.spec.?replicas.orValue(1) <= int(params.data.replicas)"
    - expression: "object == null || variables.containers.all(c, c.image.contains(':'))"
    - expression: >-
        object == null || variables.containers.all(c,
        quantity(c.resources.?limits.?memory.orValue('0')).isLessThan(quantity('1Ti')))
    - expression: "object == null || oldObject == null || object.spec.?type == oldObject.spec.?type"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: bounds }
spec:
  policyName: bounds
  validationActions: [Deny]
  paramRef: { name: bounds, namespace: limits, parameterNotFoundAction: Deny }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: zones }
spec:
  matchConstraints:
    objectSelector: { matchLabels: { policed: "yes" } }
    namespaceSelector: { matchLabels: { team: shop } }
    resourceRules: [{ apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: ["*"] }]
  validations:
    - expression: "object.metadata.labels.size() > 1 || has(object.metadata.generation)"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: zones }
spec: { policyName: zones, validationActions: [Warn] }
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: { name: stamp }
spec:
  reinvocationPolicy: Never
  matchConstraints:
    objectSelector: { matchLabels: { policed: "yes" } }
    resourceRules:
      - { apiGroups: ["", apps, batch, networking.k8s.io], apiVersions: [v1], operations: [CREATE, UPDATE], resources: ["*"] }
    # 1.34 fails to convert an Event for any mutating policy. Postern does not copy that.
    excludeResourceRules: [{ apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [events] }]
  mutations:
    - patchType: ApplyConfiguration
      applyConfiguration: { expression: "Object{metadata: Object.metadata{annotations: {'stamp': request.kind.kind}}}" }
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          request.operation == 'CREATE' && object.?spec.?template.?spec.?containers[?0].hasValue()
          ? [JSONPatch{op: 'add', path: '/spec/template/spec/containers/-', value: {'name': 'proxy', 'image': 'proxy:1'}}]
          : []
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: { name: stamp }
spec: { policyName: stamp }
