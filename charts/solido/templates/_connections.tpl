{{/* The variables by which a container reaches each server. Credentials come from Secrets alone. */}}

{{- define "solido.secretName" -}}
{{ .Values.bundled.existingSecret | default (printf "%s-credentials" (include "solido.name" .)) }}
{{- end }}

{{/* Takes the variable, the Secret and the key. */}}
{{- define "solido.fromSecret" -}}
- name: {{ index . 0 }}
  valueFrom: { secretKeyRef: { name: {{ index . 1 | quote }}, key: {{ index . 2 }} } }
{{- end }}

{{- define "solido.natsEnv" -}}
{{- with .Values.nats.external.secret -}}
{{ include "solido.fromSecret" (list "SOLIDO_NATS_URL" . "url") }}
{{- else -}}
{{ include "solido.fromSecret" (list "NATS_TOKEN" (include "solido.secretName" .) "NATS_TOKEN") }}
- { name: SOLIDO_NATS_URL, value: "nats://$(NATS_TOKEN)@{{ include "solido.name" . }}-nats:4222" }
{{- end }}
{{- end }}

{{- define "solido.databaseEnv" -}}
{{- with .Values.database.external.secret -}}
{{ include "solido.fromSecret" (list "SOLIDO_DATABASE_URL" . "url") }}
{{- else -}}
{{ include "solido.fromSecret" (list "DATABASE_PASSWORD" (include "solido.secretName" .) "DATABASE_PASSWORD") }}
- name: SOLIDO_DATABASE_URL
  value: "postgres://solido:$(DATABASE_PASSWORD)@{{ include "solido.name" . }}-database:5432/postgres"
{{- end }}
{{- end }}

{{- define "solido.filesCredentials" -}}
{{- $secret := .Values.files.external.secret | default (include "solido.secretName" .) -}}
{{ include "solido.fromSecret" (list "AWS_ACCESS_KEY_ID" $secret "AWS_ACCESS_KEY_ID") }}
{{ include "solido.fromSecret" (list "AWS_SECRET_ACCESS_KEY" $secret "AWS_SECRET_ACCESS_KEY") }}
{{- end }}

{{- define "solido.filesEnv" -}}
{{- $bundled := printf "s3://solido?endpoint=http://%s-files:8333&create=true" (include "solido.name" .) -}}
- { name: SOLIDO_FILES_URL, value: {{ .Values.files.external.url | default $bundled | quote }} }
{{ include "solido.filesCredentials" . }}
{{- end }}
