source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
questions:
- question: why is the search-api-v2 assert-invariants cron not running in prod
  kind: other
  answer: It is suspended, because its results are not monitored and it is in review for deletion.
  values:
  - suspend
  lines:
  - path: charts/app-config/values-production.yaml
    line: 3010
- question: What's smart answers at in production?
  kind: value
  answer: Production has smart-answers v1710.
  values:
  - v1710
  lines:
  - path: charts/app-config/image-tags/production/smart-answers
    line: 1
- question: Are staging and prod in sync for specialist-publisher?
  kind: difference
  answer: Yes, both are on v1393.
  values:
  - v1393
  lines:
  - path: charts/app-config/image-tags/staging/specialist-publisher
    line: 1
  - path: charts/app-config/image-tags/production/specialist-publisher
    line: 1
- question: cluster autoscaler chart verison in integration
  kind: value
  answer: It is 9.59.0.
  values:
  - 9.59.0
  lines:
  - path: charts/app-config/helm-versions/integration
    line: 2
- question: How do I render one app's manifests on my laptop?
  kind: other
  answer: From charts/app-config, run helm template on generic-govuk-app with the values extracted by yq from the app's Application.
  values:
  - helm template
  lines:
  - path: README.md
    line: 67
  - path: README.md
    line: 68
- question: search-api-v2 replicas prod v staging
  kind: difference
  answer: Production has 9; staging uses its default of 2.
  values:
  - '9'
  - '2'
  lines:
  - path: charts/app-config/values-production.yaml
    line: 2979
  - path: charts/app-config/values-staging.yaml
    line: 12
- question: publishing-api tag on staging?
  kind: value
  answer: Staging has v1694.
  values:
  - v1694
  lines:
  - path: charts/app-config/image-tags/staging/publishing-api
    line: 1
- question: when did publisher v1367 land on staging
  kind: history
  answer: On 2026-08-19, by govuk-ci in 5a1dd1d.
  values:
  - 5a1dd1d
  lines: []
- question: is service-manual-publisher on integration the same as what's live?
  kind: difference
  answer: 'No: integration is on the commit 9f83e63 and production on v760.'
  values:
  - 9f83e63
  - v760
  lines:
  - path: charts/app-config/image-tags/integration/service-manual-publisher
    line: 1
  - path: charts/app-config/image-tags/production/service-manual-publisher
    line: 1
- question: Which environments have the AI accelerator app?
  kind: other
  answer: Only integration.
  values:
  - integration
  lines:
  - path: charts/app-config/values-integration.yaml
    line: 3986
- question: which redis image tag does the generic app chart default to
  kind: value
  answer: The default tag is 8.6.
  values:
  - '8.6'
  lines:
  - path: charts/generic-govuk-app/values.yaml
    line: 30
- question: how many search-api-v2 pods in production
  kind: value
  answer: It has 9 app replicas (and 3 workers).
  values:
  - '9'
  lines:
  - path: charts/app-config/values-production.yaml
    line: 2979
- question: Apart from content-store itself, does any production app use the content-store-postgres secret?
  kind: uses
  answer: Yes, router.
  values:
  - router
  lines:
  - path: charts/app-config/values-production.yaml
    line: 2725
- question: Users report login problems since mid August. When did signon last change version in production?
  kind: history
  answer: On 2026-08-11, when govuk-ci moved it to v2821 in 6045bbe.
  values:
  - 6045bbe
  lines: []
- question: why does whitehall run as uid 2899?
  kind: other
  answer: To match the old stack's deploy user for NFS permissions.
  values:
  - NFS
  lines:
  - path: charts/app-config/values-production.yaml
    line: 3827
- question: Hiya, what's email-alert-api's memory limit in prod? (the web pods, not sidekiq)
  kind: value
  answer: The app's memory limit is 2.5Gi.
  values:
  - 2.5Gi
  lines:
  - path: charts/app-config/values-production.yaml
    line: 956
- question: What schedule is the local links manager link check on in prod?
  kind: value
  answer: check-links runs daily at 02:00 (0 2 * * *).
  values:
  - 0 2 * * *
  lines:
  - path: charts/app-config/values-production.yaml
    line: 2019
- question: what do we use to validate manifests before merge
  kind: other
  answer: kubeconform, in a GitHub Action.
  values:
  - kubeconform
  lines:
  - path: README.md
    line: 98
  - path: README.md
    line: 101
- question: nginx read timeout for support-api, prod
  kind: value
  answer: It is 60s.
  values:
  - 60s
  lines:
  - path: charts/app-config/values-production.yaml
    line: 3567
- question: blast radius of rotating authenticating-proxy-jwt-auth-secret in prod?
  kind: uses
  answer: asset-manager, authenticating-proxy, collections-publisher, content-block-manager, fact-check-manager, hmrc-manuals-api, publisher and whitehall-admin read it.
  values:
  - asset-manager
  - collections-publisher
  - content-block-manager
  - fact-check-manager
  - hmrc-manuals-api
  - whitehall-admin
  lines:
  - path: charts/app-config/values-production.yaml
    line: 208
  - path: charts/app-config/values-production.yaml
    line: 275
  - path: charts/app-config/values-production.yaml
    line: 452
  - path: charts/app-config/values-production.yaml
    line: 529
  - path: charts/app-config/values-production.yaml
    line: 1510
  - path: charts/app-config/values-production.yaml
    line: 1855
  - path: charts/app-config/values-production.yaml
    line: 2408
  - path: charts/app-config/values-production.yaml
    line: 3897
