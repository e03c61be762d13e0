source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
answers:
- question: Which Strimzi operator chart is installed?
  wrong: The dependency is 0.51.0; 0.39.0 is the wrapper's appVersion.
  sentences:
  - text: The strimzi-kafka-operator chart is at 0.39.0.
    cites:
    - path: applications/strimzi/Chart.yaml
      start: 7
      end: 11
    wrong: true
- question: Is Sentry on for Squareone?
  wrong: false
  sentences:
  - text: Yes, Sentry is enabled on idfprod, and it samples 100% of traces.
    cites:
    - path: applications/squareone/values-idfprod.yaml
      start: 13
      end: 14
    wrong: false
  - text: If that proves noisy, consider lowering the rate.
    cites: []
    wrong: false
- question: Which Argo CD chart is used?
  wrong: false
  sentences:
  - text: The `argo-cd` dependency is pinned at version 10.2.2 and comes from argoproj.github.io/argo-helm.
    cites:
    - path: applications/argocd/Chart.yaml
      start: 9
      end: 12
    wrong: false
  - text: Note that this is the chart version, not the version of Argo CD itself.
    cites: []
    wrong: false
- question: How is noteburst scaled on usdfprod?
  wrong: false
  sentences:
  - text: It has three replicas and three workers, sharing a pool of twenty bot identities.
    cites:
    - path: applications/noteburst/values-usdfprod.yaml
      start: 1
      end: 32
    wrong: false
  - text: By comparison, idfprod has just one worker.
    cites:
    - path: applications/noteburst/values-idfprod.yaml
      start: 7
      end: 8
    wrong: false
- question: Does Ook update its schema on deploy?
  wrong: updateSchema is true.
  sentences:
  - text: No, `updateSchema` is off on roundtable-prod.
    cites:
    - path: applications/ook/values-roundtable-prod.yaml
      start: 1
      end: 6
    wrong: true
  - text: It connects through Cloud SQL.
    cites:
    - path: applications/ook/values-roundtable-prod.yaml
      start: 24
      end: 27
    wrong: false
- question: What scheduled jobs does Ook run on roundtable-prod?
  wrong: false
  sentences:
  - text: The audit runs nightly at 02:30, followed an hour later by the ingest of updated documents.
    cites:
    - path: applications/ook/values-roundtable-prod.yaml
      start: 7
      end: 14
    wrong: false
  - text: That ingest looks back over a two-day window.
    cites:
    - path: applications/ook/values-roundtable-prod.yaml
      start: 11
      end: 14
    wrong: false
- question: What is the UK production hostname?
  wrong: false
  sentences:
  - text: The ukidacprod environment is served at https://rsp.lsst.ac.uk.
    cites:
    - path: environments/values-ukidacprod.yaml
      start: 1
      end: 2
    wrong: false
- question: How is TAP set up on idfprod?
  wrong: false
  sentences:
  - text: TAP runs 4 replicas with Kafka enabled.
    cites:
    - path: applications/tap/values-idfprod.yaml
      start: 1
      end: 6
    wrong: false
  - text: Three URL rewrite rules are configured.
    cites:
    - path: applications/tap/values-idfprod.yaml
      start: 8
      end: 13
    wrong: false
  - text: Its Cloud SQL database is called "tap".
    cites:
    - path: applications/tap/values-idfprod.yaml
      start: 17
      end: 21
    wrong: false
  - text: The UWS `maxActive` setting is 20.
    cites:
    - path: applications/tap/values-idfprod.yaml
      start: 23
      end: 24
    wrong: false
- question: Where does idfprod run?
  wrong: The region is us-central1.
  sentences:
  - text: It runs on the `rsp-prod` cluster in project science-platform-stable-6994.
    cites:
    - path: environments/values-idfprod.yaml
      start: 8
      end: 11
    wrong: false
  - text: The region is us-west1.
    cites:
    - path: environments/values-idfprod.yaml
      start: 8
      end: 11
    wrong: true
  - text: Its public name is data.lsst.cloud.
    cites:
    - path: environments/values-idfprod.yaml
      start: 2
      end: 2
    wrong: false
- question: Which service account does TAP use for Cloud SQL?
  wrong: It uses tap-service@; that is ssotap's account.
  sentences:
  - text: On idfprod it uses `ssotap@science-platform-stable-6994.iam.gserviceaccount.com`.
    cites:
    - path: applications/tap/values-idfprod.yaml
      start: 17
      end: 21
    wrong: true
- question: In what order do weekly updates roll out?
  wrong: false
  sentences:
  - text: Weekly updates go to idfdev first, then idfint, and finally idfprod.
    cites:
    - path: docs/admin/upgrade-windows.rst
      start: 18
      end: 22
    wrong: false
- question: How large is Times Square's Redis on idfprod?
  wrong: 'Invented: no such eviction period is set.'
  sentences:
  - text: Redis has a 20Gi volume on `standard-rwo`.
    cites:
    - path: applications/times-square/values-idfprod.yaml
      start: 12
      end: 15
    wrong: false
  - text: Rendered pages are evicted from it after thirty days.
    cites: []
    wrong: true
- question: What S3 endpoint does exposurelog use on the summit?
  wrong: The host is s3-butler.cp.lsst.org.
  sentences:
  - text: '`S3_ENDPOINT_URL` is https://s3-butler.ls.lsst.org.'
    cites:
    - path: applications/exposurelog/values-summit.yaml
      start: 12
      end: 13
    wrong: true
  - text: It connects to Postgres as "oods".
    cites:
    - path: applications/exposurelog/values-summit.yaml
      start: 16
      end: 17
    wrong: false
- question: How often does Ook refresh intersphinx data?
  wrong: It runs hourly, at minute 15.
  sentences:
  - text: The intersphinx refresh runs every 15 minutes.
    cites:
    - path: applications/ook/values-roundtable-prod.yaml
      start: 18
      end: 20
    wrong: true
  - text: The link-check recheck runs daily at 04:45.
    cites:
    - path: applications/ook/values-roundtable-prod.yaml
      start: 15
      end: 17
    wrong: false
- question: Which Nublado version do we deploy?
  wrong: Nublado is 15.1.0; 15.4.1 is Gafaelfawr's.
  sentences:
  - text: The chart deploys Nublado 15.4.1.
    cites:
    - path: applications/nublado/Chart.yaml
      start: 1
      end: 8
    wrong: true
  - text: I'd confirm in Argo CD that it has been synced.
    cites: []
    wrong: false
- question: Which datasets does Repertoire advertise in production?
  wrong: false
  sentences:
  - text: 'Five datasets are available on idfprod: dp02, dp03, dp1, dp2 and prompt.'
    cites:
    - path: applications/repertoire/values-idfprod.yaml
      start: 2
      end: 7
    wrong: false
- question: Which database does exposurelog use at the summit?
  wrong: false
  sentences:
  - text: It connects to **postgresdb01.cp.lsst.org**.
    cites:
    - path: applications/exposurelog/values-summit.yaml
      start: 5
      end: 6
    wrong: false
  - text: Narrativelog uses the same host.
    cites:
    - path: applications/narrativelog/values-summit.yaml
      start: 3
      end: 4
    wrong: false
- question: What GitHub app does Semaphore use on idfprod?
  wrong: idfprod's ID is 131502; that is idfint's.
  sentences:
  - text: The GitHub app is enabled.
    cites:
    - path: applications/semaphore/values-idfprod.yaml
      start: 1
      end: 2
    wrong: false
  - text: Its ID is 131457.
    cites:
    - path: applications/semaphore/values-idfprod.yaml
      start: 2
      end: 3
    wrong: true
- question: How many Squareone pods are there in production?
  wrong: It runs three.
  sentences:
  - text: Squareone runs two pods on idfprod.
    cites:
    - path: applications/squareone/values-idfprod.yaml
      start: 1
      end: 1
    wrong: true
  - text: The chart's default is one.
    cites:
    - path: applications/squareone/values.yaml
      start: 4
      end: 4
    wrong: false
- question: What are Semaphore's default resources?
  wrong: false
  sentences:
  - text: 'Semaphore asks for very little: 2m of CPU and 75Mi of memory.'
    cites:
    - path: applications/semaphore/values.yaml
      start: 69
      end: 75
    wrong: false
  - text: Its limits are a full core and 0.5Gi.
    cites:
    - path: applications/semaphore/values.yaml
      start: 69
      end: 72
    wrong: false
