apiVersion: v1
kind: Service
metadata:
  {{- include "mergeops.metadata" (list . (include "mergeops.name" .)) | nindent 2 }}
spec:
  selector:
    {{- include "mergeops.selector" . | nindent 4 }}
    app.kubernetes.io/component: reader
  ports:
    - {name: http, port: 80, targetPort: http}
