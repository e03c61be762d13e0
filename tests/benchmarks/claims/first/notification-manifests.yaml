source: github.com/cds-snc/notification-manifests
commit: 609853e2411fbd8232c38c62ef45a39f48d4f574
answers:
- question: Is Freshdesk enabled in staging?
  wrong: It is "false" in staging.
  sentences:
  - text: Yes, `FRESH_DESK_ENABLED` is true in staging.
    cites:
    - path: helmfile/overrides/staging.env
      start: 28
      end: 28
    wrong: true
  - text: It is true in production.
    cites:
    - path: helmfile/overrides/production.env
      start: 28
      end: 28
    wrong: false
- question: Where does admin send its telemetry?
  wrong: false
  sentences:
  - text: When OpenTelemetry is on, admin exports to the SigNoz collector on port 4318 using http/protobuf.
    cites:
    - path: helmfile/overrides/notify/admin.yaml.gotmpl
      start: 51
      end: 57
    wrong: false
  - text: It is on in production.
    cites:
    - path: helmfile/overrides/production.env
      start: 44
      end: 44
    wrong: false
- question: What is admin's memory limit?
  wrong: The limit is 1800Mi; 700Mi is the request.
  sentences:
  - text: Admin is limited to 700Mi in production.
    cites:
    - path: helmfile/overrides/notify/admin.yaml.gotmpl
      start: 102
      end: 108
    wrong: true
  - text: Its CPU limit is 1.2 cores.
    cites:
    - path: helmfile/overrides/notify/admin.yaml.gotmpl
      start: 107
      end: 107
    wrong: false
- question: What is the SMS delivery rate limit?
  wrong: false
  sentences:
  - text: It is 40 per second in production and the same in staging.
    cites:
    - path: helmfile/overrides/production.env
      start: 35
      end: 35
    - path: helmfile/overrides/staging.env
      start: 34
      end: 34
    wrong: false
- question: How does document download scale?
  wrong: false
  sentences:
  - text: It autoscales between two and four pods, aiming for 35% CPU.
    cites:
    - path: helmfile/overrides/notify/document-download.yaml.gotmpl
      start: 52
      end: 56
    wrong: false
- question: How long can a scheduled script run?
  wrong: It is 43200 seconds, 12 hours.
  sentences:
  - text: The default hard timeout is 24 hours.
    cites:
    - path: README.md
      start: 68
      end: 72
    wrong: true
  - text: A `backoffLimit` of 0 means it is not retried.
    cites:
    - path: README.md
      start: 71
      end: 71
    wrong: false
- question: Is the debug route open in production?
  wrong: false
  sentences:
  - text: No, `ALLOW_DEBUG_ROUTE` is "false" in production.
    cites:
    - path: helmfile/overrides/production.env
      start: 10
      end: 10
    wrong: false
  - text: It is enabled in both staging and dev.
    cites:
    - path: helmfile/overrides/staging.env
      start: 10
      end: 10
    - path: helmfile/overrides/dev.env
      start: 10
      end: 10
    wrong: false
  - text: Please double-check before relying on this for an audit.
    cites: []
    wrong: false
- question: What nodes does the API run on?
  wrong: Its nodeSelector is ON_DEMAND.
  sentences:
  - text: The main API deployment is pinned to spot nodes.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 151
      end: 152
    wrong: true
  - text: Its probes wait a minute before starting.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 146
      end: 149
    wrong: false
- question: Which API build is in production?
  wrong: false
  sentences:
  - text: Production runs API tag `701ac57`.
    cites:
    - path: helmfile/overrides/production.env
      start: 2
      end: 2
    wrong: false
  - text: Staging is on a different build, `f3d0498`.
    cites:
    - path: helmfile/overrides/staging.env
      start: 2
      end: 2
    wrong: false
- question: Where does admin reach the API?
  wrong: The port is 6011.
  sentences:
  - text: It calls http://notify-api.notification-canada-ca.svc.cluster.local:6012.
    cites:
    - path: helmfile/overrides/production.env
      start: 6
      end: 6
    - path: helmfile/overrides/notify/admin.yaml.gotmpl
      start: 15
      end: 15
    wrong: true
- question: Which cert-manager chart is installed?
  wrong: It is v1.17.0.
  sentences:
  - text: Helmfile installs `jetstack/cert-manager` v1.17.2.
    cites:
    - path: helmfile/helmfile.yaml.gotmpl
      start: 335
      end: 336
    wrong: true
- question: Which admin tag is in production?
  wrong: Production is 23edf01; that is staging's.
  sentences:
  - text: Production's admin image is tagged `682c882`.
    cites:
    - path: helmfile/overrides/production.env
      start: 1
      end: 4
    wrong: true
  - text: It is pulled from public.ecr.aws/cds-snc/notify-admin.
    cites:
    - path: helmfile/overrides/production.env
      start: 39
      end: 39
    wrong: false
- question: Which regions does the API use?
  wrong: Pinpoint uses us-west-2; us-east-1 is SES.
  sentences:
  - text: The main region is ca-central-1.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 46
      end: 46
    wrong: false
  - text: Pinpoint uses us-east-1.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 45
      end: 47
    wrong: true
- question: What are the API's resource limits?
  wrong: false
  sentences:
  - text: Each API pod is limited to one CPU and 2000Mi, roughly 2 GB, of memory.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 136
      end: 138
    wrong: false
  - text: It requests half of each.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 132
      end: 138
    wrong: false
- question: How many admin pods run in production?
  wrong: 'Invented: no file says so.'
  sentences:
  - text: The autoscaler's minimum and maximum are both 6 in production.
    cites:
    - path: helmfile/overrides/notify/admin.yaml.gotmpl
      start: 110
      end: 113
    wrong: false
  - text: A disruption budget keeps at least two available.
    cites:
    - path: helmfile/overrides/notify/admin.yaml.gotmpl
      start: 116
      end: 118
    wrong: false
  - text: The count was fixed at that level after an outage in March.
    cites: []
    wrong: true
- question: Is dev's database pool smaller?
  wrong: false
  sentences:
  - text: Yes, dev's API pool size is 4, a quarter of production's 16.
    cites:
    - path: helmfile/overrides/dev.env
      start: 50
      end: 50
    - path: helmfile/overrides/production.env
      start: 51
      end: 51
    wrong: false
  - text: If dev is running out of connections, that is the setting to raise.
    cites: []
    wrong: false
- question: Which secrets does document download use?
  wrong: It comes from MANIFEST_DOCUMENT_DOWNLOAD_API_KEY.
  sentences:
  - text: It has two secrets, `SECRET_KEY` and `AUTH_TOKENS`.
    cites:
    - path: helmfile/overrides/notify/document-download.yaml.gotmpl
      start: 16
      end: 18
    wrong: false
  - text: '`AUTH_TOKENS` comes from `MANIFEST_ADMIN_CLIENT_SECRET`.'
    cites:
    - path: helmfile/overrides/notify/document-download.yaml.gotmpl
      start: 16
      end: 18
    wrong: true
  - text: Take care to rotate them together with their callers.
    cites: []
    wrong: false
- question: How is gunicorn configured for the API in production?
  wrong: false
  sentences:
  - text: The API uses eight gthread workers with six threads each.
    cites:
    - path: helmfile/overrides/production.env
      start: 46
      end: 48
    wrong: false
- question: Does the API autoscale?
  wrong: false
  sentences:
  - text: No, autoscaling is disabled and the replica count is fixed at 8.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 105
      end: 108
    wrong: false
  - text: Staging also has a spot deployment that scales from 2 to 8.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 159
      end: 164
    wrong: false
- question: Which Karpenter version do we use?
  wrong: false
  sentences:
  - text: Both the karpenter and karpenter-crd charts are pinned to 1.3.2.
    cites:
    - path: helmfile/helmfile.yaml.gotmpl
      start: 168
      end: 186
    wrong: false
