source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
plants:
- app: signon
  rule: invalid/value
  mistake: The new cron task gives a CronJob name over 52 characters, which is rejected.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 3242
    remove: 0
    add: "        - name: delete-expired-oauth-access-tokens-and-old-grants\n          task: \"oauth_access_records:delete_expired\"\n          schedule: \"42 12 * * 0\"\n"
- app: transition
  rule: invalid/value
  mistake: Minute and hour are swapped, giving hour 45, so the CronJob is rejected.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 3688
    remove: 1
    add: '          schedule: "3 45 * * *"

      '
- app: locations-api
  rule: invalid/type
  mistake: An env value loses its quotes and is a number, so the Deployment is rejected.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 2162
    remove: 1
    add: '          value: 5

      '
- app: feedback
  rule: reference/unresolved
  mistake: The ExternalSecret target is renamed but the app still reads feedback-notify, so pods cannot start.
  edits:
  - path: charts/external-secrets/templates/feedback/notify.yaml
    line: 17
    remove: 1
    add: '    name: feedback-notify-api-key

      '
- app: govuk-chat
  rule: reference/unresolved
  mistake: The autoscaler targets a Deployment that does not exist, so the app is no longer scaled.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 1693
    remove: 1
    add: '              name: govuk-chat-app

      '
- app: locations-api
  rule: effect/unread-value
  mistake: Workers are scaled with replicas, but the chart reads replicaCount, so nothing changes.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 2134
    remove: 0
    add: '        replicas: 4

      '
- app: bouncer
  rule: reference/unresolved
  mistake: The Ingress backend uses the nginx port 8080, but the Service exposes only 80, so it has no targets.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 318
    remove: 1
    add: '                        number: 8080

      '
- app: local-links-manager
  rule: effect/unread-value
  mistake: replicaCount is put beside helmValues instead of within it, so nothing reads it.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 1988
    remove: 0
    add: '    replicaCount: 4

      '
harmless:
- app: feedback
  change: The Notify Secret of the app is supplemented by a new one that an ExternalSecret makes.
  edits:
  - path: charts/external-secrets/templates/feedback/survey.yaml
    line: 1
    remove: 0
    add: "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata:\n  name: feedback-survey\nspec:\n  secretStoreRef:\n    kind: ClusterSecretStore\n    name: aws-secretsmanager\n  dataFrom:\n\
      \    - extract:\n        key: govuk/feedback/survey\n"
  - path: charts/app-config/values-production.yaml
    line: 1205
    remove: 0
    add: "        - name: SURVEY_API_KEY\n          valueFrom:\n            secretKeyRef:\n              name: feedback-survey\n              key: api-key\n"
- app: transition
  change: A cron task gets a timeZone, which the template reads.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 3689
    remove: 0
    add: '          timeZone: Europe/London

      '
- app: locations-api
  change: A disruption budget is added through a key that the chart passes on whole.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 2122
    remove: 0
    add: "      podDisruptionBudget:\n        maxUnavailable: 1\n"
- app: bouncer
  change: The Service port and the Ingress backend both move to 8080.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 318
    remove: 1
    add: '                        number: 8080

      '
  - path: charts/app-config/values-production.yaml
    line: 283
    remove: 0
    add: "      service:\n        port: 8080\n"
