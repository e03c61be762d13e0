source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
questions:
- question: who put maxReplicas 50 on qserv-kafka in idfprod?
  kind: history
  answer: Russ Allbery, on 2025-06-12 in 8c653f8.
  values:
  - 8c653f8
  lines: []
- question: SLAC says sdfdatas3.slac.stanford.edu has an outage tomorrow. What on idfprod depends on it?
  kind: uses
  answer: butler, herald and nublado name it in their idfprod values.
  values:
  - butler
  - herald
  - nublado
  lines:
  - path: applications/butler/values-idfprod.yaml
    line: 21
  - path: applications/herald/values-idfprod.yaml
    line: 11
  - path: applications/nublado/values-idfprod.yaml
    line: 43
- question: where is rubin-rag switched on?
  kind: other
  answer: On idfint and usdfdev.
  values:
  - idfint
  - usdfdev
  lines:
  - path: environments/values-idfint.yaml
    line: 34
  - path: environments/values-usdfdev.yaml
    line: 38
- question: When were the cutout workers on idfprod scaled to 10, and by whom?
  kind: history
  answer: On 2025-06-30, by Russ Allbery in 4426774.
  values:
  - '4426774'
  lines: []
- question: Do idfint and idfprod use the same GitHub app id for semaphore?
  kind: difference
  answer: 'No: 131457 on idfint and 131502 on idfprod.'
  values:
  - '131457'
  - '131502'
  lines:
  - path: applications/semaphore/values-idfint.yaml
    line: 3
  - path: applications/semaphore/values-idfprod.yaml
    line: 3
- question: what happens when a user goes over their API quota?
  kind: other
  answer: Gafaelfawr rejects their requests with HTTP 429.
  values:
  - '429'
  lines:
  - path: docs/admin/set-quotas.rst
    line: 11
- question: gcp project id for idfprod plz
  kind: value
  answer: It is science-platform-stable-6994.
  values:
  - science-platform-stable-6994
  lines:
  - path: environments/values-idfprod.yaml
    line: 9
- question: what db host does narrativelog point at on the summit
  kind: value
  answer: It uses postgresdb01.cp.lsst.org.
  values:
  - postgresdb01.cp.lsst.org
  lines:
  - path: applications/narrativelog/values-summit.yaml
    line: 4
- question: semaphore memory request on idfprod?
  kind: value
  answer: It requests 75Mi, the chart's default.
  values:
  - 75Mi
  lines:
  - path: applications/semaphore/values.yaml
    line: 75
- question: what time does the ook audit cron fire on roundtable-prod
  kind: value
  answer: Daily at 02:30 (30 2 * * *).
  values:
  - 30 2 * * *
  lines:
  - path: applications/ook/values-roundtable-prod.yaml
    line: 9
- question: what version of muster is on idfprod
  kind: other
  answer: 'None: muster is not enabled on idfprod.'
  values: []
  lines: []
- question: 'noteburst workers: how does usdfprod compare with idfprod'
  kind: difference
  answer: usdfprod has 3 workers and idfprod 1.
  values:
  - '3'
  - '1'
  lines:
  - path: applications/noteburst/values-usdfprod.yaml
    line: 10
  - path: applications/noteburst/values-idfprod.yaml
    line: 8
- question: there's a CVE out for ingress-nginx, which chart are we pinned to??
  kind: value
  answer: The ingress-nginx chart is pinned to 4.15.1.
  values:
  - 4.15.1
  lines:
  - path: applications/ingress-nginx/Chart.yaml
    line: 10
- question: which workloads mount the wobbly-kafka secret
  kind: uses
  answer: The wobbly Deployment, its maintenance CronJob and, when enabled, its schema update Job.
  values:
  - wobbly
  - maintenance
  lines:
  - path: applications/wobbly/templates/deployment.yaml
    line: 38
  - path: applications/wobbly/templates/deployment.yaml
    line: 49
  - path: applications/wobbly/templates/deployment.yaml
    line: 166
  - path: applications/wobbly/templates/cronjob-maintenance.yaml
    line: 43
  - path: applications/wobbly/templates/cronjob-maintenance.yaml
    line: 54
  - path: applications/wobbly/templates/cronjob-maintenance.yaml
    line: 127
  - path: applications/wobbly/templates/job-schema-update.yaml
    line: 42
  - path: applications/wobbly/templates/job-schema-update.yaml
    line: 53
  - path: applications/wobbly/templates/job-schema-update.yaml
    line: 121
- question: how can i check whether an env is missing secrets
  kind: other
  answer: Run phalanx secrets audit <environment>.
  values:
  - phalanx secrets audit
  lines:
  - path: docs/admin/audit-secrets.rst
    line: 13
  - path: docs/admin/audit-secrets.rst
    line: 25
- question: squareone pod count idfprod
  kind: value
  answer: Squareone has 3 replicas on idfprod.
  values:
  - '3'
  lines:
  - path: applications/squareone/values-idfprod.yaml
    line: 1
- question: Which version of the strimzi operator chart do we pull in?
  kind: value
  answer: The strimzi-kafka-operator dependency is 0.51.0.
  values:
  - 0.51.0
  lines:
  - path: applications/strimzi/Chart.yaml
    line: 10
- question: In what order are we supposed to roll updates out to the telescope environments?
  kind: other
  answer: First tucson-teststand, then base, then summit.
  values:
  - tucson-teststand
  - base
  - summit
  lines:
  - path: docs/admin/upgrade-windows.rst
    line: 26
  - path: docs/admin/upgrade-windows.rst
    line: 27
  - path: docs/admin/upgrade-windows.rst
    line: 28
- question: who did the last nublado upgrade
  kind: history
  answer: Russ Allbery, on 2026-06-11 in 663c20c, from 15.0.0 to 15.1.0.
  values:
  - 663c20c
  lines: []
- question: Could someone tell me the current Nublado release on idfprod?
  kind: value
  answer: idfprod runs Nublado 15.1.0, the chart's appVersion.
  values:
  - 15.1.0
  lines:
  - path: applications/nublado/Chart.yaml
    line: 8
