{{- if .Values.audit.enabled }}
{{- $name := printf "%s-audit" (.Release.Name | trunc 46 | trimSuffix "-") }}
{{- $isOpen := eq .Values.audit.reports "openreports" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  {{- include "postern.placement" . | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "postern.labels" . | nindent 4 }}
rules:
  - apiGroups: [{{ ternary "openreports.io" "wgpolicyk8s.io" $isOpen }}]
    resources: [{{ ternary "reports, clusterreports" "policyreports, clusterpolicyreports" $isOpen }}]
    resourceNames: [postern]
    verbs: [create, patch, list, delete]
  # What the in-tree plugins look up for a workload's Pods.
  - {apiGroups: [""], resources: [limitranges], verbs: [get, list]}
  - {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: [get, list]}
  - {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: [get, list]}
  {{- range concat (include "postern.reads" . | fromYamlArray) .Values.audit.reads | uniq }}
  - apiGroups: [{{ .apiGroup | quote }}]
    resources: {{ toJson .resources }}
    verbs: [get, list]
  {{- end }}
  {{- if .Values.rbac.authorizer }}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "postern.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, namespace: {{ .Release.Namespace | quote }}, name: {{ $name }}}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ $name }}
  {{- include "postern.placement" . | nindent 2 }}
spec:
  schedule: {{ .Values.audit.schedule | quote }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      activeDeadlineSeconds: 3000
      template:
        metadata:
          # Not the replicas' labels, or the Service would send it calls.
          labels:
            app.kubernetes.io/name: postern-audit
            app.kubernetes.io/instance: {{ .Release.Name | quote }}
        spec:
          serviceAccountName: {{ $name }}
          restartPolicy: Never
          {{- include "postern.podBasics" . | nindent 10 }}
          containers:
            - name: audit
              args: [audit, --config, /etc/postern/config/postern.yaml, --output, {{ .Values.audit.reports }}, --store]
              {{- include "postern.containerBasics" . | nindent 14 }}
              volumeMounts:
                {{- include "postern.mounts" . | nindent 16 }}
          volumes:
            {{- include "postern.volumes" . | nindent 12 }}
{{- end }}
