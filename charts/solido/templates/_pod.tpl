{{/* Together, these two meet the "restricted" Pod Security Standard. This one takes the user and groups. */}}
{{- define "solido.podSecurity" -}}
enableServiceLinks: false
securityContext:
  {{- $restricted := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
  {{- merge $restricted . (dict "fsGroupChangePolicy" "OnRootMismatch") | toYaml | nindent 2 }}
{{- end }}

{{- define "solido.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{/*
The spec of a pod of Solido's image. Takes root, pod (its settings), container (fields that only this kind has),
env (as text), and whether it submitsJobs and readsClasses.
*/}}
{{- define "solido.pod" -}}
{{- $values := .root.Values -}}
{{ include "solido.podSecurity" .pod.securityContext }}
automountServiceAccountToken: {{ .submitsJobs | default false }}
{{- if .submitsJobs }}
serviceAccountName: {{ include "solido.name" .root }}-jobs
{{- end }}
# The pause process then collects the programs that a worker has ended.
shareProcessNamespace: true
imagePullSecrets: {{ toJson $values.imagePullSecrets }}
{{ pick .pod "nodeSelector" "tolerations" "affinity" "runtimeClassName" "priorityClassName" | toYaml }}
terminationGracePeriodSeconds: {{ add .pod.drainSeconds 15 }}
containers:
  - name: solido
    image: {{ .pod.image | default $values.image | quote }}
    imagePullPolicy: {{ $values.imagePullPolicy }}
    {{- toYaml .container | nindent 4 }}
    {{- include "solido.containerSecurity" . | nindent 4 }}
    resources: {{ toJson .pod.resources }}
    workingDir: /data
    env:
      - { name: HOME, value: /tmp }
      - { name: NODE_COMPILE_CACHE, value: /tmp/node }
      - { name: SOLIDO_DATA, value: /data }
      - { name: SOLIDO_OFFLINE, value: {{ ternary "1" "0" $values.offline | quote }} }
      {{- if .readsClasses }}
      - { name: SOLIDO_EXECUTION, value: /etc/solido/execution.yaml }
      {{- end }}
      {{- with $values.otlpEndpoint }}
      - { name: OTEL_EXPORTER_OTLP_ENDPOINT, value: {{ quote . }} }
      {{- end }}
      {{- .env | trim | nindent 6 }}
      {{- with .pod.env }}{{ toYaml . | nindent 6 }}{{ end }}
    volumeMounts:
      - { name: data, mountPath: /data }
      - { name: tmp, mountPath: /tmp }
      - { name: shm, mountPath: /dev/shm }
      {{- if .readsClasses }}
      - { name: execution, mountPath: /etc/solido, readOnly: true }
      {{- end }}
      {{- with .pod.volumeMounts }}{{ toYaml . | nindent 6 }}{{ end }}
volumes:
  - { name: data, emptyDir: {} }
  - { name: tmp, emptyDir: {} }
  # MPI ranks talk through it, and the default is 64 MB.
  - { name: shm, emptyDir: { medium: Memory } }
  {{- if .readsClasses }}
  - { name: execution, configMap: { name: {{ include "solido.name" .root }}-execution } }
  {{- end }}
  {{- with .pod.volumes }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end }}
