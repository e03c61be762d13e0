source: github.com/cds-snc/notification-manifests
commit: 609853e2411fbd8232c38c62ef45a39f48d4f574
answers:
- question: Is document-download the same in staging and production?
  wrong: false
  sentences:
  - text: Yes, both are on b52aafd.
    cites:
    - path: helmfile/overrides/staging.env
      start: 3
      end: 3
    - path: helmfile/overrides/production.env
      start: 3
      end: 3
    wrong: false
- question: Is Freshdesk enabled on staging?
  wrong: It says "enabled" where the cited lines give "disabled".
  sentences:
  - text: Freshdesk is enabled on staging.
    cites:
    - path: helmfile/overrides/staging.env
      start: 28
      end: 28
    wrong: true
- question: Is the debug route reachable in production?
  wrong: false
  sentences:
  - text: '`ALLOW_DEBUG_ROUTE` is false in production, whereas staging allows it.'
    cites:
    - path: helmfile/overrides/production.env
      start: 10
      end: 10
    - path: helmfile/overrides/staging.env
      start: 10
      end: 10
    wrong: false
- question: How long can a scheduled script run?
  wrong: false
  sentences:
  - text: The default hard timeout is 43200 seconds, i.e. 12 hours.
    cites:
    - path: README.md
      start: 68
      end: 72
    wrong: false
  - text: If your script needs longer, raise that value for it.
    cites: []
    wrong: false
- question: Where does the API send Pinpoint traffic?
  wrong: It says "us-west-1" where the cited lines give "us-west-2".
  sentences:
  - text: Pinpoint is used in us-west-1, while the API's main region is ca-central-1.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 45
      end: 46
    wrong: true
- question: When does Velero back up?
  wrong: false
  sentences:
  - text: The `nightly-full-cluster` schedule runs at midnight over all namespaces and keeps each backup for ten days.
    cites:
    - path: helmfile/overrides/system/velero.yaml.gotmpl
      start: 66
      end: 74
    wrong: false
- question: Does production have a VPA on the API?
  wrong: false
  sentences:
  - text: No; the vertical pod autoscaler is only enabled when the environment is not production.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 154
      end: 157
    wrong: false
- question: Does the API run on spot nodes?
  wrong: false
  sentences:
  - text: Its node selector asks for `ON_DEMAND` capacity.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 151
      end: 152
    wrong: false
  - text: Staging adds a spot deployment that scales from 2 to 8 pods.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 159
      end: 164
    wrong: false
- question: How far does document-download scale?
  wrong: It says "6" where the cited lines give "4".
  sentences:
  - text: It autoscales from 2 to 6 pods in every environment.
    cites:
    - path: helmfile/overrides/notify/document-download.yaml.gotmpl
      start: 54
      end: 55
    wrong: true
- question: How many attachments does the API allow?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: '`ATTACHMENT_NUM_LIMIT` is 10.'
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 50
      end: 50
    wrong: false
  - text: Health Canada's services are exempt and may send up to 25.
    cites: []
    wrong: true
- question: Which API build is on staging?
  wrong: It says "f3d0489" where the cited lines give "f3d0498".
  sentences:
  - text: Staging runs the API at `f3d0489`.
    cites:
    - path: helmfile/overrides/staging.env
      start: 1
      end: 2
    wrong: true
- question: Which cert-manager version is deployed?
  wrong: It says "v1.17.2" where the cited lines give "v1.17.0".
  sentences:
  - text: The helmfile pins cert-manager at v1.17.2.
    cites:
    - path: helmfile/helmfile.yaml.gotmpl
      start: 328
      end: 336
    wrong: true
- question: How many API pods must stay up during a drain?
  wrong: It says "3" where the cited lines give "2".
  sentences:
  - text: The API's disruption budget keeps at least 3 pods available.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 140
      end: 142
    wrong: true
- question: What rate limiter does production use for SMS?
  wrong: It says "RedisSlidingWindowRateLimiter" where the cited lines give "RedisTokenBucketRateLimiter".
  sentences:
  - text: Delivery is limited to 40 per second.
    cites:
    - path: helmfile/overrides/production.env
      start: 35
      end: 35
    wrong: false
  - text: The backend is `RedisSlidingWindowRateLimiter`.
    cites:
    - path: helmfile/overrides/production.env
      start: 36
      end: 36
    wrong: true
- question: Which host does admin get articles from?
  wrong: It says "articles.canada.ca" where the cited lines give "articles.alpha.canada.ca".
  sentences:
  - text: '`GC_ARTICLES_API` points at articles.canada.ca, under `/notification-gc-notify`.'
    cites:
    - path: helmfile/overrides/notify/admin.yaml.gotmpl
      start: 38
      end: 38
    wrong: true
- question: Is X-Ray tracing on?
  wrong: false
  sentences:
  - text: It is on in production.
    cites:
    - path: helmfile/overrides/production.env
      start: 17
      end: 18
    wrong: false
  - text: In dev, both tracing and the SDK are switched off.
    cites:
    - path: helmfile/overrides/dev.env
      start: 17
      end: 18
    wrong: false
- question: What does the Velero node agent request?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: Each node agent requests 500m CPU and 512Mi of memory.
    cites:
    - path: helmfile/overrides/system/velero.yaml.gotmpl
      start: 49
      end: 59
    wrong: false
  - text: The agents are scaled to zero on weekends to save cost.
    cites: []
    wrong: true
- question: What tags does dev run?
  wrong: false
  sentences:
  - text: 'Dev tracks `latest` for all four images: admin, API, document download and documentation.'
    cites:
    - path: helmfile/overrides/dev.env
      start: 1
      end: 4
    wrong: false
- question: Which Falco chart is installed?
  wrong: false
  sentences:
  - text: Falco is installed from `falco/falco` at 8.0.1, into the `falco` namespace.
    cites:
    - path: helmfile/helmfile.yaml.gotmpl
      start: 458
      end: 467
    wrong: false
- question: How is gunicorn set up for the production API?
  wrong: false
  sentences:
  - text: It uses the `gthread` worker class, with eight workers of six threads each.
    cites:
    - path: helmfile/overrides/production.env
      start: 46
      end: 48
    wrong: false
