{{- $annotations := deepCopy .Values.registration.annotations }}
{{- if eq .Values.tls.source "cert-manager" }}
{{- $_ := set $annotations "cert-manager.io/inject-ca-from" (printf "%s/%s" .Release.Namespace .Release.Name) }}
{{- end }}
{{- $hasSecretPath := include "postern.ownConfig" . | fromYaml | dig "callers" "secretPaths" list }}
{{- range $route, $kind := dict "mutate" "MutatingWebhookConfiguration" "validate" "ValidatingWebhookConfiguration" }}
---
# Without rules this is never called. The replicas add them once they can answer.
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $.Release.Name }}
  labels:
    {{- include "postern.labels" $ | nindent 4 }}
  {{- with $annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
webhooks:
  - name: {{ $route }}.postern.internal
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service:
        namespace: {{ $.Release.Namespace | quote }}
        name: {{ $.Release.Name }}
        port: {{ $.Values.servicePort }}
        {{- /* Only the replicas know a secret path, and an upgrade must not take it away. */}}
        {{- if not $hasSecretPath }}
        path: /{{ $route }}
        {{- end }}
      {{- if eq $.Values.tls.source "secret" }}
      caBundle: {{ required "tls.source secret needs tls.ca" $.Values.tls.ca | b64enc }}
      {{- end }}
{{- end }}
