# These are stored on a server that the tester starts, so they must match no request that it sends.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: widgets }
webhooks:
  - name: check.widgets.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: { service: { namespace: widgets, name: webhook, path: /validate } }
    rules: [{ apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets] }]
    matchConditions: [{ name: named, expression: "request.name != ''" }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: { name: widgets }
webhooks:
  - name: default.widgets.example.com
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    clientConfig: { url: "https://widgets.invalid/mutate" }
    rules: [{ apiGroups: [example.com], apiVersions: ["*"], operations: ["*"], resources: [widgets, widgets/status] }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: widgets }
spec:
  paramKind: { apiVersion: v1, kind: ConfigMap }
  matchConstraints:
    resourceRules: [{ apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets] }]
  variables: [{ name: size, expression: object.spec.size }]
  validations: [{ expression: variables.size < 10, message: too large, reason: Invalid }]
  auditAnnotations: [{ key: size, valueExpression: string(object.spec.size) }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: gadgets }
spec:
  policyName: gadgets
  validationActions: [Deny]
  paramRef: { name: limits, parameterNotFoundAction: Deny }
  matchResources: { namespaceSelector: { matchLabels: { team: shop } } }
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: { name: widgets }
spec:
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [{ apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets] }]
  mutations:
    - { patchType: ApplyConfiguration, applyConfiguration: { expression: "Object{spec: Object.spec{size: 1}}" } }
    - { patchType: JSONPatch, jsonPatch: { expression: "[JSONPatch{op: 'remove', path: '/spec/old'}]" } }
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: { name: gadgets }
spec: { policyName: gadgets, paramRef: { selector: {}, parameterNotFoundAction: Allow } }
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: { name: v1.metrics.example.com }
spec:
  group: metrics.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 10
  insecureSkipTLSVerify: true
  service: { namespace: metrics, name: api }
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: { name: widgets }
spec:
  priorityLevelConfiguration: { name: widgets }
  distinguisherMethod: { type: ByUser }
  rules:
    - subjects: [{ kind: ServiceAccount, serviceAccount: { namespace: widgets, name: "*" } }]
      resourceRules: [{ verbs: [list], apiGroups: [example.com], resources: [widgets], namespaces: ["*"] }]
      nonResourceRules: [{ verbs: [get], nonResourceURLs: [/healthz] }]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: { name: widgets }
spec: { type: Limited, limited: { limitResponse: { type: Queue, queuing: { queues: 16 } } } }
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: PriorityLevelConfiguration
metadata: { name: gadgets }
spec: { type: Limited, limited: { nominalConcurrencyShares: 5, limitResponse: { type: Reject } } }
