source: github.com/cds-snc/notification-manifests
commit: 609853e2411fbd8232c38c62ef45a39f48d4f574
answers:
- question: Does the API use spot capacity?
  wrong: false
  sentences:
  - text: 'In staging it does: a spot deployment is enabled there and scales from 2 to 8 replicas.'
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 159
      end: 165
    wrong: false
- question: Is the admin service public?
  wrong: false
  sentences:
  - text: The chart defines an internal AWS load balancer on port 6012, and leaves its ingress disabled.
    cites:
    - path: helmfile/charts/notify-admin/values.yaml
      start: 47
      end: 55
    wrong: false
- question: Which SMTP host does the API use?
  wrong: The answer says email-smtp.ca-central-1.amazonaws.com; the cited lines have email-smtp.us-east-1.amazonaws.com.
  sentences:
  - text: '`AWS_SES_SMTP` points at email-smtp.ca-central-1.amazonaws.com.'
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 46
      end: 48
    wrong: true
- question: Where is the X-Ray daemon?
  wrong: 'Invented, uncited sentence: The daemon discards any segment that comes from a health check.'
  sentences:
  - text: The API sends to `xray-daemon-aws-xray.xray.svc.cluster.local:2000`.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 33
      end: 33
    wrong: false
  - text: The daemon discards any segment that comes from a health check.
    cites: []
    wrong: true
- question: What priority do API pods have?
  wrong: The answer says `critical-priority`; the cited lines have high-priority.
  sentences:
  - text: The chart gives them the `critical-priority` class.
    cites:
    - path: helmfile/charts/notify-api/values.yaml
      start: 19
      end: 19
    wrong: true
  - text: Rolling updates allow 25% surge and 25% unavailable.
    cites:
    - path: helmfile/charts/notify-api/values.yaml
      start: 13
      end: 17
    wrong: false
- question: Where do the Falco charts come from?
  wrong: The answer says https://charts.falco.org; the cited lines have https://falcosecurity.github.io/charts.
  sentences:
  - text: The `falco` repository is https://charts.falco.org.
    cites:
    - path: helmfile/helmfile.yaml.gotmpl
      start: 58
      end: 59
    wrong: true
- question: How does the API shut down?
  wrong: false
  sentences:
  - text: By default a pod sleeps for 90 seconds in its preStop hook, within a two-minute termination grace period.
    cites:
    - path: helmfile/charts/notify-api/values.yaml
      start: 21
      end: 25
    wrong: false
- question: What are document download's default limits?
  wrong: The answer says 400Mi; the cited lines have 800Mi.
  sentences:
  - text: It is limited to 400m of CPU and 400Mi of memory.
    cites:
    - path: helmfile/charts/notify-document-download/values.yaml
      start: 40
      end: 46
    wrong: true
- question: Which nodes does admin run on?
  wrong: 'Invented, uncited sentence: Those nodes are drained and replaced every Sunday at 04:00.'
  sentences:
  - text: The chart's node selector asks for `ON_DEMAND` capacity.
    cites:
    - path: helmfile/charts/notify-admin/values.yaml
      start: 98
      end: 99
    wrong: false
  - text: Those nodes are drained and replaced every Sunday at 04:00.
    cites: []
    wrong: true
- question: How many attachments are allowed?
  wrong: 'The answer says 15; the cited lines have ATTACHMENT_NUM_LIMIT: 10.'
  sentences:
  - text: The API's attachment limit is 15.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 50
      end: 50
    wrong: true
- question: Where do API traces go?
  wrong: false
  sentences:
  - text: When `FF_ENABLE_OTEL` is true, they are exported to `signoz-otel-collector.signoz.svc.cluster.local` on port 4318 using `http/protobuf`.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 55
      end: 63
    wrong: false
- question: Does admin have a disruption budget?
  wrong: 'The answer says disabled; the cited lines have enabled: true.'
  sentences:
  - text: The chart ships with its PodDisruptionBudget disabled, with `minAvailable` set to 2.
    cites:
    - path: helmfile/charts/notify-admin/values.yaml
      start: 94
      end: 96
    wrong: true
- question: How does document download scale by default?
  wrong: false
  sentences:
  - text: The chart autoscales between two and four replicas, aiming for 35% CPU utilisation.
    cites:
    - path: helmfile/charts/notify-document-download/values.yaml
      start: 60
      end: 64
    wrong: false
- question: Which AWS regions does the API use?
  wrong: false
  sentences:
  - text: Its main region is ca-central-1.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 46
      end: 46
    wrong: false
  - text: SES goes through us-east-1 and Pinpoint through us-west-2.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 45
      end: 47
    wrong: false
- question: Is notify-jobs installed in production?
  wrong: false
  sentences:
  - text: No, `notify-jobs` is only installed when the environment is staging or dev.
    cites:
    - path: helmfile/helmfile.yaml.gotmpl
      start: 102
      end: 104
    wrong: false
- question: Is Redis on for the API?
  wrong: 'The answer says turned off; the cited lines have REDIS_ENABLED: "1".'
  sentences:
  - text: Redis is turned off in the API override.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 36
      end: 36
    wrong: true
  - text: The queue prefix is `eks-notification-canada-ca`.
    cites:
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 38
      end: 38
    wrong: false
- question: Which environments does the helmfile define?
  wrong: false
  sentences:
  - text: 'There are five: sandbox, scratch, dev, staging and production.'
    cites:
    - path: helmfile/helmfile.yaml.gotmpl
      start: 1
      end: 16
    wrong: false
- question: Which version of the event logger do we install?
  wrong: false
  sentences:
  - text: '`k8s-event-logger` is pinned at 1.1.8 and goes into the `amazon-cloudwatch` namespace.'
    cites:
    - path: helmfile/helmfile.yaml.gotmpl
      start: 156
      end: 164
    wrong: false
- question: What version are the Karpenter CRDs?
  wrong: The answer says 1.3.3; the cited lines have 1.3.2.
  sentences:
  - text: The `karpenter-crd` chart is at 1.3.3, installed in step 0.
    cites:
    - path: helmfile/helmfile.yaml.gotmpl
      start: 168
      end: 176
    wrong: true
- question: How many API replicas are configured?
  wrong: false
  sentences:
  - text: The chart defaults to 2, but the override sets `replicaCount` to 8 and turns autoscaling off.
    cites:
    - path: helmfile/charts/notify-api/values.yaml
      start: 7
      end: 7
    - path: helmfile/overrides/notify/api.yaml.gotmpl
      start: 105
      end: 108
    wrong: false
