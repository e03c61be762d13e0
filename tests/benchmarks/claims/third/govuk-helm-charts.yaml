source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
answers:
- question: Are traces sampled in production?
  wrong: false
  sentences:
  - text: Yes, in production the sampler is `traceidratio` with an argument of 0.001, so about one trace in a thousand is kept.
    cites:
    - path: charts/app-config/templates/env-configmap.yaml
      start: 42
      end: 47
    wrong: false
- question: How much memory do asset-manager's workers get in production?
  wrong: It says "6Gi" where the cited lines give "4Gi".
  sentences:
  - text: Workers request 2Gi and are limited to 6Gi.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 154
      end: 162
    wrong: true
- question: How long can a migration run?
  wrong: false
  sentences:
  - text: By default a database migration has 900 seconds, or 15 minutes, before its deadline.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 49
      end: 51
    wrong: false
- question: Is whitehall on the same version everywhere?
  wrong: false
  sentences:
  - text: Integration, staging and production are all on v3231.
    cites:
    - path: charts/app-config/image-tags/integration/whitehall
      start: 1
      end: 1
    - path: charts/app-config/image-tags/staging/whitehall
      start: 1
      end: 1
    - path: charts/app-config/image-tags/production/whitehall
      start: 1
      end: 1
    wrong: false
- question: Which secret holds bouncer's database URL?
  wrong: It says "bouncer-mysql" where the cited lines give "bouncer-postgres".
  sentences:
  - text: '`DATABASE_URL` is read from the `bouncer-mysql` secret.'
    cites:
    - path: charts/app-config/values-production.yaml
      start: 319
      end: 324
    wrong: true
- question: What user do app containers run as?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: They run as non-root, with UID and GID 1001.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 158
      end: 162
    wrong: false
  - text: That UID was mandated by a 2023 penetration test of the publishing platform.
    cites: []
    wrong: true
- question: What Redis do apps get?
  wrong: false
  sentences:
  - text: The generic chart defaults to Redis 8.6 with a 10Gi `ebs-gp3` volume, though Redis stays off until an app enables it.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 26
      end: 33
    wrong: false
- question: Where does asset-manager's NFS live in production?
  wrong: It says "assets.production.govuk.digital" where the cited lines give "assets.production.govuk-internal.digital".
  sentences:
  - text: It mounts assets.production.govuk.digital.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 187
      end: 187
    wrong: true
- question: Do failed cron tasks retry?
  wrong: false
  sentences:
  - text: 'No: the CronJob template sets `backoffLimit: 0` and pods are never restarted.'
    cites:
    - path: charts/generic-govuk-app/templates/cron-task.yaml
      start: 27
      end: 28
    - path: charts/generic-govuk-app/templates/cron-task.yaml
      start: 52
      end: 52
    wrong: false
- question: What is the default nginx read timeout?
  wrong: It says "30s" where the cited lines give "15s".
  sentences:
  - text: The generic chart gives nginx 2s to connect and 30s to read a response.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 94
      end: 95
    wrong: true
  - text: Apps with slow requests can override it.
    cites: []
    wrong: false
- question: How many collections pods run in production?
  wrong: It says "five" where the cited lines give "four".
  sentences:
  - text: collections runs five replicas, each limited to 1.5Gi of memory.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 332
      end: 339
    wrong: true
- question: Does router deploy automatically to staging?
  wrong: It says "on" where the cited lines give "off".
  sentences:
  - text: Staging has router v280.
    cites:
    - path: charts/app-config/image-tags/staging/router
      start: 1
      end: 1
    wrong: false
  - text: Automatic deploys are on for it there.
    cites:
    - path: charts/app-config/image-tags/staging/router
      start: 2
      end: 2
    wrong: true
- question: Where does authenticating-proxy send traffic?
  wrong: false
  sentences:
  - text: Its `GOVUK_UPSTREAM_URI` is `http://draft-router`.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 270
      end: 271
    wrong: false
- question: Will Argo CD revert a manual kubectl edit?
  wrong: false
  sentences:
  - text: 'It will: the generated Applications sync automatically with both self-heal and pruning turned on.'
    cites:
    - path: charts/app-config/templates/govuk-application.yaml
      start: 58
      end: 61
    wrong: false
  - text: Make the change in git instead.
    cites: []
    wrong: false
- question: Are the RDS Parquet exports running in production?
  wrong: false
  sentences:
  - text: No, `rdsParquetExports` is turned off in the production values.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 43
      end: 44
    wrong: false
- question: Which publishing-api version is live?
  wrong: It says "v1649" where the cited lines give "v1694".
  sentences:
  - text: Production is on v1649, with automatic deploys enabled.
    cites:
    - path: charts/app-config/image-tags/production/publishing-api
      start: 1
      end: 2
    wrong: true
- question: What resources does account-api get in production?
  wrong: false
  sentences:
  - text: The app container requests 100m CPU and 400Mi, and is limited to one core and 1Gi.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 54
      end: 65
    wrong: false
- question: Which cluster-autoscaler chart does production use?
  wrong: It says "9.58.0" where the cited lines give "9.59.0".
  sentences:
  - text: Production pins cluster-autoscaler 9.58.0 and reloader 2.2.16.
    cites:
    - path: charts/app-config/helm-versions/production
      start: 1
      end: 3
    wrong: true
- question: What does production default to for replicas?
  wrong: false
  sentences:
  - text: Unless an app overrides it, production runs three web replicas and three workers.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 12
      end: 14
    wrong: false
  - text: Staging's web default is two.
    cites:
    - path: charts/app-config/values-staging.yaml
      start: 12
      end: 12
    wrong: false
- question: Which AWS account is staging in?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: Staging is in account 696911096973.
    cites:
    - path: charts/app-config/values-staging.yaml
      start: 4
      end: 10
    wrong: false
  - text: That account is shared with integration, which runs in a second namespace of the same cluster.
    cites: []
    wrong: true
