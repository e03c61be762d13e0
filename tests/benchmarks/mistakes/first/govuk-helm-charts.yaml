source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
plants:
- app: account-api
  rule: reference/unresolved
  mistake: DATABASE_URL reads the key database_url, but the ExternalSecret's template only makes DATABASE_URL, so pods fail to start.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 99
    remove: 1
    add: '              key: database_url

      '
- app: govuk-chat
  rule: reference/unresolved
  mistake: The worker autoscaler targets govuk-chat-workers, a Deployment that does not exist, so the workers never scale.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 1722
    remove: 1
    add: '              name: govuk-chat-workers

      '
- app: content-data-api
  rule: invalid/value
  mistake: The ETL schedule has minute and hour swapped, giving hour 45, so the CronJob is rejected.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 713
    remove: 1
    add: '          schedule: "9 45 * * *"

      '
- app: bouncer
  rule: effect/unread-value
  mistake: replicaCount is put beside helmValues, not inside it, so nothing reads it.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 281
    remove: 0
    add: '    replicaCount: 6

      '
- app: content-store
  rule: invalid/value
  mistake: A new cron task's name has underscores, so its CronJob name is invalid.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 802
    remove: 0
    add: "        - name: report_delays_pm\n          task: \"publishing_delay_report:report_delays\"\n          schedule: \"15 14 * * *\"\n"
- app: bouncer
  rule: reference/unresolved
  mistake: The bouncer-postgres ExternalSecret is deleted while bouncer still reads DATABASE_URL from its Secret, so new pods fail.
  edits:
  - path: charts/external-secrets/templates/bouncer/postgres.yaml
    delete: true
- app: authenticating-proxy
  rule: invalid/value
  mistake: appImagePullPolicy is set to lower-case always, which is not a valid pull policy, so the Deployment is rejected.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 229
    remove: 0
    add: '    appImagePullPolicy: always

      '
- app: authenticating-proxy
  rule: reference/unresolved
  mistake: The upstream is changed to http://router-draft, but the Service is draft-router, so every proxied request fails.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 271
    remove: 1
    add: '          value: "http://router-draft"

      '
harmless:
- app: bouncer
  change: replicaCount is set inside helmValues.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 283
    remove: 0
    add: '      replicaCount: 5

      '
- app: content-data-api
  change: The ETL task gets a timeZone, which the cron template reads though values.yaml does not list it.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 714
    remove: 0
    add: '          timeZone: Europe/London

      '
- app: account-api
  change: A new env var reads a Secret that a new ExternalSecret in the external-secrets chart makes.
  edits:
  - path: charts/external-secrets/templates/account-api/webhook.yaml
    line: 1
    remove: 0
    add: "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata:\n  name: account-api-webhook\nspec:\n  refreshInterval: {{ .Values.externalSecrets.refreshInterval }}\n  secretStoreRef:\n    name: aws-secretsmanager\n    kind: ClusterSecretStore\n  target:\n    name: account-api-webhook\n  data:\n    - secretKey: token\n      remoteRef:\n        key: govuk/account-api/webhook\n"
  - path: charts/app-config/values-production.yaml
    line: 95
    remove: 0
    add: "        - name: WEBHOOK_TOKEN\n          valueFrom:\n            secretKeyRef:\n              name: account-api-webhook\n              key: token\n"
- app: authenticating-proxy
  change: The nginx read timeout is raised through a value that the chart reads.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 231
    remove: 0
    add: '      nginxProxyReadTimeout: 30s

      '
