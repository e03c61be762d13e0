{{- if .Values.ingress.enabled }}
{{- if not .Values.service.enabled }}{{ fail "ingress.enabled needs service.enabled" }}{{ end }}
{{- $host := required "ingress.enabled needs an ingress.host" .Values.ingress.host }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "<CHART>.metadata" . | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecretName }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: {{ quote .Values.ingress.path }}
            pathType: Prefix
            backend:
              service:
                name: {{ quote .Release.Name }}
                port:
                  name: app
{{- end }}
