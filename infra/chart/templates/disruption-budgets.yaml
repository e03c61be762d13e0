{{- range $role := list "reader" "applier" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "mergeops.metadata" (list $ (printf "%s-%s" (include "mergeops.name" $) $role)) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "mergeops.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
{{- end }}
