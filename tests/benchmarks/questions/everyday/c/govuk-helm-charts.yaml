source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
questions:
- question: Editors getting 413s from publishing-api in prod. whats the max body size
  kind: state
  answer: 3M.
  values:
  - 3M
  lines:
  - path: charts/app-config/values-production.yaml
    line: 2460
- question: who raised the nginx read timeout on support-api to 60s?
  kind: history
  answer: Ynda Jas, on 2026-08-03 in 1d481e6.
  values:
  - Ynda Jas
  lines: []
- question: how do i set up the git hooks for this repo
  kind: other
  answer: Run git config core.hooksPath git-hooks.
  values:
  - core.hooksPath
  lines:
  - path: README.md
    line: 55
- question: router GOMAXPROCS integration vs production
  kind: difference
  answer: 2 in integration, 4 in production.
  values:
  - '2'
  - '4'
  lines:
  - path: charts/app-config/values-integration.yaml
    line: 2643
  - path: charts/app-config/values-production.yaml
    line: 2690
- question: How many finder-frontend pods do we run in production?
  kind: state
  answer: '9.'
  values:
  - '9'
  lines:
  - path: charts/app-config/values-production.yaml
    line: 1255
- question: how far can the govuk-chat web deployment autoscale in production?
  kind: state
  answer: Up to 15 replicas, from a minimum of 3.
  values:
  - '15'
  lines:
  - path: charts/app-config/values-production.yaml
    line: 1688
  - path: charts/app-config/values-production.yaml
    line: 1689
- question: Where is GOVUK_WEBSITE_ROOT set? can't find it in any app's extraEnv
  kind: other
  answer: In the shared govuk-apps-env ConfigMap, charts/app-config/templates/env-configmap.yaml.
  values:
  - env-configmap.yaml
  lines:
  - path: charts/app-config/templates/env-configmap.yaml
    line: 29
- question: what reads the signon-app-content-preview secret in prod?
  kind: uses
  answer: authenticating-proxy, for its OAuth id and secret.
  values:
  - authenticating-proxy
  lines:
  - path: charts/app-config/values-production.yaml
    line: 263
  - path: charts/app-config/values-production.yaml
    line: 268
- question: We're patching the frontend-memcached cluster in production, which apps point at it?
  kind: uses
  answer: collections, feedback, finder-frontend, frontend, local-links-manager and whitehall-admin.
  values:
  - collections
  - feedback
  - finder-frontend
  - local-links-manager
  - whitehall-admin
  lines:
  - path: charts/app-config/values-production.yaml
    line: 345
  - path: charts/app-config/values-production.yaml
    line: 1206
  - path: charts/app-config/values-production.yaml
    line: 1278
  - path: charts/app-config/values-production.yaml
    line: 1319
  - path: charts/app-config/values-production.yaml
    line: 2091
  - path: charts/app-config/values-production.yaml
    line: 3924
- question: which commit last changed router's production image tag?
  kind: history
  answer: 03ed5de, by govuk-ci on 2026-05-05, which set v247.
  values:
  - 03ed5de
  lines: []
- question: GOVUK_PROMETHEUS_EXPORTER has vanished from the production values. Who removed it?
  kind: history
  answer: Jonathan Harden, on 2026-08-21 in a51514b.
  values:
  - Jonathan Harden
  lines: []
- question: merged a signon PR an hour ago, why wouldn't it go to production by itself?
  kind: other
  answer: 'Its production image-tag file has automatic_deploys_enabled: false.'
  values:
  - automatic_deploys_enabled
  lines:
  - path: charts/app-config/image-tags/production/signon
    line: 2
- question: what router version is in prod rn
  kind: state
  answer: v247.
  values:
  - v247
  lines:
  - path: charts/app-config/image-tags/production/router
    line: 1
- question: frontend keeps OOMing on integration but is fine in prod, are the memory limits different?
  kind: difference
  answer: 'Yes: 1Gi in integration and 4Gi in production.'
  values:
  - 1Gi
  - 4Gi
  lines:
  - path: charts/app-config/values-integration.yaml
    line: 1340
  - path: charts/app-config/values-production.yaml
    line: 1309
- question: which S3 bucket does whitehall-admin write its CSVs to on staging?
  kind: state
  answer: govuk-staging-whitehall-csvs.
  values:
  - govuk-staging-whitehall-csvs
  lines:
  - path: charts/app-config/values-staging.yaml
    line: 3879
- question: anything still using the govuk-assets-production bucket?
  kind: uses
  answer: Yes, asset-manager, as AWS_S3_BUCKET_NAME.
  values:
  - asset-manager
  lines:
  - path: charts/app-config/values-production.yaml
    line: 220
- question: is router on the same tag in staging and production?
  kind: difference
  answer: 'No: staging is on v280, production on v247.'
  values:
  - v280
  - v247
  lines:
  - path: charts/app-config/image-tags/staging/router
    line: 1
  - path: charts/app-config/image-tags/production/router
    line: 1
- question: who first added fact-check-manager to production
  kind: history
  answer: Rob Young, on 2026-08-17 in 9721eda.
  values:
  - Rob Young
  lines: []
- question: when does the search-api sitemap get generated in prod
  kind: state
  answer: Daily at 02:50 (50 2 * * *).
  values:
  - '50'
  lines:
  - path: charts/app-config/values-production.yaml
    line: 2895
- question: WEB_CONCURRENCY for email-alert-api in production?
  kind: state
  answer: '10.'
  values:
  - '10'
  lines:
  - path: charts/app-config/values-production.yaml
    line: 1046
