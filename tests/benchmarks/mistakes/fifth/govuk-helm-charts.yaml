source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
plants:
- app: finder-frontend
  rule: effect/unread-value
  mistake: The new replica count was put beside helmValues instead of inside it, so it is ignored and the app stays at 9.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 1253
    remove: 1
    add: "    replicaCount: 12\n    helmValues:\n"
- app: publisher
  rule: invalid/value
  mistake: A cron task was added whose CronJob name, with the publisher- prefix, is over 52 characters, so Kubernetes rejects it.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 2333
    remove: 1
    add: "        - name: publish-missed-scheduled-editions-second-sweep\n          task: \"editions:publish_missed_scheduled_editions\"\n          schedule: \"11 13 * * *\"\n        - name: mail-fetcher\n"
- app: bouncer
  rule: reference/unresolved
  mistake: bouncer now reads the key database_url from bouncer-postgres, whose template provides only DATABASE_URL, so the container cannot start.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 324
    remove: 1
    add: '              key: database_url

      '
- app: collections
  rule: invalid/value
  mistake: The CPU limit was cut to 500m, below the request of 1, so the Deployment is rejected.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 338
    remove: 1
    add: '          cpu: 500m

      '
- app: email-alert-api
  rule: invalid/type
  mistake: WEB_CONCURRENCY was raised and lost its quotes; env values must be strings, so the workloads are rejected.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 1046
    remove: 1
    add: '          value: 12

      '
- app: account-api
  rule: reference/unresolved
  mistake: The session secret's ExternalSecret target was renamed, while account-api still reads account-api-session-secret in every environment, so its pods cannot start.
  edits:
  - path: charts/external-secrets/templates/account-api/session-secret.yaml
    line: 18
    remove: 1
    add: '    name: account-api-session

      '
- app: authenticating-proxy
  rule: reference/unresolved
  mistake: The upstream was changed to http://router-draft; the Service is draft-router, so draft previews fail.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 271
    remove: 1
    add: '          value: "http://router-draft"

      '
- app: collections
  rule: effect/unread-value
  mistake: A longer nginx timeout was added as nginxProxyTimeout; the chart reads nginxProxyReadTimeout, so it has no effect.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 336
    remove: 1
    add: "      nginxProxyTimeout: 30s\n      appResources:\n"
harmless:
- app: finder-frontend
  change: finder-frontend goes from 9 to 12 replicas in production.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 1255
    remove: 1
    add: '      replicaCount: 12

      '
- app: publisher
  change: A second daily run of an existing rake task was added under a short name.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 2333
    remove: 1
    add: "        - name: publish-missed-noon\n          task: \"editions:publish_missed_scheduled_editions\"\n          schedule: \"11 13 * * *\"\n        - name: mail-fetcher\n"
- app: bouncer
  change: bouncer's whole memory limit line was removed; the chart's default is the same 1500Mi.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 288
    remove: 1
    add: ''
