{{- define "postern.selector" -}}
app.kubernetes.io/name: postern
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "postern.labels" -}}
{{ include "postern.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* All of a namespaced object's metadata but its name. */}}
{{- define "postern.placement" -}}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "postern.labels" . | nindent 2 }}
{{- end }}

{{- define "postern.tlsSecret" -}}
{{- if eq .Values.tls.source "secret" -}}
{{ required "tls.source secret needs tls.secretName" .Values.tls.secretName }}
{{- else -}}
{{ .Release.Name }}-tls
{{- end }}
{{- end }}

{{/* The user's keys of postern.yaml. The file's `resources` are paths on the user's machine. */}}
{{- define "postern.ownConfig" -}}
{{- $file := fromYaml .Values.configFile }}
{{- with $file.Error }}{{ fail (printf "configFile: %s" .) }}{{ end }}
{{- toYaml (mergeOverwrite (omit $file "resources") (deepCopy .Values.config)) }}
{{- end }}

{{/* postern.yaml: the user's keys, and what must agree with the rest of the chart. */}}
{{- define "postern.config" -}}
{{- $values := .Values }}
{{- $config := include "postern.ownConfig" . | fromYaml }}
{{- range list "registration" "reader" "clusters" }}
{{- if hasKey $config . }}{{ fail (printf "config.%s cannot be set: the chart serves the cluster it is installed in, as values.yaml describes" .) }}{{ end }}
{{- end }}
{{- $ca := eq $values.tls.source "secret" | ternary "/etc/postern/config/ca.crt" "/etc/postern/tls/ca.crt" }}
{{- $tls := dict "cert" "/etc/postern/tls/tls.crt" "key" "/etc/postern/tls/tls.key" "ca" $ca }}
{{- if eq $values.tls.source "postern" }}
{{- $tls = dict "secret" (include "postern.tlsSecret" .) "overlapSeconds" $values.tls.overlapSeconds }}
{{- end }}
{{- $server := dict "host" $values.host "port" $values.port "metricsPort" $values.metricsPort "shutdownDelaySeconds" $values.shutdownDelaySeconds "tls" $tls }}
{{- /* The replicas take the port from the live registration, so that old ones do not write the old port back. */}}
{{- $service := dict "namespace" .Release.Namespace "name" .Release.Name }}
{{- $registration := merge (dict "name" .Release.Name "service" $service "manage" true) (omit $values.registration "annotations") }}
{{- $resources := append ($config.resources | default list) "/etc/postern/policies" }}
{{- $own := dict "version" 1 "resources" $resources "reader" (dict "inCluster" true "maxBytes" (int $values.maxCacheBytes)) "server" $server "registration" $registration }}
{{- toYaml (mergeOverwrite $config $own) }}
{{- end }}
