{{/*
Every Deployment that serves, by component, as YAML: one for each light service, and one for each kind of work that
each resource class takes. Each has its service and pod settings, and a worker also its class and whether it submitsJobs.
*/}}
{{- define "solido.deployments" -}}
{{- $all := dict }}
{{- range $service, $own := .Values.services }}
  {{- $_ := set $all $service (dict "service" $service "pod" (mergeOverwrite (deepCopy $.Values.pods) $own)) }}
{{- end }}
{{- $served := list }}
{{- range $work, $service := dict "pw" "qe-runner" "mlip" "mlip" }}
  {{- $executors := dict }}
  {{- range $name, $class := $.Values.execution.classes }}
    {{- $takes := $class.takes | default "pw" }}
    {{- if has $work (kindIs "string" $takes | ternary (list $takes) $takes) }}
      {{- $_ := set $executors $name $class.executor }}
    {{- end }}
  {{- end }}
  {{- $alwaysOn := false }}
  {{- /* As in lib/execution/classes.ts, work that no class takes goes to a local class named cpu. */}}
  {{- range $name, $executor := $executors | default (dict "cpu" "local") }}
    {{- $own := get $.Values.workers $name | default dict }}
    {{- $pod := deepCopy $.Values.pods }}
    {{- if eq $executor "local" }}
      {{- $cores := dict "resources" (dict "requests" (dict "cpu" ($own.cores | default $.Values.localWorkers.cores))) }}
      {{- $pod = mergeOverwrite $pod $cores (deepCopy $.Values.localWorkers) }}
    {{- end }}
    {{- $pod = mergeOverwrite $pod (deepCopy $own) }}
    {{- $alwaysOn = or $alwaysOn (gt (int (dig "autoscaling" "minReplicas" $pod.replicas $pod)) 0) }}
    {{- $worker := dict "service" $service "class" $name "pod" $pod "submitsJobs" (eq $executor "kubernetes") }}
    {{- $_ := set $all (printf "%s-%s" $service $name) $worker }}
    {{- $served = append $served $name }}
  {{- end }}
  {{- if not $alwaysOn }}
    {{- fail (printf "Every class that takes %s has no replicas or can scale to zero, but planning a study needs one %s worker. Give one class replicas: 1 or minReplicas: 1, or add a small class without autoscaling." $work $service) }}
  {{- end }}
{{- end }}
{{- range $name, $_ := .Values.workers }}
  {{- if not (has $name $served) }}
    {{- fail (printf "workers.%s belongs to no resource class. The classes are: %s." $name ($served | uniq | sortAlpha | join ", ")) }}
  {{- end }}
{{- end }}
{{- toYaml $all }}
{{- end }}

{{/* Takes the root and a field. The components, as a JSON list, of the Deployments that have it or whose pods do. */}}
{{- define "solido.componentsWith" -}}
{{- $field := last . }}
{{- $found := list }}
{{- range $component, $one := include "solido.deployments" (first .) | fromYaml }}
  {{- if or (get $one $field) (get $one.pod $field) }}{{ $found = append $found $component }}{{ end }}
{{- end }}
{{- if $found }}{{ toJson $found }}{{ end }}
{{- end }}
