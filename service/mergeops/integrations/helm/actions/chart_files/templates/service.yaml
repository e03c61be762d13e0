{{- if .Values.service.enabled }}
{{- if not .Values.containerPort }}{{ fail "service.enabled needs a containerPort" }}{{ end }}
apiVersion: v1
kind: Service
metadata:
  {{- include "<CHART>.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "<CHART>.selector" . | nindent 4 }}
  ports:
    - name: app
      port: {{ .Values.service.port }}
      targetPort: app
{{- end }}
