{{- define "mergeops.name" -}}
{{ ternary .Release.Name (printf "%s-mergeops" .Release.Name) (contains "mergeops" .Release.Name) | trunc 54 | trimSuffix "-" }}
{{- end }}

{{/* For objects outside the release's namespace, where two installations could meet. */}}
{{- define "mergeops.qualifiedName" -}}
{{ .Release.Namespace }}:{{ include "mergeops.name" . }}
{{- end }}

{{- define "mergeops.selector" -}}
app.kubernetes.io/name: mergeops
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "mergeops.labels" -}}
{{ include "mergeops.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* Takes the root context and the object's name. */}}
{{- define "mergeops.metadata" -}}
{{- $root := first . -}}
name: {{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "mergeops.labels" $root | nindent 2 }}
{{- end }}
