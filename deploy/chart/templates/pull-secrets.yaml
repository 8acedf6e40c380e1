{{- /* verify-images may read the one Secret that it names, and no other. */}}
{{- range $index, $plugin := (include "postern.ownConfig" . | fromYaml).plugins }}
{{- if and (kindIs "map" $plugin) (eq (toString $plugin.use) "verify-images") }}
{{- with ($plugin.options | default dict).pullSecret }}
{{- $name := printf "%s-%s-pull-secret-%d" $.Release.Namespace $.Release.Name $index }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ .namespace | quote }}
  labels:
    {{- include "postern.labels" $ | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ .name | quote }}]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ .namespace | quote }}
  labels:
    {{- include "postern.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, namespace: {{ $.Release.Namespace | quote }}, name: {{ $.Release.Name }}}
{{- end }}
{{- end }}
{{- end }}
