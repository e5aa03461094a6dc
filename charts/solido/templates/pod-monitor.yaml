{{- if .Values.metrics.podMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- $metadata := include "solido.metadata" (list . "services") | fromYaml }}
  {{- merge $metadata (dict "labels" .Values.metrics.podMonitorLabels) | toYaml | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "solido.release" . | nindent 6 }}
    matchExpressions: [{ key: solido.dev/service, operator: Exists }]
  podMetricsEndpoints: [{ port: monitor, path: /metrics }]
{{- end }}
