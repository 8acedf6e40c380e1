{{- if eq .Values.tls.source "postern" }}
# The replicas fill this in. Making it here spares them the right to create Secrets.
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "postern.tlsSecret" . }}
  {{- include "postern.placement" . | nindent 2 }}
type: Opaque
{{- else if eq .Values.tls.source "cert-manager" }}
{{- $_ := required "tls.source cert-manager needs tls.issuerRef.name" .Values.tls.issuerRef.name }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ .Release.Name }}
  {{- include "postern.placement" . | nindent 2 }}
spec:
  secretName: {{ include "postern.tlsSecret" . }}
  dnsNames: [{{ .Release.Name }}.{{ .Release.Namespace }}.svc]
  issuerRef:
    {{- toYaml .Values.tls.issuerRef | nindent 4 }}
{{- end }}
