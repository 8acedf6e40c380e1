{{- $tag := .Values.image.tag | default .Chart.AppVersion }}
{{- $mountsTls := ne .Values.tls.source "postern" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  {{- include "postern.placement" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  # Lets a new replica reach the Service before an old one leaves it.
  minReadySeconds: 5
  strategy:
    rollingUpdate:
      {{- if and .Values.hostNetwork (gt (int .Values.replicas) 1) }}
      # A node has room for one replica, and there may be no spare node.
      maxSurge: 0
      maxUnavailable: 1
      {{- else }}
      maxSurge: 1
      maxUnavailable: 0
      {{- end }}
  selector:
    matchLabels:
      {{- include "postern.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "postern.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        checksum/config: {{ print (include "postern.config" .) (toJson .Values.pluginFiles) | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ .Release.Name }}
      enableServiceLinks: false
      # The API server waits at most 30 s for an answer.
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 35 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- range $key, $value := pick .Values "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . | quote }}
        {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "postern.selector" $ | nindent 14 }}
        {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: postern
          image: {{ print .Values.image.repository (hasPrefix "sha256:" $tag | ternary "@" ":") $tag | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve, --config, /etc/postern/config/postern.yaml]
          env:
            - {name: NODE_OPTIONS, value: {{ .Values.nodeOptions | quote }}}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: https, containerPort: {{ .Values.port }}}
            - {name: metrics, containerPort: {{ .Values.metricsPort }}}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 1
            failureThreshold: 120
          # A busy replica is better than none, so these two are slow to give up.
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: config, mountPath: /etc/postern/config, readOnly: true}
            - {name: policies, mountPath: /etc/postern/policies/{{ .Release.Name }}-policies, readOnly: true}
            {{- range $index, $name := .Values.policyConfigMaps }}
            - {name: policies-{{ $index }}, mountPath: /etc/postern/policies/{{ $name }}, readOnly: true}
            {{- end }}
            {{- if $mountsTls }}
            - {name: tls, mountPath: /etc/postern/tls, readOnly: true}
            {{- end }}
            {{- with .Values.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ .Release.Name }}-config}}
        - {name: policies, configMap: {name: {{ .Release.Name }}-policies}}
        {{- range $index, $name := .Values.policyConfigMaps }}
        - {name: policies-{{ $index }}, configMap: {name: {{ $name | quote }}}}
        {{- end }}
        {{- if $mountsTls }}
        - {name: tls, secret: {secretName: {{ include "postern.tlsSecret" . | quote }}}}
        {{- end }}
        {{- with .Values.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
