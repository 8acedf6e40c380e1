apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
metadata: {}
spec:
  user: dev
  resourceAttributes:
    verb: list
    resource: pods
    labelSelector: { requirements: [{ key: app, operator: In, values: [web] }] }
    fieldSelector: { requirements: [{ key: spec.nodeName, operator: Exists }] }
---
apiVersion: authorization.k8s.io/v1
kind: LocalSubjectAccessReview
metadata: {}
spec: { groups: [dev], resourceAttributes: { namespace: shop, verb: get, resource: pods } }
---
apiVersion: authorization.k8s.io/v1
kind: SelfSubjectAccessReview
spec: { nonResourceAttributes: { verb: get, path: /healthz } }
---
apiVersion: authorization.k8s.io/v1
kind: SelfSubjectRulesReview
metadata: {}
spec: { namespace: shop }
---
apiVersion: authentication.k8s.io/v1
kind: TokenReview
metadata: {}
spec: { token: nonsense }
