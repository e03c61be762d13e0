apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "mergeops.metadata" (list . (include "mergeops.name" .)) | nindent 2 }}
data:
  settings.toml: |
    {{- include "mergeops.settings" . | trim | nindent 4 }}
