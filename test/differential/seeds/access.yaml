apiVersion: v1
kind: Namespace
metadata: { name: store, labels: { team: shop } }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: web }
secrets: [{ name: token }]
imagePullSecrets: [{ name: registry }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: reader }
rules: [{ apiGroups: [""], resources: [pods], verbs: [get, list] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: "example:monitor" }
aggregationRule: { clusterRoleSelectors: [{ matchLabels: { example.com/monitor: "true" } }] }
rules: [{ nonResourceURLs: [/metrics], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: readers }
roleRef: { kind: Role, name: reader }
subjects: [{ kind: ServiceAccount, name: web }, { kind: User, name: auditor }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: monitors }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "example:monitor" }
subjects: [{ kind: ServiceAccount, name: web, namespace: shop }, { kind: Group, name: monitors }]
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: { name: web }
spec:
  signerName: example.com/clients
  usages: [client auth]
  expirationSeconds: 3600
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQXd3RGQyVmlNQ293QlFZREsyVndBeUVBT1VaMm9mSzU4Q2hNbGZ3MwpHcTlWa3UzbVM2VmV4MXhQV1RwS1NoYzRNUU9nQURBRkJnTXJaWEFEUVFCa0ZzTkJmZFR3VERBaGNGeTNQeXl1CkZkaGoxZWdFTENzaXN4anhSbjk0QVk4Wll3Sms2QUdwLzdzWXdPWFdmL3cvTkkwLy9BSHd2VjdXbEk2MVVFNEgKLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
