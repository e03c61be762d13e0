source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
answers:
- question: How big is the Portal on idfprod?
  wrong: false
  sentences:
  - text: The Portal runs four replicas on idfprod.
    cites:
    - path: applications/portal/values-idfprod.yaml
      start: 1
      end: 1
    wrong: false
  - text: Each one asks for 16Gi of memory and may grow to 90Gi, with CPU capped at six cores.
    cites:
    - path: applications/portal/values-idfprod.yaml
      start: 27
      end: 33
    wrong: false
- question: How much storage does Times Square's Redis have on idfprod?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: It has a 20Gi volume on the `standard-rwo` class.
    cites:
    - path: applications/times-square/values-idfprod.yaml
      start: 12
      end: 15
    wrong: false
  - text: The volume is snapshotted every night and the snapshots are kept for two weeks.
    cites: []
    wrong: true
- question: Which GCP project hosts idfint?
  wrong: false
  sentences:
  - text: idfint lives in the `science-platform-int-dc5d` project, on the `rsp-int` cluster in us-central1.
    cites:
    - path: environments/values-idfint.yaml
      start: 9
      end: 12
    wrong: false
- question: Which mobu release is pinned?
  wrong: It says "19.2.1" where the cited lines give "19.1.1".
  sentences:
  - text: mobu's chart pins appVersion 19.2.1.
    cites:
    - path: applications/mobu/Chart.yaml
      start: 1
      end: 8
    wrong: true
- question: Does SIA trace every request?
  wrong: false
  sentences:
  - text: 'Not in production: idfprod samples 10% of traces.'
    cites:
    - path: applications/sia/values-idfprod.yaml
      start: 28
      end: 29
    wrong: false
  - text: On idfint the rate is 1, so everything is traced.
    cites:
    - path: applications/sia/values-idfint.yaml
      start: 34
      end: 35
    wrong: false
- question: How many TAP replicas run on idfprod?
  wrong: It says "six" where the cited lines give "four".
  sentences:
  - text: TAP runs six replicas there, with Kafka enabled.
    cites:
    - path: applications/tap/values-idfprod.yaml
      start: 1
      end: 6
    wrong: true
- question: What is the summit's hostname?
  wrong: It says "summit-rsp.lsst.codes" where the cited lines give "summit-lsp.lsst.codes".
  sentences:
  - text: The summit environment is served at summit-rsp.lsst.codes.
    cites:
    - path: environments/values-summit.yaml
      start: 1
      end: 2
    wrong: true
- question: Is it safe to run secrets sync with --regenerate?
  wrong: false
  sentences:
  - text: 'Only if you mean to reset the environment: it invalidates all user sessions and tokens, and breaks most running applications until their Secrets are recreated and they restart.'
    cites:
    - path: docs/admin/sync-secrets.rst
      start: 63
      end: 70
    wrong: false
- question: Which Nublado release is pinned?
  wrong: false
  sentences:
  - text: The chart's appVersion is 15.1.0.
    cites:
    - path: applications/nublado/Chart.yaml
      start: 1
      end: 8
    wrong: false
- question: What heap does ssotap get on idfint?
  wrong: false
  sentences:
  - text: The JVM heap is capped at 7G, inside a container memory limit of 8Gi.
    cites:
    - path: applications/ssotap/values-idfint.yaml
      start: 2
      end: 11
    wrong: false
  - text: That leaves little headroom, so I'd be careful about raising the heap alone.
    cites: []
    wrong: false
- question: Which ingress-nginx chart is used?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: The wrapper depends on ingress-nginx chart 4.15.1.
    cites:
    - path: applications/ingress-nginx/Chart.yaml
      start: 9
      end: 11
    wrong: false
  - text: The summit is held back on 4.9.0 because of a firewall incompatibility.
    cites: []
    wrong: true
- question: What are the API quotas on idfprod?
  wrong: It says "700" where the cited lines give "70".
  sentences:
  - text: By default a user gets 1000 for tap, 700 for sia and 35 for vo-cutouts.
    cites:
    - path: applications/gafaelfawr/values-idfprod.yaml
      start: 58
      end: 65
    wrong: true
- question: What log level does Times Square use on idfint?
  wrong: It says "INFO" where the cited lines give "DEBUG".
  sentences:
  - text: It logs at `INFO` on idfint.
    cites:
    - path: applications/times-square/values-idfint.yaml
      start: 5
      end: 6
    wrong: true
  - text: Its image pull policy there is `Always`.
    cites:
    - path: applications/times-square/values-idfint.yaml
      start: 1
      end: 2
    wrong: false
- question: Who can use the Portal admin pages on idfprod?
  wrong: false
  sentences:
  - text: The `exec:portal-admin` scope goes to members of `g_admins` and `g_portal_admins`.
    cites:
    - path: applications/gafaelfawr/values-idfprod.yaml
      start: 90
      end: 92
    wrong: false
- question: How does qserv-kafka scale on idfprod?
  wrong: false
  sentences:
  - text: Its slow workers autoscale between 4 and 50 replicas.
    cites:
    - path: applications/qserv-kafka/values-idfprod.yaml
      start: 12
      end: 15
    wrong: false
- question: Does Wobbly use Cloud SQL in production?
  wrong: false
  sentences:
  - text: Yes, Cloud SQL is switched on for Wobbly on idfprod, and it connects to the instance `science-platform-stable-0c29612b`.
    cites:
    - path: applications/wobbly/values-idfprod.yaml
      start: 4
      end: 7
    wrong: false
- question: How long may clients cache HiPS tiles?
  wrong: false
  sentences:
  - text: The chart's default `cacheMaxAge` is 3600 seconds, which is one hour.
    cites:
    - path: applications/hips/values.yaml
      start: 17
      end: 21
    wrong: false
  - text: You could override it per environment if that is too short.
    cites: []
    wrong: false
- question: Does Gafaelfawr act as an OIDC server on idfint?
  wrong: It says "disabled" where the cited lines give "enabled".
  sentences:
  - text: The OpenID Connect server is disabled on idfint.
    cites:
    - path: applications/gafaelfawr/values-idfint.yaml
      start: 43
      end: 44
    wrong: true
- question: Where is the Portal's shared work area on idfprod?
  wrong: It says "10.231.144.14" where the cited lines give "10.231.144.4".
  sentences:
  - text: It is an NFS mount of `/firefly-share/shared-workarea` from 10.231.144.14.
    cites:
    - path: applications/portal/values-idfprod.yaml
      start: 5
      end: 9
    wrong: true
  - text: Each pod also has a private 40Gi volume.
    cites:
    - path: applications/portal/values-idfprod.yaml
      start: 10
      end: 13
    wrong: false
- question: Which HiPS dataset is the default on idfprod?
  wrong: It says "dp03" where the cited lines give "dp02".
  sentences:
  - text: Requests fall back to the `dp03` bucket key.
    cites:
    - path: applications/hips/values-idfprod.yaml
      start: 13
      end: 13
    wrong: true
  - text: The buckets sit in the `data-curation-prod-fbdb` project.
    cites:
    - path: applications/hips/values-idfprod.yaml
      start: 14
      end: 14
    wrong: false
