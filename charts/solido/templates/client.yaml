{{- if .Values.client.enabled }}
{{- $id := list . "client" }}
{{- $env := printf "%s\n%s" (include "solido.natsEnv" .) (include "solido.filesEnv" .) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "solido.metadata" $id | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "solido.selector" $id | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "solido.selector" $id | nindent 8 }}
    spec:
      {{- $container := dict "command" (list "sleep" "inf") }}
      {{- include "solido.pod" (dict "root" . "pod" .Values.pods "env" $env "container" $container) | nindent 6 }}
{{- end }}
