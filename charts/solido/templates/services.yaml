{{- define "solido.serviceEnv" -}}
- { name: SOLIDO_MONITOR, value: "0.0.0.0:9464" }
- { name: SOLIDO_LOG, value: {{ .root.Values.logLevel }} }
- { name: SOLIDO_DRAIN_SECONDS, value: {{ int .pod.drainSeconds | quote }} }
{{- with .class }}
- { name: SOLIDO_CLASSES, value: {{ quote . }} }
{{- end }}
{{ include "solido.natsEnv" .root }}
{{ include "solido.filesEnv" .root }}
{{- if eq .service "planner" }}
{{ include "solido.databaseEnv" .root }}
{{- end }}
{{- end }}

{{- define "solido.serviceContainer" -}}
command: [solido, serve, {{ .service }}, --cores, {{ int .pod.cores | quote }}]
ports: [{ name: monitor, containerPort: 9464 }]
startupProbe:
  httpGet: { path: /healthz, port: monitor }
  periodSeconds: 2
  timeoutSeconds: 5
  failureThreshold: 150
# Lenient, since pw.x may hold every core, and a restart throws its work away.
livenessProbe:
  httpGet: { path: /healthz, port: monitor }
  periodSeconds: 20
  timeoutSeconds: 10
  failureThreshold: 6
readinessProbe:
  httpGet: { path: /readyz, port: monitor }
  periodSeconds: 5
  timeoutSeconds: 5
{{- end }}

{{- range $component, $one := include "solido.deployments" . | fromYaml }}
{{- $id := list $ $component }}
{{- $_ := set $one "root" $ }}
{{- $_ := set $one "readsClasses" (has $one.service (list "planner" "qe-runner" "mlip")) }}
{{- $_ := set $one "env" (include "solido.serviceEnv" $one) }}
{{- $_ := set $one "container" (include "solido.serviceContainer" $one | fromYaml) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "solido.metadata" $id | nindent 2 }}
spec:
  {{- if not $one.pod.autoscaling }}
  replicas: {{ int $one.pod.replicas }}
  {{- end }}
  {{- if $one.class }}
  # A new worker may need the very cores or GPU that the old one holds. Meanwhile, tasks wait in their queue.
  strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } }
  {{- end }}
  selector:
    matchLabels:
      {{- include "solido.selector" $id | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "solido.selector" $id | nindent 8 }}
        solido.dev/service: {{ $one.service }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
        {{- if $one.readsClasses }}
        checksum/execution: {{ include (print $.Template.BasePath "/execution.yaml") $ | sha256sum }}
        {{- end }}
        {{- with $one.pod.annotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      {{- include "solido.pod" $one | nindent 6 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "solido.metadata" $id | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "solido.selector" $id | nindent 6 }}
{{- end }}
