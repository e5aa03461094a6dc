{{- $nats := .Values.nats.external }}
{{- $endpoint := printf "%s-nats.%s.svc:8222" (include "solido.name" .) .Release.Namespace }}
{{- range $component, $one := include "solido.deployments" . | fromYaml }}
{{- with $one.pod.autoscaling }}
{{- if $nats }}
  {{- $endpoint = required "Autoscaling reads the backlog from NATS. Set nats.external.monitoringEndpoint to its HOST:PORT." $nats.monitoringEndpoint }}
{{- end }}
{{- if gt (int .minReplicas) (int .maxReplicas) }}
  {{- fail (printf "workers.%s.autoscaling has minReplicas above maxReplicas." $one.class) }}
{{- end }}
{{- $tasksEach := $one.pod.cores }}
{{- if $one.submitsJobs }}{{ $tasksEach = dig $one.class "concurrency" 50 $.Values.execution.classes }}{{ end }}
{{- if eq $one.service "mlip" }}
  {{- /* It holds many tasks to make batches of, as TASKS_HELD in services/mlip/service.ts says. */}}
  {{- $hasGpu := dig "resources" "limits" "nvidia.com/gpu" 0 $one.pod }}
  {{- $tasksEach = $one.submitsJobs | ternary (mul 64 $tasksEach) (empty $hasGpu | ternary (mul 8 $tasksEach) 128) }}
{{- end }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "solido.metadata" (list $ $component) | nindent 2 }}
spec:
  scaleTargetRef: { name: {{ include "solido.name" $ }}-{{ $component }} }
  minReplicaCount: {{ int .minReplicas }}
  maxReplicaCount: {{ int .maxReplicas }}
  pollingInterval: {{ int $.Values.keda.pollingSeconds }}
  cooldownPeriod: {{ int $.Values.keda.cooldownSeconds }}
  # The first worker makes the consumer that KEDA reads. These two keep it from being scaled away before it has.
  initialCooldownPeriod: 1800
  fallback: { failureThreshold: 3, replicas: {{ max 1 (int .minReplicas) }} }
  advanced:
    horizontalPodAutoscalerConfig:
      name: {{ include "solido.name" $ }}-{{ $component }}
      behavior:
        {{- if or .shrinkWhileBusy (gt (int .minReplicas) 0) }}
        scaleDown: { stabilizationWindowSeconds: {{ min 3600 (int $.Values.keda.cooldownSeconds) }} }
        {{- else }}
        # Kubernetes cannot tell a busy worker from an idle one. KEDA itself removes them all once the queue is empty.
        scaleDown: { selectPolicy: Disabled }
        {{- end }}
  triggers:
    # It reads num_pending + num_ack_pending, so a running task counts as backlog.
    - type: nats-jetstream
      metricType: AverageValue
      metadata:
        natsServerMonitoringEndpoint: {{ quote $endpoint }}
        useHttps: {{ $nats.monitoringHttps | default false | quote }}
        account: {{ $nats.account | default "$G" | quote }}
        stream: SOLIDO_TASKS
        consumer: {{ $one.service }}_run_{{ $one.class }}
        lagThreshold: {{ .tasksPerWorker | default $tasksEach | int | quote }}
        activationLagThreshold: "0"
{{- end }}
{{- end }}
