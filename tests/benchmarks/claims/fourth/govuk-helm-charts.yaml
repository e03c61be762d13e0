source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
answers:
- question: Is there a data sync period in production?
  wrong: false
  sentences:
  - text: No, `GOVUK_DATA_SYNC_PERIOD` is set only outside production, where it spans 22:00 to 08:00.
    cites:
    - path: charts/app-config/templates/env-configmap.yaml
      start: 38
      end: 40
    wrong: false
- question: Which port do apps expose metrics on?
  wrong: It says "9349" where the cited lines give "9394".
  sentences:
  - text: The default metrics port is 9349.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 152
      end: 152
    wrong: true
- question: Does account-api run migrations in production?
  wrong: It says "disabled" where the cited lines give "enabled".
  sentences:
  - text: Database migrations are disabled for account-api in production.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 54
      end: 68
    wrong: true
- question: How often are external secrets refreshed?
  wrong: false
  sentences:
  - text: The generic chart refreshes them hourly.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 173
      end: 175
    wrong: false
  - text: A comment there asks you not to shorten that much, for etcd's sake.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 174
      end: 174
    wrong: false
- question: Where are CSP reports sent in staging?
  wrong: It says "csp.staging.publishing.service.gov.uk" where the cited lines give "csp-reporter.staging.publishing.service.gov.uk".
  sentences:
  - text: They go to csp.staging.publishing.service.gov.uk.
    cites:
    - path: charts/app-config/values-staging.yaml
      start: 11
      end: 11
    wrong: true
- question: How many production pods may be disrupted at once?
  wrong: false
  sentences:
  - text: The default budget allows two to be unavailable.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 15
      end: 16
    wrong: false
- question: Which signon release is in production?
  wrong: It says "v2812" where the cited lines give "v2821".
  sentences:
  - text: Production is on signon v2812.
    cites:
    - path: charts/app-config/image-tags/production/signon
      start: 1
      end: 1
    wrong: true
- question: Which nginx image do apps use?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: The sidecar is `public.ecr.aws/nginx/nginx` at the `stable` tag.
    cites:
    - path: charts/generic-govuk-app/values.yaml
      start: 89
      end: 92
    wrong: false
  - text: A nightly job restarts every pod so that new builds are picked up.
    cites: []
    wrong: true
- question: Are all charts versioned?
  wrong: false
  sentences:
  - text: No, most are deployed by Argo CD and don't use `Chart.Version`.
    cites:
    - path: README.md
      start: 14
      end: 16
    wrong: false
  - text: The few that Terraform installs are packaged and pushed when a version change is merged.
    cites:
    - path: README.md
      start: 18
      end: 22
    wrong: false
- question: Which frontend release is live?
  wrong: false
  sentences:
  - text: Production has frontend v1796, the same as staging.
    cites:
    - path: charts/app-config/image-tags/production/frontend
      start: 1
      end: 1
    - path: charts/app-config/image-tags/staging/frontend
      start: 1
      end: 1
    wrong: false
- question: When are whitehall's review reminders sent?
  wrong: It says "11:30" where the cited lines give "10:30".
  sentences:
  - text: '`send-review-reminders` runs daily at 11:30 in production.'
    cites:
    - path: charts/app-config/values-production.yaml
      start: 3836
      end: 3838
    wrong: true
- question: When does publisher fetch mail?
  wrong: false
  sentences:
  - text: In production the `mail-fetcher` task runs `script/mail_fetcher` every five minutes.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 2333
      end: 2335
    wrong: false
- question: How long do pods get to shut down?
  wrong: false
  sentences:
  - text: The grace period defaults to 30 seconds, and the app container sleeps for 25 of them before stopping.
    cites:
    - path: charts/generic-govuk-app/templates/deployment.yaml
      start: 28
      end: 28
    - path: charts/generic-govuk-app/templates/deployment.yaml
      start: 142
      end: 145
    wrong: false
- question: Do apps get a service account token?
  wrong: false
  sentences:
  - text: 'Not by default: the token is mounted only when `serviceAccount.enabled` is true, and the chart leaves that off.'
    cites:
    - path: charts/generic-govuk-app/templates/deployment.yaml
      start: 29
      end: 34
    - path: charts/generic-govuk-app/values.yaml
      start: 177
      end: 179
    wrong: false
- question: Which ConfigMap does asset-manager's nginx use?
  wrong: It says "asset-manager-nginx-config" where the cited lines give "asset-manager-nginx-conf".
  sentences:
  - text: It doesn't create the default one, and uses `asset-manager-nginx-config` instead.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 189
      end: 191
    wrong: true
- question: Where do traces go?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: Apps export them to `tempo-distributor` in the monitoring namespace, on port 4318.
    cites:
    - path: charts/app-config/templates/env-configmap.yaml
      start: 42
      end: 43
    wrong: false
  - text: A copy is also forwarded to Honeycomb for the publishing teams.
    cites: []
    wrong: true
- question: What are finder-frontend's production resources?
  wrong: false
  sentences:
  - text: Each pod requests 600m CPU and 1Gi, and is capped at four cores and 2Gi.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 1252
      end: 1262
    wrong: false
  - text: I'd look at real usage before lowering either.
    cites: []
    wrong: false
- question: What does bouncer's load balancer listen on?
  wrong: false
  sentences:
  - text: In production it is internet-facing and listens only for plain HTTP on port 80.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 296
      end: 303
    wrong: false
- question: How much memory can content-block-manager use?
  wrong: It says "3Gi" where the cited lines give "5Gi".
  sentences:
  - text: In production the app is limited to 3Gi and four CPUs.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 469
      end: 482
    wrong: true
  - text: Its nginx read timeout is 60s.
    cites:
    - path: charts/app-config/values-production.yaml
      start: 495
      end: 495
    wrong: false
- question: How many old ReplicaSets are kept?
  wrong: It says "five" where the cited lines give "two".
  sentences:
  - text: The Deployment keeps five old revisions.
    cites:
    - path: charts/generic-govuk-app/templates/deployment.yaml
      start: 14
      end: 16
    wrong: true
