apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "<CHART>.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "<CHART>.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "<CHART>.selector" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      containers:
        - name: {{ .Chart.Name | quote }}
          image: {{ include "<CHART>.image" .Values.image | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          {{- with .Values.containerPort }}
          ports:
            - name: app
              containerPort: {{ . }}
          {{- end }}
          {{- if or .Values.env .Values.envFromSecretKeys }}
          env:
            {{- range .Values.envFromSecretKeys }}
            - name: {{ quote .name }}
              valueFrom:
                secretKeyRef:
                  name: {{ quote .secretName }}
                  key: {{ quote .key }}
            {{- end }}
            {{- /* These come second, so that they can use $(NAME) of the above. */}}
            {{- range $name, $value := .Values.env }}
            - name: {{ quote $name }}
              value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
            {{- end }}
          {{- end }}
          {{- with .Values.existingSecrets }}
          envFrom:
            {{- range . }}
            - secretRef:
                name: {{ quote . }}
            {{- end }}
          {{- end }}
          {{- range $field := list "command" "args" "resources" "readinessProbe" "livenessProbe" "securityContext" }}
          {{- with index $.Values $field }}
          {{ $field }}:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- end }}
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir: {}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "<CHART>.selector" . | nindent 14 }}
      {{- with .Values.nodeSelector }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
