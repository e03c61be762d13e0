source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
plants:
- app: bouncer
  rule: reference/unresolved
  mistake: The ExternalSecret's target was renamed to bouncer-db while the app still reads bouncer-postgres in every environment.
  edits:
  - path: charts/external-secrets/templates/bouncer/postgres.yaml
    line: 17
    remove: 1
    add: '    name: bouncer-db

      '
- app: collections
  rule: effect/unread-value
  mistake: replicaCount was raised to 6 but put beside helmValues instead of inside it, so it is ignored and the app drops to the default 3.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 333
    remove: 0
    add: '    replicaCount: 6

      '
  - path: charts/app-config/values-production.yaml
    line: 335
    remove: 1
    add: ''
- app: content-data-api
  rule: invalid/value
  mistake: A cron schedule's minute and hour were swapped to '9 40 * * *', which is invalid.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 713
    remove: 1
    add: '          schedule: "9 40 * * *"

      '
- app: account-api
  rule: reference/unresolved
  mistake: The secretKeyRef's key was lower-cased to database_url, but the ExternalSecret's template makes only DATABASE_URL, so new pods cannot start.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 99
    remove: 1
    add: '              key: database_url

      '
- app: authenticating-proxy
  rule: reference/unresolved
  mistake: The upstream was changed to http://draft-router:8080, the pod's port, but the Service listens only on 80.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 271
    remove: 1
    add: '          value: "http://draft-router:8080"

      '
- app: draft-collections
  rule: image/invalid
  mistake: repoName was removed, so the image becomes govuk/draft-collections with no tag file, and the Secrets it names do not exist.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 355
    remove: 1
    add: ''
- app: bouncer
  rule: image/invalid
  mistake: A manual rollback wrote the key as imageTag instead of image_tag, so the app gets an empty image tag.
  edits:
  - path: charts/app-config/image-tags/production/bouncer
    line: 1
    remove: 1
    add: 'imageTag: v351

      '
harmless:
- app: account-api
  change: The app's disruption budget was tightened by overriding the same key that the environment sets.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 59
    remove: 0
    add: "      podDisruptionBudget:\n        maxUnavailable: 1\n"
- app: bouncer
  change: The database Secret was renamed in the ExternalSecret and in all three environments.
  edits:
  - path: charts/external-secrets/templates/bouncer/postgres.yaml
    line: 4
    remove: 1
    add: '  name: bouncer-db

      '
  - path: charts/external-secrets/templates/bouncer/postgres.yaml
    line: 17
    remove: 1
    add: '    name: bouncer-db

      '
  - path: charts/app-config/values-production.yaml
    line: 323
    remove: 1
    add: '              name: bouncer-db

      '
  - path: charts/app-config/values-staging.yaml
    line: 354
    remove: 1
    add: '              name: bouncer-db

      '
  - path: charts/app-config/values-integration.yaml
    line: 348
    remove: 1
    add: '              name: bouncer-db

      '
- app: authenticating-proxy
  change: The upstream was written as the same Service's full cluster name and port.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 271
    remove: 1
    add: '          value: "http://draft-router.apps.svc.cluster.local:80"

      '
- app: content-data-api
  change: A daily cron schedule was limited to weekdays using day names.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 713
    remove: 1
    add: '          schedule: "40 9 * * MON-FRI"

      '
