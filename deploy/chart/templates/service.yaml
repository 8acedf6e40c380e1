apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
  {{- include "postern.placement" . | nindent 2 }}
spec:
  selector:
    {{- include "postern.selector" . | nindent 4 }}
  ports:
    - {name: https, port: {{ .Values.servicePort }}, targetPort: https}
    - {name: metrics, port: {{ .Values.metricsPort }}, targetPort: metrics}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (include "postern.labels" . | fromYaml) .Values.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "postern.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
{{- end }}
