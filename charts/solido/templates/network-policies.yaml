{{/* Takes the root and a JSON list of components. */}}
{{- define "solido.pods" -}}
podSelector:
  matchLabels:
    {{- include "solido.release" (first .) | nindent 4 }}
  matchExpressions: [{ key: app.kubernetes.io/component, operator: In, values: {{ last . }} }]
{{- end }}

{{/* Takes the root, a name, the pods that it is about, and its rules by direction. */}}
{{- define "solido.policy" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "solido.metadata" (slice . 0 2) | nindent 2 }}
spec:
  {{- include "solido.pods" (list (first .) (index . 2)) | nindent 2 }}
  policyTypes: [{{ range keys (last .) | sortAlpha }}{{ title . }}, {{ end }}]
  {{- toYaml (last .) | nindent 2 }}
{{- end }}

{{- if .Values.networkPolicy.enabled }}
{{- $values := .Values }}
{{- if and (or $values.nats.external $values.database.external $values.files.external $values.otlpEndpoint (not $values.offline)) (not $values.networkPolicy.egress) }}
  {{- fail "The NetworkPolicies would keep pods from external servers, the collector and the internet. Add rules for those in use to networkPolicy.egress, or set networkPolicy.enabled to false." }}
{{- end }}
{{- $services := include "solido.deployments" . | fromYaml | keys | sortAlpha }}
{{- $port := dict "nats" 4222 "database" 5432 "files" 8333 }}
{{- $users := dict "nats" (append $services "client") "database" (list "planner" "migration") "files" (concat $services (list "client" "job")) }}

{{- /* Policies add up. This one shuts every pod in, and each of the others opens one way. */}}
{{- $ours := concat $services (list "client" "job" "migration") }}
{{- include "solido.policy" (list . "closed" (concat $ours (keys $port | sortAlpha) | toJson) (dict "ingress" list "egress" list)) }}

{{- $dns := dict "ports" (list (dict "port" 53 "protocol" "UDP") (dict "port" 53 "protocol" "TCP")) }}
{{- include "solido.policy" (list . "outside" (toJson $ours) (dict "egress" (prepend $values.networkPolicy.egress $dns))) }}

{{- range $server, $number := $port }}
  {{- if not (get $values $server).external }}
    {{- $ports := list (dict "port" $number) }}
    {{- $itself := list $server | toJson }}
    {{- $clients := get $users $server | toJson }}
    {{- $from := include "solido.pods" (list $ $clients) | fromYaml | list }}
    {{- $to := include "solido.pods" (list $ $itself) | fromYaml | list }}
    {{- include "solido.policy" (list $ $server $itself (dict "ingress" (list (dict "from" $from "ports" $ports)))) }}
    {{- include "solido.policy" (list $ (print "to-" $server) $clients (dict "egress" (list (dict "to" $to "ports" $ports)))) }}
  {{- end }}
{{- end }}

{{- with include "solido.componentsWith" (list . "submitsJobs") }}
  {{- include "solido.policy" (list $ "to-api" . (dict "egress" (list $values.networkPolicy.apiServer))) }}
{{- end }}

{{- with $values.metrics.from }}
  {{- $rule := dict "from" . "ports" (list (dict "port" 9464)) }}
  {{- include "solido.policy" (list $ "metrics" (toJson $services) (dict "ingress" (list $rule))) }}
{{- end }}

{{- if and (include "solido.componentsWith" (list . "autoscaling")) (not $values.nats.external) }}
  {{- $keda := dict "namespaceSelector" (dict "matchLabels" (dict "kubernetes.io/metadata.name" $values.keda.namespace)) }}
  {{- $rule := dict "from" (list $keda) "ports" (list (dict "port" 8222)) }}
  {{- include "solido.policy" (list . "backlog" "[nats]" (dict "ingress" (list $rule))) }}
{{- end }}
{{- end }}
