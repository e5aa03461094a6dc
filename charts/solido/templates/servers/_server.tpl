{{/*
A bundled server: its Service and StatefulSet, with a volume at /data. Takes root, name, user, ports (by name),
container (fields that only it has, as text) and optionally sidecar (the same).
*/}}
{{- define "solido.server" -}}
{{- $values := .root.Values }}
{{- $own := get $values .name }}
{{- $id := list .root .name -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "solido.metadata" $id | nindent 2 }}
spec:
  selector:
    {{- include "solido.selector" $id | nindent 4 }}
  ports:
    {{- range $name, $port := .ports }}
    - { name: {{ $name }}, port: {{ $port }} }
    {{- end }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "solido.metadata" $id | nindent 2 }}
spec:
  serviceName: {{ include "solido.name" .root }}-{{ .name }}
  selector:
    matchLabels:
      {{- include "solido.selector" $id | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "solido.selector" $id | nindent 8 }}
    spec:
      {{- include "solido.podSecurity" (dict "runAsUser" .user "runAsGroup" .user "fsGroup" .user) | nindent 6 }}
      automountServiceAccountToken: false
      shareProcessNamespace: true
      imagePullSecrets: {{ toJson $values.imagePullSecrets }}
      {{- pick $values.bundled "nodeSelector" "tolerations" | toYaml | nindent 6 }}
      containers:
        - name: {{ .name }}
          image: {{ quote $own.image }}
          imagePullPolicy: {{ $values.imagePullPolicy }}
          {{- .container | nindent 10 }}
          {{- include "solido.containerSecurity" . | nindent 10 }}
          resources: {{ toJson $own.resources }}
          workingDir: /tmp
          volumeMounts: [{ name: data, mountPath: /data }, { name: tmp, mountPath: /tmp }]
        {{- with .sidecar }}
        - imagePullPolicy: {{ $values.imagePullPolicy }}
          {{- . | nindent 10 }}
          {{- include "solido.containerSecurity" . | nindent 10 }}
        {{- end }}
      volumes: [{ name: tmp, emptyDir: {} }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: {{ quote $own.storage }} } }
        {{- with $values.bundled.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
{{- end }}
