{{- $execution := deepCopy .Values.execution }}
{{- range $class := $execution.classes }}
  {{- if eq $class.executor "kubernetes" }}
    {{- $staging := merge ($class.staging | default dict) (dict "image" $.Values.image) }}
    {{- $_ := set $staging "env" (concat (include "solido.filesCredentials" $ | fromYamlArray) ($staging.env | default list)) }}
    {{- $_ := set $class "staging" $staging }}
    {{- $_ := set $class "labels" (merge (include "solido.release" $ | fromYaml) ($class.labels | default dict)) }}
    {{- $_ := merge $class (pick $.Values "image" "imagePullPolicy" "imagePullSecrets") }}
    {{- $_ := merge $class (dict "podSecurityContext" (deepCopy $.Values.pods.securityContext)) }}
  {{- end }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "solido.metadata" (list . "execution") | nindent 2 }}
data:
  execution.yaml: |
    {{- toYaml $execution | nindent 4 }}
