{{- $id := list . "migration" }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "solido.metadata" $id | nindent 2 }}
  annotations:
    # A bundled database does not exist before the install. The planner migrates too, so it does not wait for this.
    helm.sh/hook: {{ empty .Values.database.external | ternary "post-install" "pre-install" }},pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 1
  template:
    metadata:
      labels:
        {{- include "solido.selector" $id | nindent 8 }}
    spec:
      restartPolicy: Never
      {{- $pod := mergeOverwrite (deepCopy .Values.pods) .Values.services.planner }}
      {{- $container := dict "command" (list "solido" "migrate") }}
      {{- include "solido.pod" (dict "root" . "pod" $pod "env" (include "solido.databaseEnv" .) "container" $container) | nindent 6 }}
