{{/* What the replicas and the audit have in common. */}}

{{- define "postern.podBasics" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- range $key, $value := pick .Values "nodeSelector" "tolerations" }}
{{- if $value }}
{{ dict $key $value | toYaml }}
{{- end }}
{{- end }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "postern.containerBasics" -}}
{{- $tag := .Values.image.tag | default .Chart.AppVersion -}}
image: {{ print .Values.image.repository (hasPrefix "sha256:" $tag | ternary "@" ":") $tag | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
env:
  - {name: NODE_OPTIONS, value: {{ .Values.nodeOptions | quote }}}
  {{- with .Values.env }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
resources:
  {{- toYaml .Values.resources | nindent 2 }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{- define "postern.mounts" -}}
- {name: config, mountPath: /etc/postern/config, readOnly: true}
- {name: policies, mountPath: /etc/postern/policies/{{ .Release.Name }}-policies, readOnly: true}
{{- range $index, $name := .Values.policyConfigMaps }}
- {name: policies-{{ $index }}, mountPath: /etc/postern/policies/{{ $name }}, readOnly: true}
{{- end }}
{{- with .Values.volumeMounts }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "postern.volumes" -}}
- {name: config, configMap: {name: {{ .Release.Name }}-config}}
- {name: policies, configMap: {name: {{ .Release.Name }}-policies}}
{{- range $index, $name := .Values.policyConfigMaps }}
- {name: policies-{{ $index }}, configMap: {name: {{ $name | quote }}}}
{{- end }}
{{- with .Values.volumes }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* What the policies and plugins look up, as a list of apiGroup and resources. */}}
{{- define "postern.reads" -}}
{{- $builtIn := .Files.Get "plugin-reads.yaml" | fromYaml }}
{{- $reads := prepend .Values.rbac.reads (dict "apiGroup" "" "resources" (list "namespaces")) }}
{{- range (include "postern.ownConfig" . | fromYaml).plugins }}
{{- $name := . }}
{{- if kindIs "map" . }}{{ $name = .use }}{{ end }}
{{- $reads = concat $reads (get $builtIn $name | default list) }}
{{- end }}
{{- toYaml (uniq $reads) }}
{{- end }}
