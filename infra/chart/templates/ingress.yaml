{{- with .Values.ingress }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "mergeops.metadata" (list $ (include "mergeops.name" $)) | nindent 2 }}
  {{- with .annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ required "ingress.host is needed." .host | quote }}]
      {{- with .tlsSecretName }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          {{- range list "github" "alertmanager" }}
          - path: /webhooks/{{ . }}
            pathType: Exact
            backend:
              service: {name: {{ include "mergeops.name" $ }}, port: {name: http}}
          {{- end }}
{{- end }}
{{- end }}
