source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
answers:
- question: What is SIA's default memory limit?
  wrong: It says "16Gi" where the cited lines give "32Gi".
  sentences:
  - text: SIA requests 2Gi and is limited to 16Gi.
    cites:
    - path: applications/sia/values.yaml
      start: 98
      end: 104
    wrong: true
- question: Which Herald release is pinned?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: Herald's appVersion is 0.3.0.
    cites:
    - path: applications/herald/Chart.yaml
      start: 8
      end: 8
    wrong: false
  - text: It is due to be merged into Semaphore next quarter.
    cites: []
    wrong: true
- question: Who can open Times Square on idfprod?
  wrong: false
  sentences:
  - text: The default ingress scope is `exec:admin`.
    cites:
    - path: applications/times-square/values-idfprod.yaml
      start: 1
      end: 2
    wrong: false
  - text: On idfprod only `g_admins` is granted that scope.
    cites:
    - path: applications/gafaelfawr/values-idfprod.yaml
      start: 80
      end: 82
    wrong: false
- question: Which Vault chart is used?
  wrong: false
  sentences:
  - text: The `vault` dependency is version 0.34.1, from helm.releases.hashicorp.com.
    cites:
    - path: applications/vault/Chart.yaml
      start: 5
      end: 8
    wrong: false
- question: Which Semaphore release is pinned?
  wrong: It says "2.1.0" where the cited lines give "2.0.0".
  sentences:
  - text: The chart's appVersion is 2.1.0.
    cites:
    - path: applications/semaphore/Chart.yaml
      start: 12
      end: 12
    wrong: true
- question: How often does the Portal clean up on idfint?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: The cleanup interval is one hour.
    cites:
    - path: applications/portal/values-idfint.yaml
      start: 3
      end: 4
    wrong: false
  - text: Users are emailed ten minutes before their files are removed.
    cites: []
    wrong: true
- question: How does Wobbly reach its database?
  wrong: false
  sentences:
  - text: When Cloud SQL is enabled it connects to `localhost`; otherwise it uses the URL in `config.databaseUrl`.
    cites:
    - path: applications/wobbly/templates/configmap.yaml
      start: 22
      end: 26
    wrong: false
- question: How many cutout workers does idfprod run?
  wrong: false
  sentences:
  - text: Ten.
    cites:
    - path: applications/vo-cutouts/values-idfprod.yaml
      start: 4
      end: 5
    wrong: false
  - text: Their results go to the `rubin-cutouts-stable-us-central1-output` bucket.
    cites:
    - path: applications/vo-cutouts/values-idfprod.yaml
      start: 1
      end: 3
    wrong: false
- question: What is the demo environment's hostname?
  wrong: It says "data-demo.lsst.cloud" where the cited lines give "demo.lsst.cloud".
  sentences:
  - text: idfdemo is at data-demo.lsst.cloud.
    cites:
    - path: environments/values-idfdemo.yaml
      start: 1
      end: 2
    wrong: true
- question: How many notebook CPUs may a user have on idfint?
  wrong: It says "12" where the cited lines give "15".
  sentences:
  - text: The default quota is 12 CPUs.
    cites:
    - path: applications/gafaelfawr/values-idfint.yaml
      start: 51
      end: 57
    wrong: true
- question: Which data releases can ordinary users see on idfprod?
  wrong: false
  sentences:
  - text: Members of `g_users` are mapped to dp0.2, dp0.3, dp1 and dp2.
    cites:
    - path: applications/gafaelfawr/values-idfprod.yaml
      start: 44
      end: 51
    wrong: false
- question: Does the HiPS server run as root?
  wrong: false
  sentences:
  - text: It runs as the non-root user 1000, with a read-only root filesystem and privilege escalation disabled.
    cites:
    - path: applications/hips/templates/deployment.yaml
      start: 82
      end: 99
    wrong: false
- question: Where do new users enroll on idfprod?
  wrong: It says "login.lsst.cloud" where the cited lines give "id.lsst.cloud".
  sentences:
  - text: Enrollment starts at login.lsst.cloud.
    cites:
    - path: applications/gafaelfawr/values-idfprod.yaml
      start: 15
      end: 17
    wrong: true
- question: In what order do weekly updates roll out?
  wrong: false
  sentences:
  - text: They go to idfdev first, then idfint, and finally idfprod.
    cites:
    - path: docs/admin/upgrade-windows.rst
      start: 18
      end: 22
    wrong: false
- question: What does datalinker request by default?
  wrong: false
  sentences:
  - text: It requests 50m of CPU and 125Mi of memory, with limits of one core and 300Mi.
    cites:
    - path: applications/datalinker/values.yaml
      start: 76
      end: 82
    wrong: false
- question: What is the idfprod cluster called?
  wrong: It says "rsp-stable" where the cited lines give "rsp-prod".
  sentences:
  - text: It is the `rsp-stable` cluster in us-central1.
    cites:
    - path: environments/values-idfprod.yaml
      start: 8
      end: 11
    wrong: true
- question: Can I deploy from a fork?
  wrong: false
  sentences:
  - text: No, the change has to be on a branch of the Phalanx repository itself.
    cites:
    - path: docs/developers/deploy-from-a-branch.rst
      start: 20
      end: 32
    wrong: false
- question: How many connections does qserv-kafka open on idfint?
  wrong: It says "50" where the cited lines give "55".
  sentences:
  - text: It allows up to 50 REST connections to Qserv.
    cites:
    - path: applications/qserv-kafka/values-idfint.yaml
      start: 10
      end: 13
    wrong: true
  - text: Logging there is at `DEBUG`.
    cites:
    - path: applications/qserv-kafka/values-idfint.yaml
      start: 3
      end: 3
    wrong: false
- question: Does datalinker send Slack alerts on idfprod?
  wrong: It says "turned off" where the cited lines give "enabled".
  sentences:
  - text: Slack alerts are turned off for datalinker on idfprod.
    cites:
    - path: applications/datalinker/values-idfprod.yaml
      start: 1
      end: 4
    wrong: true
- question: Which GitHub orgs can use mobu's CI on idfprod?
  wrong: false
  sentences:
  - text: The CI app accepts `lsst-sqre` and `lsst`, and runs as one of four bot users.
    cites:
    - path: applications/mobu/values-idfprod.yaml
      start: 9
      end: 17
    wrong: false
