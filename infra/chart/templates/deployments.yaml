{{- range $role := list "reader" "applier" }}
{{- $name := printf "%s-%s" (include "mergeops.name" $) $role }}
{{- $own := get $.Values $role }}
{{- $variables := dict "MERGEOPS_GITHUB_APP_ID" $.Values.secrets.githubAppId "MERGEOPS_DATABASE_URL" $.Values.secrets.databaseUrl }}
{{- if eq $role "reader" }}
  {{- $_ := set $variables "MERGEOPS_GITHUB_WEBHOOK_SECRET" $.Values.secrets.githubWebhookSecret }}
  {{- $_ := set $variables "ANTHROPIC_API_KEY" $.Values.secrets.anthropicApiKey }}
{{- end }}
{{- with $.Values }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "mergeops.metadata" (list $ $name) | nindent 2 }}
spec:
  replicas: {{ $own.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "mergeops.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
  template:
    metadata:
      labels:
        {{- include "mergeops.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $role }}
        {{- with .podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      annotations:
        checksum/settings: {{ include "mergeops.settings" $ | sha256sum | quote }}
        {{- with .podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      automountServiceAccountToken: {{ not (empty .cluster.name) }}
      {{- /* A Service called mergeops would add variables that look like settings. */}}
      enableServiceLinks: false
      {{- /* Besides the jobs' time: the pause before stopping, the last requests, and handing work over. */}}
      terminationGracePeriodSeconds: {{ add (ceil .settings.shutdown_seconds) 15 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      {{- range $key, $value := pick . "affinity" "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
      {{- if $value }}
      {{- toYaml (dict $key $value) | nindent 6 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "mergeops.selector" $ | nindent 14 }}
              app.kubernetes.io/component: {{ $role }}
      containers:
        - name: mergeops
          {{- if .image.digest }}
          image: {{ printf "%s@%s" .image.repository .image.digest | quote }}
          {{- else }}
          image: {{ printf "%s:%s" .image.repository (.image.tag | default $.Chart.AppVersion) | quote }}
          {{- end }}
          imagePullPolicy: {{ .image.pullPolicy }}
          args: [serve, --host, 0.0.0.0, --port, "8000"]
          ports:
            - {name: http, containerPort: 8000}
          env:
            - {name: MERGEOPS_ROLE, value: {{ $role }}}
            - {name: MERGEOPS_SETTINGS_FILE, value: /etc/mergeops/settings/settings.toml}
            - {name: MERGEOPS_GITHUB_PRIVATE_KEY_FILE, value: /etc/mergeops/github/app.pem}
            {{- range $variable, $source := $variables }}
            {{- if $source.name }}
            - name: {{ $variable }}
              valueFrom:
                secretKeyRef: {name: {{ quote $source.name }}, key: {{ quote $source.key }}}
            {{- end }}
            {{- end }}
            {{- with $own.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          {{- if eq $role "reader" }}
          {{- /* Webhooks still arrive for a moment after the pod has been told to stop. */}}
          lifecycle:
            preStop:
              exec:
                command: [sleep, "5"]
          {{- end }}
          resources:
            {{- toYaml $own.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: cache, mountPath: /var/lib/mergeops}
            - {name: tmp, mountPath: /tmp}
            - {name: settings, mountPath: /etc/mergeops/settings, readOnly: true}
            - {name: github, mountPath: /etc/mergeops/github, readOnly: true}
            {{- range $list, $names := pick .secretFiles "shared" $role }}
            {{- range $index, $secret := $names }}
            - {name: {{ $list }}-{{ $index }}, mountPath: /etc/mergeops/{{ $list }}/{{ $secret }}, readOnly: true}
            {{- end }}
            {{- end }}
      volumes:
        - name: cache
          emptyDir: {sizeLimit: {{ .cacheSize }}}
        - name: tmp
          emptyDir: {sizeLimit: 2Gi}
        - name: settings
          configMap: {name: {{ include "mergeops.name" $ }}}
        - name: github
          secret:
            secretName: {{ quote .secrets.githubPrivateKey.name }}
            defaultMode: 0440
            items:
              - {key: {{ quote .secrets.githubPrivateKey.key }}, path: app.pem}
        {{- range $list, $names := pick .secretFiles "shared" $role }}
        {{- range $index, $secret := $names }}
        - name: {{ $list }}-{{ $index }}
          secret: {secretName: {{ quote $secret }}, defaultMode: 0440}
        {{- end }}
        {{- end }}
{{- end }}
{{- end }}
