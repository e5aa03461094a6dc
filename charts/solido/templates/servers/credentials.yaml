{{- $allExternal := and .Values.nats.external .Values.database.external .Values.files.external }}
{{- if not (or $allExternal .Values.bundled.existingSecret) }}
{{- $earlier := (lookup "v1" "Secret" .Release.Namespace (include "solido.secretName" .)).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "solido.metadata" (list . "credentials") | nindent 2 }}
  annotations:
    # The database's volume outlives the release, and opens only with this password.
    helm.sh/resource-policy: keep
data:
  {{- range list "NATS_TOKEN" "DATABASE_PASSWORD" "AWS_ACCESS_KEY_ID" "AWS_SECRET_ACCESS_KEY" }}
  {{ . }}: {{ get $earlier . | default (randAlpha 40 | b64enc) | quote }}
  {{- end }}
{{- end }}
