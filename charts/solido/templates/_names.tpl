{{/* Short enough for the longest suffix: "-qe-runner-" and a class. */}}
{{- define "solido.name" -}}
{{- if gt (len .Release.Name) 20 }}{{ fail "Give the release a name of at most 20 characters." }}{{ end -}}
{{ .Release.Name }}
{{- end }}

{{- define "solido.release" -}}
app.kubernetes.io/name: solido
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes the root and a component. */}}
{{- define "solido.selector" -}}
{{ include "solido.release" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes the root and a component. */}}
{{- define "solido.metadata" -}}
{{- $root := first . -}}
name: {{ include "solido.name" $root }}-{{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "solido.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
{{- end }}
