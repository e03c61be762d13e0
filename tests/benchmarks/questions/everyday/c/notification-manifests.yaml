source: github.com/cds-snc/notification-manifests
commit: 609853e2411fbd8232c38c62ef45a39f48d4f574
questions:
- question: helmfile complains about missing env vars when I run it locally, what am I supposed to source?
  kind: other
  answer: helmfile/getContext.sh (source ./getContext.sh).
  values:
  - getContext.sh
  lines:
  - path: helmfile/getContext.sh
    line: 8
- question: which env has FF_CARETAKER on
  kind: difference
  answer: Only dev; it is false in staging and production.
  values:
  - dev
  lines:
  - path: helmfile/overrides/dev.env
    line: 27
  - path: helmfile/overrides/staging.env
    line: 27
  - path: helmfile/overrides/production.env
    line: 27
- question: Does dev have the same API sqlalchemy pool size as production?
  kind: difference
  answer: 'No: 4 in dev, 16 in production.'
  values:
  - '4'
  - '16'
  lines:
  - path: helmfile/overrides/dev.env
    line: 50
  - path: helmfile/overrides/production.env
    line: 51
- question: 'Quick one for the security questionnaire: what region does the api use for SES?'
  kind: state
  answer: us-east-1.
  values:
  - us-east-1
  lines:
  - path: helmfile/overrides/notify/api.yaml.gotmpl
    line: 47
- question: what api image tag is in prod
  kind: state
  answer: 701ac57.
  values:
  - 701ac57
  lines:
  - path: helmfile/overrides/production.env
    line: 2
- question: Which of the notify apps export to signoz-otel-collector?
  kind: uses
  answer: api, admin and celery.
  values:
  - api
  - admin
  - celery
  lines:
  - path: helmfile/overrides/notify/api.yaml.gotmpl
    line: 58
  - path: helmfile/overrides/notify/admin.yaml.gotmpl
    line: 53
  - path: helmfile/overrides/notify/celery.yaml.gotmpl
    line: 40
- question: is staging ahead of prod on admin? which tags
  kind: difference
  answer: 'They differ: staging has 682c882, production 23edf01.'
  values:
  - 682c882
  - 23edf01
  lines:
  - path: helmfile/overrides/staging.env
    line: 1
  - path: helmfile/overrides/production.env
    line: 1
- question: api gunicorn threads staging vs prod?? load test numbers look off
  kind: difference
  answer: 4 in staging, 6 in production.
  values:
  - '4'
  - '6'
  lines:
  - path: helmfile/overrides/staging.env
    line: 46
  - path: helmfile/overrides/production.env
    line: 48
- question: How many admin pods in production, min and max?
  kind: state
  answer: 6 for both.
  values:
  - '6'
  lines:
  - path: helmfile/overrides/notify/admin.yaml.gotmpl
    line: 112
  - path: helmfile/overrides/notify/admin.yaml.gotmpl
    line: 113
- question: why don't i see notify-jobs in production
  kind: other
  answer: As a safety guard the release is installed only for staging.
  values:
  - staging
  lines:
  - path: README.md
    line: 45
- question: does anything actually call the ipv4-geolocate service
  kind: uses
  answer: Yes, admin, through IP_GEOLOCATE_SERVICE.
  values:
  - admin
  lines:
  - path: helmfile/overrides/notify/admin.yaml.gotmpl
    line: 14
- question: CELERY_POOL in production keeps flipping. Who touched it last?
  kind: history
  answer: William B, on 2026-08-13 in 02c5917, setting it back to threads.
  values:
  - William B
  lines: []
- question: which commit shipped api 701ac57 to production?
  kind: history
  answer: 8dc806f, by notify-pr-bot[bot] on 2026-08-20.
  values:
  - 8dc806f
  lines: []
- question: who turned on FF_REPORT_API in prod
  kind: history
  answer: Steve McMurtry, on 2026-08-11 in 964ffec.
  values:
  - Steve McMurtry
  lines: []
- question: api memory limit in prod?
  kind: state
  answer: 2000Mi.
  values:
  - 2000Mi
  lines:
  - path: helmfile/overrides/notify/api.yaml.gotmpl
    line: 138
- question: I need to run a python script on a schedule in staging. Where do I add it?
  kind: other
  answer: Put it under helmfile/charts/notify-jobs/scripts/ and add an entry to scheduledScriptCronJobs in jobs.yaml.gotmpl.
  values:
  - notify-jobs/scripts
  - scheduledScriptCronJobs
  lines:
  - path: README.md
    line: 50
  - path: README.md
    line: 51
- question: which karpenter chart version do we deploy
  kind: state
  answer: 1.3.2.
  values:
  - 1.3.2
  lines:
  - path: helmfile/helmfile.yaml.gotmpl
    line: 186
- question: whats the celery SMS delivery rate limit in production
  kind: state
  answer: 40/s.
  values:
  - '40'
  lines:
  - path: helmfile/overrides/production.env
    line: 35
- question: rotating MANIFEST_MIXPANEL_PROJECT_TOKEN, what needs a restart?
  kind: uses
  answer: Only admin reads it.
  values:
  - admin
  lines:
  - path: helmfile/overrides/notify/admin.yaml.gotmpl
    line: 77
- question: how long do the nightly velero backups stick around?
  kind: state
  answer: 240 hours (ten days).
  values:
  - '240'
  lines:
  - path: helmfile/overrides/system/velero.yaml.gotmpl
    line: 74
