{{- range $role := list "reader" "applier" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "mergeops.metadata" (list $ (printf "%s-%s" (include "mergeops.name" $) $role)) | nindent 2 }}
  {{- with (get $.Values $role).serviceAccountAnnotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
