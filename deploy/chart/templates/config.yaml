apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-config
  {{- include "postern.placement" . | nindent 2 }}
data:
  postern.yaml: |
    {{- include "postern.config" . | nindent 4 }}
  {{- if eq .Values.tls.source "secret" }}
  ca.crt: {{ toJson .Values.tls.ca }}
  {{- end }}
  {{- range $name, $text := .Values.pluginFiles }}
  {{ $name | quote }}: {{ toJson $text }}
  {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-policies
  {{- include "postern.placement" . | nindent 2 }}
{{- with .Values.policies }}
data:
  {{- toYaml . | nindent 2 }}
{{- end }}
