{{/* A Deployment's selector cannot be changed, so never add to these. */}}
{{- define "<CHART>.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name | quote }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "<CHART>.metadata" -}}
name: {{ .Release.Name | quote }}
labels:
  {{- include "<CHART>.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "<CHART>.image" -}}
{{ .repository }}{{ with .tag }}:{{ . }}{{ end }}{{ with .digest }}@{{ . }}{{ end }}
{{- end }}
