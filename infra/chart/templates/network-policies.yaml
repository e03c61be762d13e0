{{- with .Values.networkPolicy }}
{{- if .enabled }}
{{- range $role := list "reader" "applier" }}
{{- $policy := $.Values.networkPolicy }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "mergeops.metadata" (list $ (printf "%s-%s" (include "mergeops.name" $) $role)) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "mergeops.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
  policyTypes: [Ingress, Egress]
  ingress:
    {{- if eq $role "reader" }}
    - ports: [{port: 8000}]
      {{- with $policy.webhooksFrom }}
      from:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
    {{- with $policy.metricsFrom }}
    - ports: [{port: 8000}]
      from:
        {{- toYaml . | nindent 8 }}
    {{- end }}
  egress:
    {{- concat $policy.egress (get $.Values $role).extraEgress | toYaml | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
