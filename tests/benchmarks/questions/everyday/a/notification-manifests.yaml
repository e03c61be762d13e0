source: github.com/cds-snc/notification-manifests
commit: 609853e2411fbd8232c38c62ef45a39f48d4f574
questions:
- question: How do I add a new scheduled script?
  kind: other
  answer: Put it under helmfile/charts/notify-jobs/scripts/ and add an entry to scheduledScriptCronJobs in jobs.yaml.gotmpl.
  values:
  - scheduledScriptCronJobs
  lines:
  - path: README.md
    line: 51
- question: Which admin build is on staging right now?
  kind: value
  answer: Staging has admin tag 682c882.
  values:
  - 682c882
  lines:
  - path: helmfile/overrides/staging.env
    line: 1
- question: which FF_ flags are different in staging vs prod?
  kind: difference
  answer: FF_IMPROVE_CELERY_WORKER_ISOLATION and FF_BENCHMARK_ENDPOINT are true in staging and false in production.
  values:
  - FF_IMPROVE_CELERY_WORKER_ISOLATION
  - FF_BENCHMARK_ENDPOINT
  lines:
  - path: helmfile/overrides/production.env
    line: 52
  - path: helmfile/overrides/production.env
    line: 60
  - path: helmfile/overrides/staging.env
    line: 51
  - path: helmfile/overrides/staging.env
    line: 59
- question: where do the secret values actually live
  kind: other
  answer: They go from 1password through Terraform into AWS Secrets Manager.
  values:
  - Secrets Manager
  lines:
  - path: README.md
    line: 31
  - path: README.md
    line: 36
- question: is prod on the same api version as staging
  kind: difference
  answer: 'No: production has 701ac57 and staging f3d0498.'
  values:
  - 701ac57
  - f3d0498
  lines:
  - path: helmfile/overrides/production.env
    line: 2
  - path: helmfile/overrides/staging.env
    line: 2
- question: db pool size for the api in dev?
  kind: value
  answer: API_SQLALCHEMY_POOL_SIZE is 4 in dev.
  values:
  - '4'
  lines:
  - path: helmfile/overrides/dev.env
    line: 50
- question: admin memory limit in production
  kind: value
  answer: It is 1800Mi.
  values:
  - 1800Mi
  lines:
  - path: helmfile/overrides/notify/admin.yaml.gotmpl
    line: 108
- question: who turned on FF_REPORT_API in prod?
  kind: history
  answer: Steve McMurtry, on 2026-08-11 in 964ffec.
  values:
  - 964ffec
  lines: []
- question: 'For the privacy assessment: which AWS region does the API use for SES?'
  kind: value
  answer: us-east-1.
  values:
  - us-east-1
  lines:
  - path: helmfile/overrides/notify/api.yaml.gotmpl
    line: 47
- question: what api tag is in prod
  kind: value
  answer: Production runs API tag 701ac57.
  values:
  - 701ac57
  lines:
  - path: helmfile/overrides/production.env
    line: 2
- question: who set the api replicaCount to 8
  kind: history
  answer: Ben Larabie, on 2026-04-29 in 92e8c34.
  values:
  - 92e8c34
  lines: []
- question: karpenter verison?
  kind: value
  answer: The Karpenter chart is 1.3.2.
  values:
  - 1.3.2
  lines:
  - path: helmfile/helmfile.yaml.gotmpl
    line: 176
  - path: helmfile/helmfile.yaml.gotmpl
    line: 186
- question: rotating MANIFEST_WAF_SECRET, which services get it?
  kind: uses
  answer: The api and admin releases (notify-jobs also loads the api values outside production).
  values:
  - api
  - admin
  lines:
  - path: helmfile/overrides/notify/api.yaml.gotmpl
    line: 102
  - path: helmfile/overrides/notify/admin.yaml.gotmpl
    line: 76
- question: what's CELERY_DELIVER_SMS_RATE_LIMIT set to in prod?
  kind: value
  answer: It is 40/s.
  values:
  - 40/s
  lines:
  - path: helmfile/overrides/production.env
    line: 35
- question: is notify-jobs installed in production?
  kind: other
  answer: No, only in staging and dev.
  values:
  - staging
  lines:
  - path: helmfile/helmfile.yaml.gotmpl
    line: 104
- question: How many API pods do we run in production?
  kind: value
  answer: 8, with autoscaling off.
  values:
  - '8'
  lines:
  - path: helmfile/overrides/notify/api.yaml.gotmpl
    line: 105
- question: api gunicorn threads, staging compared to production?
  kind: difference
  answer: 4 in staging and 6 in production.
  values:
  - '4'
  - '6'
  lines:
  - path: helmfile/overrides/staging.env
    line: 46
  - path: helmfile/overrides/production.env
    line: 48
- question: does anything still call ipv4-geolocate
  kind: uses
  answer: Yes, admin, through IP_GEOLOCATE_SERVICE.
  values:
  - admin
  lines:
  - path: helmfile/overrides/notify/admin.yaml.gotmpl
    line: 14
- question: When was the API image last changed in production?
  kind: history
  answer: On 2026-08-20, by notify-pr-bot[bot] in 8dc806f.
  values:
  - 8dc806f
  lines: []
- question: Which of our four app images differ between staging and production?
  kind: difference
  answer: admin (682c882 against 23edf01), api (f3d0498 against 701ac57) and documentation (9a0b829 against 66123c5); document download is the same.
  values:
  - admin
  - api
  - documentation
  lines:
  - path: helmfile/overrides/production.env
    line: 1
  - path: helmfile/overrides/production.env
    line: 2
  - path: helmfile/overrides/production.env
    line: 4
  - path: helmfile/overrides/staging.env
    line: 1
  - path: helmfile/overrides/staging.env
    line: 2
  - path: helmfile/overrides/staging.env
    line: 4
