source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
questions:
- question: when was router last deployed to production?
  kind: history
  answer: On 2026-05-05, when govuk-ci moved it to v247 in 03ed5de.
  values:
  - 03ed5de
  lines: []
- question: WEB_CONCURRENCY for content-store in prod?
  kind: value
  answer: It is 4.
  values:
  - '4'
  lines:
  - path: charts/app-config/values-production.yaml
    line: 825
- question: We're rotating frontend-elections-api. Which apps read that secret in production?
  kind: uses
  answer: frontend and draft-frontend.
  values:
  - frontend
  - draft-frontend
  lines:
  - path: charts/app-config/values-production.yaml
    line: 1333
  - path: charts/app-config/values-production.yaml
    line: 1338
  - path: charts/app-config/values-production.yaml
    line: 1444
  - path: charts/app-config/values-production.yaml
    line: 1449
- question: How do I pause automatic deploys to staging?
  kind: other
  answer: Run make disable-deployment-staging and merge the result.
  values:
  - disable-deployment-staging
  lines:
  - path: Makefile
    line: 62
  - path: README.md
    line: 31
- question: what version of whitehall is live?
  kind: value
  answer: Production runs whitehall v3231.
  values:
  - v3231
  lines:
  - path: charts/app-config/image-tags/production/whitehall
    line: 1
- question: Morning all. Before the freeze, which apps have a different version in production than in staging?
  kind: difference
  answer: router (v247 against v280) and the mirror's govuk-mirror image (v174 against v175).
  values:
  - router
  - mirror
  lines:
  - path: charts/app-config/image-tags/production/router
    line: 1
  - path: charts/app-config/image-tags/staging/router
    line: 1
  - path: charts/app-config/image-tags/production/govuk-mirror
    line: 1
  - path: charts/app-config/image-tags/staging/govuk-mirror
    line: 1
- question: is router in prod behind staging?
  kind: difference
  answer: 'Yes: production is on v247 and staging on v280.'
  values:
  - v247
  - v280
  lines:
  - path: charts/app-config/image-tags/production/router
    line: 1
  - path: charts/app-config/image-tags/staging/router
    line: 1
- question: what talks to the frontend memcached in prod?
  kind: uses
  answer: collections, feedback, finder-frontend, frontend, local-links-manager and whitehall-admin are given its address.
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
- question: Which release of account-api is on integration at the moment?
  kind: value
  answer: Integration has v749.
  values:
  - v749
  lines:
  - path: charts/app-config/image-tags/integration/account-api
    line: 1
- question: how many replicas does bouncer run in production
  kind: value
  answer: 3, the production-wide default, since bouncer has no override.
  values:
  - '3'
  lines:
  - path: charts/app-config/values-production.yaml
    line: 12
- question: do i need to bump the chart version when i change a chart?
  kind: other
  answer: Not for charts deployed by Argo CD; only the few installed with helm install are released when their version changes.
  values:
  - Argo
  lines:
  - path: README.md
    line: 14
  - path: README.md
    line: 16
  - path: README.md
    line: 22
- question: when does the search-api sitemap job run in prod
  kind: value
  answer: generate-sitemap runs daily at 02:50 (50 2 * * *).
  values:
  - 50 2 * * *
  lines:
  - path: charts/app-config/values-production.yaml
    line: 2895
- question: who shipped whitehall v3231 to prod
  kind: history
  answer: govuk-ci committed it on 2026-08-21 in ccf123d.
  values:
  - ccf123d
  lines: []
- question: why isnt router picking up new versions in production
  kind: other
  answer: 'Its production image-tag file has automatic_deploys_enabled: false.'
  values:
  - automatic_deploys_enabled
  lines:
  - path: charts/app-config/image-tags/production/router
    line: 2
- question: does publisher run db migrations on deploy in prod?
  kind: other
  answer: Yes, dbMigrationEnabled is true.
  values:
  - dbMigrationEnabled
  lines:
  - path: charts/app-config/values-production.yaml
    line: 2317
- question: who owns this repo?
  kind: other
  answer: The GOV.UK Platform Engineering team.
  values:
  - Platform Engineering
  lines:
  - path: README.md
    line: 121
- question: How much memory can the frontend app use in production before it's killed?
  kind: value
  answer: Its memory limit is 4Gi.
  values:
  - 4Gi
  lines:
  - path: charts/app-config/values-production.yaml
    line: 1309
- question: has the account-api thats on integration made it to staging yet
  kind: difference
  answer: 'No: integration has v749 and staging is still on v737.'
  values:
  - v749
  - v737
  lines:
  - path: charts/app-config/image-tags/integration/account-api
    line: 1
  - path: charts/app-config/image-tags/staging/account-api
    line: 1
- question: finder-frontend prod pod count pls
  kind: value
  answer: It has 9 replicas in production.
  values:
  - '9'
  lines:
  - path: charts/app-config/values-production.yaml
    line: 1255
- question: whats the aws account id for staging
  kind: value
  answer: Staging is account 696911096973.
  values:
  - '696911096973'
  lines:
  - path: charts/app-config/values-staging.yaml
    line: 10
