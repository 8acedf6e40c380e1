apiVersion: v1
kind: Namespace
metadata: { name: sites }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: operator, namespace: sites }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: site-operator }
rules:
  - { apiGroups: [example.com], resources: [sites], verbs: [get, list, watch, patch] }
  - { apiGroups: [example.com], resources: [sites/status], verbs: [patch] }
  - { apiGroups: [""], resources: [configmaps], verbs: [list, watch, create, patch] }
  - { apiGroups: [apps], resources: [deployments], verbs: [list, watch, create, patch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: site-operator }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: site-operator }
subjects:
  - { kind: ServiceAccount, name: operator, namespace: sites }
