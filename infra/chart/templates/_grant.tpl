{{/*
A role and its binding. Takes `root`, `name`, `rules`, `to` (the reader, the applier or both) and, unless it is for the
whole cluster, `namespace`.
*/}}
{{- define "mergeops.grant" }}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- $metadata := dict "name" (printf "%s-%s" (include "mergeops.qualifiedName" .root) .name) }}
{{- $_ := set $metadata "labels" (include "mergeops.labels" .root | fromYaml) }}
{{- with .namespace }}
  {{- $_ := set $metadata "namespace" . }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  {{- toYaml $metadata | nindent 2 }}
rules:
  {{- toYaml .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ quote $metadata.name }}}
subjects:
  {{- range .to }}
  - {kind: ServiceAccount, name: {{ include "mergeops.name" $.root }}-{{ . }}, namespace: {{ quote $.root.Release.Namespace }}}
  {{- end }}
{{- end }}
