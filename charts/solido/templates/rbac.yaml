{{- if include "solido.componentsWith" (list . "submitsJobs") }}
{{- $id := list . "jobs" }}
{{- $name := printf "%s-jobs" (include "solido.name" .) }}
{{- $subjects := list (dict "kind" "ServiceAccount" "name" $name "namespace" .Release.Namespace) | toJson }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "solido.metadata" $id | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "solido.metadata" $id | nindent 2 }}
rules:
  - { apiGroups: [batch], resources: [jobs], verbs: [create, get, list, watch, delete] }
  - { apiGroups: [""], resources: [pods], verbs: [list, watch] }
  - { apiGroups: [""], resources: [pods/log], verbs: [get] }
  - { apiGroups: [""], resources: [events], verbs: [list] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "solido.metadata" $id | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }} }
subjects: {{ $subjects }}
{{- if .Values.rbac.listNodes }}
{{- $clusterWide := printf "solido:%s:%s" .Release.Namespace .Release.Name | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterWide }}
  labels:
    {{- include "solido.selector" $id | nindent 4 }}
rules:
  - { apiGroups: [""], resources: [nodes], verbs: [list] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $clusterWide }}
  labels:
    {{- include "solido.selector" $id | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $clusterWide }} }
subjects: {{ $subjects }}
{{- end }}
{{- end }}
