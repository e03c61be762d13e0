source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
questions:
- question: whats the integration AWS account id
  kind: state
  answer: '210287912431.'
  values:
  - '210287912431'
  lines:
  - path: charts/app-config/values-integration.yaml
    line: 10
- question: search-api worker count, integration vs prod
  kind: difference
  answer: 3 in integration, 2 in production.
  values:
  - '3'
  - '2'
  lines:
  - path: charts/app-config/values-integration.yaml
    line: 2847
  - path: charts/app-config/values-production.yaml
    line: 2866
- question: who shortened the search-api-v2 cron task names, and why
  kind: history
  answer: Lucy Stringer, on 2026-08-21 in 0c06550, because Argo cannot sync names over 52 characters.
  values:
  - Lucy Stringer
  - '52'
  lines: []
- question: Which environments set ENQUEUE_PUBLISH_INTENTS on publishing-api?
  kind: difference
  answer: Only integration.
  values:
  - integration
  lines:
  - path: charts/app-config/values-integration.yaml
    line: 2490
- question: does whitehall-admin have more memory on integration than on production??
  kind: difference
  answer: 'Its limit is higher: 5Gi in integration, 4Gi in production.'
  values:
  - 5Gi
  - 4Gi
  lines:
  - path: charts/app-config/values-integration.yaml
    line: 3845
  - path: charts/app-config/values-production.yaml
    line: 3815
- question: where do whitehall's emails get redirected to on staging
  kind: state
  answer: whitehall-emails-staging@digital.cabinet-office.gov.uk.
  values:
  - whitehall-emails-staging@digital.cabinet-office.gov.uk
  lines:
  - path: charts/app-config/values-staging.yaml
    line: 3883
- question: which commit turned on nginxAlbOptimisation for asset-manager in production
  kind: history
  answer: ff522eb, by David Mays on 2026-08-04.
  values:
  - ff522eb
  lines: []
- question: how many search-api-v2 web pods in prod
  kind: state
  answer: '9.'
  values:
  - '9'
  lines:
  - path: charts/app-config/values-production.yaml
    line: 2979
- question: which slack channel do I ask in if I'm stuck with the cluster
  kind: other
  answer: '#govuk-ask-platform-engineering.'
  values:
  - govuk-ask-platform-engineering
  lines:
  - path: README.md
    line: 9
- question: signon app memory requst in production
  kind: state
  answer: 600Mi.
  values:
  - 600Mi
  lines:
  - path: charts/app-config/values-production.yaml
    line: 3210
- question: HMRC say their uploads time out. What's the nginx read timeout on hmrc-manuals-api in production?
  kind: state
  answer: 300s.
  values:
  - '300'
  lines:
  - path: charts/app-config/values-production.yaml
    line: 1833
- question: can I delete the collections-publisher-notify secret or is something in prod reading it
  kind: uses
  answer: collections-publisher reads GOVUK_NOTIFY_API_KEY from it.
  values:
  - GOVUK_NOTIFY_API_KEY
  lines:
  - path: charts/app-config/values-production.yaml
    line: 457
  - path: charts/app-config/values-production.yaml
    line: 458
- question: OS_MAPS_API_KEY is gone from prod, who took it out?
  kind: history
  answer: Keith Lawrence, on 2026-08-13 in 8ebccb1, as unused.
  values:
  - Keith Lawrence
  lines: []
- question: what reads govuk/bouncer/postgres from secrets manager?
  kind: uses
  answer: The bouncer-postgres ExternalSecret.
  values:
  - bouncer-postgres
  lines:
  - path: charts/external-secrets/templates/bouncer/postgres.yaml
    line: 4
  - path: charts/external-secrets/templates/bouncer/postgres.yaml
    line: 23
- question: how often does router reload its routes in prod?
  kind: state
  answer: Every 5m.
  values:
  - '5'
  lines:
  - path: charts/app-config/values-production.yaml
    line: 2720
- question: who uses the chat-memcached serverless cache in production
  kind: uses
  answer: govuk-chat.
  values:
  - govuk-chat
  lines:
  - path: charts/app-config/values-production.yaml
    line: 1635
- question: who suspended the search quality monitoring job in prod?
  kind: history
  answer: Emma Lowe, on 2026-07-17 in f2b6cf0.
  values:
  - Emma Lowe
  lines: []
- question: where do I change the k8s version that kubeconform validates against
  kind: other
  answer: In the kubernetes_version file at the root (now 1.30.2).
  values:
  - kubernetes_version
  lines:
  - path: kubernetes_version
    line: 5
- question: content-store tag in production?
  kind: state
  answer: v505.
  values:
  - v505
  lines:
  - path: charts/app-config/image-tags/production/content-store
    line: 1
- question: how do I pause automatic deploys on staging for everything?
  kind: other
  answer: Run make disable-deployment-staging.
  values:
  - disable-deployment-staging
  lines:
  - path: README.md
    line: 31
