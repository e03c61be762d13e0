source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
plants:
- app: content-tagger
  rule: reference/unresolved
  mistake: The ExternalSecret template key becomes DB_URL while the app still reads DATABASE_URL from the Secret, so pods cannot start.
  edits:
  - path: charts/external-secrets/templates/content-tagger/postgres.yaml
    line: 20
    remove: 1
    add: '        DB_URL: ''{{ $.Files.Get "externalsecrets-templates/psql-conn-string.tpl" | trim }}/content_tagger_production''

      '
- app: collections-publisher
  rule: reference/unresolved
  mistake: Production refers to Secret collection-publisher-notify, which nothing makes, so pods cannot start.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 457
    remove: 1
    add: '              name: collection-publisher-notify

      '
- app: travel-advice-publisher
  rule: effect/unread-value
  mistake: Staging sets workers.replicas but the chart reads workers.replicaCount, so the workers are not scaled.
  edits:
  - path: charts/app-config/values-staging.yaml
    line: 3697
    remove: 0
    add: '        replicas: 4

      '
- app: router-probe-backend
  rule: reference/unresolved
  mistake: The ConfigMap key is renamed while the volume item still asks for openresty.conf, so the volume cannot mount.
  edits:
  - path: charts/router-probe-backend/templates/config-map.yaml
    line: 6
    remove: 1
    add: '  nginx.conf: |

      '
- app: renovate
  rule: invalid/unknown-field
  mistake: activeDeadlineSeconds is put on the CronJob spec, where no such field exists, so no deadline applies.
  edits:
  - path: charts/renovate/templates/cronjob.yaml
    line: 10
    remove: 0
    add: '  activeDeadlineSeconds: 3000

      '
- app: argo-services
  rule: reference/unresolved
  mistake: The event binding submits WorkflowTemplate post-deploy, which does not exist, so post-sync workflows never run.
  edits:
  - path: charts/argo-services/templates/workflows/post-sync/event-binding.yaml
    line: 10
    remove: 1
    add: '      name: post-deploy

      '
- app: search-index-env-sync
  rule: render/broken
  mistake: The production chartPath names a directory that does not exist, so the Application cannot render.
  edits:
  - path: charts/app-config/values-production.yaml
    line: 3125
    remove: 1
    add: '    chartPath: charts/search-index-sync

      '
harmless:
- app: support
  change: The Zendesk ExternalSecret object is renamed while its target Secret keeps its name.
  edits:
  - path: charts/external-secrets/templates/support/zendesk.yaml
    line: 4
    remove: 1
    add: '  name: support-zendesk-credentials

      '
- app: travel-advice-publisher
  change: Staging scales its workers with the key that the chart reads.
  edits:
  - path: charts/app-config/values-staging.yaml
    line: 3697
    remove: 0
    add: '        replicaCount: 3

      '
- app: renovate
  change: The config ConfigMap is renamed along with its volume.
  edits:
  - path: charts/renovate/templates/configmap.yaml
    line: 4
    remove: 1
    add: '  name: renovate-settings

      '
  - path: charts/renovate/templates/cronjob.yaml
    line: 59
    remove: 1
    add: '                name: renovate-settings

      '
- app: router-probe-backend
  change: The Service targets the existing named container port.
  edits:
  - path: charts/router-probe-backend/templates/service.yaml
    line: 15
    remove: 1
    add: '      targetPort: http

      '
