{{- define "solido.nats" -}}
command:
  - sh
  - -ec
  - |
    # Monitoring has no authentication, so it is on only when KEDA has to read the backlog there.
    printf 'authorization { token: "%s" }\n' "${NATS_TOKEN:?}" >nats.conf
    exec nats-server --config nats.conf --jetstream --store_dir /data {{- if .monitored }} --http_port 8222{{ end }}
env:
  {{- include "solido.fromSecret" (list "NATS_TOKEN" (include "solido.secretName" .root) "NATS_TOKEN") | nindent 2 }}
readinessProbe: { tcpSocket: { port: 4222 }, periodSeconds: 2, timeoutSeconds: 5 }
{{- end }}

{{- if not .Values.nats.external }}
{{- $monitored := include "solido.componentsWith" (list . "autoscaling") }}
{{- $ports := dict "nats" 4222 }}
{{- if $monitored }}{{ $_ := set $ports "monitor" 8222 }}{{ end }}
{{- $container := include "solido.nats" (dict "root" . "monitored" $monitored) }}
{{ include "solido.server" (dict "root" . "name" "nats" "user" 10001 "ports" $ports "container" $container) }}
{{- end }}
