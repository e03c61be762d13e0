source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
answers:
- question: How big is the portal's private work area on idfprod?
  wrong: It is 40Gi on idfprod; 20Gi is idfint's.
  sentences:
  - text: The private work area on idfprod is a 20Gi volume.
    cites:
    - path: applications/portal/values-idfprod.yaml
      start: 10
      end: 13
    wrong: true
  - text: It uses the `standard-rwo` storage class.
    cites:
    - path: applications/portal/values-idfprod.yaml
      start: 13
      end: 13
    wrong: false
- question: How many bot identities does noteburst have in idfprod?
  wrong: false
  sentences:
  - text: Six identities are listed, `bot-noteburst001` through `bot-noteburst006`.
    cites:
    - path: applications/noteburst/values-idfprod.yaml
      start: 7
      end: 15
    wrong: false
- question: Does wobbly use Cloud SQL on idfprod?
  wrong: false
  sentences:
  - text: Yes, Cloud SQL is enabled for wobbly on idfprod.
    cites:
    - path: applications/wobbly/values-idfprod.yaml
      start: 4
      end: 5
    wrong: false
  - text: It connects to the instance science-platform-stable-0c29612b in us-central1.
    cites:
    - path: applications/wobbly/values-idfprod.yaml
      start: 6
      end: 6
    wrong: false
  - text: The proxy sidecar uses the `gce-proxy` image at tag 1.38.3.
    cites:
    - path: applications/wobbly/values.yaml
      start: 111
      end: 116
    wrong: false
- question: Which cert-manager chart do we use?
  wrong: The version is v1.21.1.
  sentences:
  - text: Phalanx depends on cert-manager chart v1.21.0 from charts.jetstack.io.
    cites:
    - path: applications/cert-manager/Chart.yaml
      start: 8
      end: 11
    wrong: true
- question: How much Sentry tracing does SIA do?
  wrong: false
  sentences:
  - text: On idfprod SIA samples 10% of traces.
    cites:
    - path: applications/sia/values-idfprod.yaml
      start: 28
      end: 29
    wrong: false
  - text: On idfint it samples all of them.
    cites:
    - path: applications/sia/values-idfint.yaml
      start: 34
      end: 35
    wrong: false
- question: What storage does noteburst's Redis use on idfprod?
  wrong: It uses premium-rwo.
  sentences:
  - text: Noteburst's Redis uses the standard-rwo storage class on idfprod.
    cites:
    - path: applications/noteburst/values-idfprod.yaml
      start: 19
      end: 21
    wrong: true
- question: Are Slack alerts on for datalinker in idfprod?
  wrong: 'idfprod sets slackAlerts: true.'
  sentences:
  - text: 'The chart''s default is `slackAlerts: false`.'
    cites:
    - path: applications/datalinker/values.yaml
      start: 59
      end: 60
    wrong: false
  - text: On idfprod, Slack alerts are also disabled.
    cites:
    - path: applications/datalinker/values-idfprod.yaml
      start: 1
      end: 4
    wrong: true
  - text: Metrics are enabled there.
    cites:
    - path: applications/datalinker/values-idfprod.yaml
      start: 2
      end: 3
    wrong: false
- question: What are the default API quotas on idfprod?
  wrong: vo-cutouts has 35; 70 is sia's.
  sentences:
  - text: TAP and HiPS each have a default quota of 1,000.
    cites:
    - path: applications/gafaelfawr/values-idfprod.yaml
      start: 58
      end: 65
    wrong: false
  - text: The quota for vo-cutouts is 70.
    cites:
    - path: applications/gafaelfawr/values-idfprod.yaml
      start: 58
      end: 65
    wrong: true
  - text: Let me know if you need the notebook quotas too.
    cites: []
    wrong: false
- question: How does qserv-kafka scale on idfprod?
  wrong: The limit is 500Mi, not 500Gi.
  sentences:
  - text: The slow worker autoscales between 4 and 50 replicas.
    cites:
    - path: applications/qserv-kafka/values-idfprod.yaml
      start: 12
      end: 15
    wrong: false
  - text: Its Redis is limited to 500Gi of memory.
    cites:
    - path: applications/qserv-kafka/values-idfprod.yaml
      start: 16
      end: 20
    wrong: true
- question: How many CI users does mobu have on idfprod?
  wrong: There are four users.
  sentences:
  - text: Mobu's GitHub CI app has five bot users.
    cites:
    - path: applications/mobu/values-idfprod.yaml
      start: 13
      end: 17
    wrong: true
  - text: It accepts the `lsst-sqre` and `lsst` organisations.
    cites:
    - path: applications/mobu/values-idfprod.yaml
      start: 9
      end: 12
    wrong: false
- question: How long are HiPS responses cached?
  wrong: false
  sentences:
  - text: The chart's default `cacheMaxAge` is one hour.
    cites:
    - path: applications/hips/values.yaml
      start: 15
      end: 21
    wrong: false
- question: Does hips run more pods in production than in integration?
  wrong: false
  sentences:
  - text: 'Yes, idfprod runs twice as many: 4 replicas against 2 on idfint.'
    cites:
    - path: applications/hips/values-idfprod.yaml
      start: 1
      end: 1
    - path: applications/hips/values-idfint.yaml
      start: 1
      end: 1
    wrong: false
- question: Which Butler repositories exist on idfint?
  wrong: false
  sentences:
  - text: 'idfint serves four repositories: dp02, dp1, dp2 and prompt.'
    cites:
    - path: applications/butler/values-idfint.yaml
      start: 10
      end: 22
    wrong: false
  - text: idfprod has the first three but not `prompt`.
    cites:
    - path: applications/butler/values-idfprod.yaml
      start: 9
      end: 18
    wrong: false
  - text: This reflects the repository only; I can't see what is currently synced.
    cites: []
    wrong: false
- question: Which Gafaelfawr version does idfdemo run?
  wrong: false
  sentences:
  - text: idfdemo overrides the image tag with `tickets-DM-52819B`.
    cites:
    - path: applications/gafaelfawr/values-idfdemo.yaml
      start: 3
      end: 4
    wrong: false
  - text: Environments without an override get the chart's appVersion, 15.4.1.
    cites:
    - path: applications/gafaelfawr/Chart.yaml
      start: 8
      end: 8
    - path: applications/gafaelfawr/values.yaml
      start: 288
      end: 291
    wrong: false
  - text: You may want to check whether that override is still needed.
    cites: []
    wrong: false
- question: Where do cutouts get stored in production?
  wrong: 'Invented: nothing says the bucket is replicated.'
  sentences:
  - text: Results go to `gs://rubin-cutouts-stable-us-central1-output/`.
    cites:
    - path: applications/vo-cutouts/values-idfprod.yaml
      start: 1
      end: 3
    wrong: false
  - text: Ten cutout workers produce them.
    cites:
    - path: applications/vo-cutouts/values-idfprod.yaml
      start: 4
      end: 5
    wrong: false
  - text: The bucket is replicated to a second region every night.
    cites: []
    wrong: true
- question: What LDAP server does Gafaelfawr use on idfprod?
  wrong: The server is ldap.cilogon.org.
  sentences:
  - text: It uses `ldaps://ldap.lsst.cloud`.
    cites:
    - path: applications/gafaelfawr/values-idfprod.yaml
      start: 19
      end: 21
    wrong: true
  - text: Users are searched by `voPersonApplicationUID`.
    cites:
    - path: applications/gafaelfawr/values-idfprod.yaml
      start: 26
      end: 27
    wrong: false
- question: When does wobbly's maintenance job run?
  wrong: false
  sentences:
  - text: It runs hourly, at eight minutes past.
    cites:
    - path: applications/wobbly/values.yaml
      start: 140
      end: 142
    wrong: false
  - text: Each run has a 5-minute deadline, and finished jobs are cleaned up after a day.
    cites:
    - path: applications/wobbly/values.yaml
      start: 143
      end: 150
    wrong: false
- question: What resources does the portal get on idfprod?
  wrong: false
  sentences:
  - text: On idfprod each portal pod requests 1 CPU and 16 GiB of memory, and can burst to 6 CPUs and 90 GiB.
    cites:
    - path: applications/portal/values-idfprod.yaml
      start: 27
      end: 33
    wrong: false
  - text: There are four replicas.
    cites:
    - path: applications/portal/values-idfprod.yaml
      start: 1
      end: 1
    wrong: false
- question: Where does herald read alerts from on idfprod?
  wrong: false
  sentences:
  - text: Herald reads from the "rubin-alert-archive" bucket under the prefix `v2/alerts`.
    cites:
    - path: applications/herald/values-idfprod.yaml
      start: 7
      end: 9
    wrong: false
  - text: The S3 endpoint is sdfdatas3.slac.stanford.edu.
    cites:
    - path: applications/herald/values-idfprod.yaml
      start: 11
      end: 11
    wrong: false
- question: What is wobbly's memory limit?
  wrong: The limit is 250Mi; 150Mi is the request.
  sentences:
  - text: Wobbly's memory limit is 150Mi.
    cites:
    - path: applications/wobbly/values.yaml
      start: 86
      end: 92
    wrong: true
  - text: Its CPU limit is 1.2 cores.
    cites:
    - path: applications/wobbly/values.yaml
      start: 86
      end: 88
    wrong: false
