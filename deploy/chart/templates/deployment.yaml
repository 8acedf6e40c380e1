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
      {{- include "postern.podBasics" . | nindent 6 }}
      # The API server waits at most 30 s for an answer.
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 35 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- range $key, $value := pick .Values "priorityClassName" "affinity" }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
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
      containers:
        - name: postern
          args: [serve, --config, /etc/postern/config/postern.yaml]
          {{- include "postern.containerBasics" . | nindent 10 }}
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
          volumeMounts:
            {{- include "postern.mounts" . | nindent 12 }}
            {{- if $mountsTls }}
            - {name: tls, mountPath: /etc/postern/tls, readOnly: true}
            {{- end }}
      volumes:
        {{- include "postern.volumes" . | nindent 8 }}
        {{- if $mountsTls }}
        - {name: tls, secret: {secretName: {{ include "postern.tlsSecret" . | quote }}}}
        {{- end }}
