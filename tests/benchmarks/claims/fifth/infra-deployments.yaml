source: github.com/redhat-appstudio/infra-deployments
commit: e952b7605e4f38dd6ae222177fb26dfb56405528
answers:
- question: Which CLI image does the admin checker use?
  wrong: The answer says v4.14; the cited lines have v4.12.
  sentences:
  - text: It uses `ose-cli` v4.14 from registry.redhat.io.
    cites:
    - path: components/authentication/base/admin-checker/cronjob.yaml
      start: 12
      end: 13
    wrong: true
- question: How much does the production build-service controller reserve?
  wrong: false
  sentences:
  - text: Requests and limits are identical, at half a CPU core and 4Gi of memory.
    cites:
    - path: components/build-service/production/base/manager_resources_patch.yaml
      start: 10
      end: 17
    wrong: false
- question: What are the integration pipeline timeouts in production?
  wrong: false
  sentences:
  - text: A pipeline gets six hours overall, with four for its tasks and two for `finally`.
    cites:
    - path: components/integration/production/base/kustomization.yaml
      start: 24
      end: 28
    wrong: false
- question: Does the integration controller use leader election?
  wrong: The answer says enabled; the cited lines have --leader-elect=false.
  sentences:
  - text: Leader election is enabled in production, and the manager's CPU limit is 600m.
    cites:
    - path: components/integration/production/base/manager_resources_patch.yaml
      start: 10
      end: 16
    wrong: true
- question: How does HAS differ between base and production?
  wrong: false
  sentences:
  - text: The base sets `ENVIRONMENT` to `development`, while production sets it to `production`.
    cites:
    - path: components/has/base/kustomization.yaml
      start: 22
      end: 25
    - path: components/has/production/kustomization.yaml
      start: 24
      end: 27
    wrong: false
  - text: Production also uses the `redhat-appstudio-appdata` GitHub organisation.
    cites:
    - path: components/has/production/kustomization.yaml
      start: 19
      end: 23
    wrong: false
- question: When are pull request images pruned?
  wrong: 'Invented, uncited sentence: Images younger than 45 days are always spared.'
  sentences:
  - text: The pruner runs at 01:00 every day.
    cites:
    - path: components/image-controller/production/stone-prd-rh01/resources/konflux-ci-pull-request-builds-pruner-cronjob.yaml
      start: 4
      end: 7
    wrong: false
  - text: It targets `pull-request-builds` in the `konflux-ci` namespace.
    cites:
    - path: components/image-controller/production/stone-prd-rh01/resources/konflux-ci-pull-request-builds-pruner-cronjob.yaml
      start: 22
      end: 25
    wrong: false
  - text: Images younger than 45 days are always spared.
    cites: []
    wrong: true
- question: Which branch does the build-service ApplicationSet follow?
  wrong: 'The answer says `production`; the cited lines have targetRevision: main.'
  sentences:
  - text: It tracks `production` and deploys into the `build-service` namespace.
    cites:
    - path: argo-cd-apps/base/member/infra-deployments/build-service/build-service.yaml
      start: 41
      end: 47
    wrong: true
- question: Will Argo revert manual edits to build-service?
  wrong: false
  sentences:
  - text: Yes, it syncs automatically with both self-heal and pruning turned on.
    cites:
    - path: argo-cd-apps/base/member/infra-deployments/build-service/build-service.yaml
      start: 48
      end: 51
    wrong: false
  - text: Make your change in Git instead.
    cites: []
    wrong: false
- question: Is the staging disaster recovery job active?
  wrong: false
  sentences:
  - text: No, it is scheduled for 02:00 each day but is currently suspended.
    cites:
    - path: components/disaster-recovery/staging/base/cronjob.yaml
      start: 5
      end: 11
    wrong: false
- question: When does the admin check run?
  wrong: false
  sentences:
  - text: '`check-cluster-admins` runs every Monday at 11:30 UTC.'
    cites:
    - path: components/authentication/base/admin-checker/cronjob.yaml
      start: 4
      end: 6
    wrong: false
  - text: It looks at the `cluster-admins` and `dedicated-admins` groups.
    cites:
    - path: components/authentication/base/admin-checker/cronjob.yaml
      start: 38
      end: 39
    wrong: false
- question: Which credentials do backups use?
  wrong: The answer says `backup-aws-credentials`; the cited lines have backup-s3-credentials.
  sentences:
  - text: Velero reads the `cloud` key of `backup-aws-credentials` and stores backups in us-east-1.
    cites:
    - path: components/backup/base/all-clusters/oadp/dpa.yaml
      start: 9
      end: 22
    wrong: true
- question: How is Velero throttled?
  wrong: false
  sentences:
  - text: Its client is held to 300 QPS with a burst of 500, and the resource timeout is 30 minutes.
    cites:
    - path: components/backup/base/all-clusters/oadp/dpa.yaml
      start: 24
      end: 30
    wrong: false
- question: How long can the disaster recovery job run?
  wrong: The answer says three hours; the cited lines have 7200.
  sentences:
  - text: It has a deadline of three hours, and concurrent runs are forbidden.
    cites:
    - path: components/disaster-recovery/staging/base/cronjob.yaml
      start: 8
      end: 14
    wrong: true
- question: How often are namespace claims cleaned up?
  wrong: false
  sentences:
  - text: The `namespace-claim-cleaner` CronJob in `crossplane-system` runs hourly, on the hour.
    cites:
    - path: components/crossplane-control-plane/base/cronjob.yaml
      start: 2
      end: 7
    wrong: false
- question: Which build-service revision does the production base use?
  wrong: false
  sentences:
  - text: The manifests and the image are both pinned to commit `5479148`.
    cites:
    - path: components/build-service/production/base/kustomization.yaml
      start: 6
      end: 13
    wrong: false
- question: Where is HAS deployed in production?
  wrong: 'Invented, uncited sentence: Every rollout there needs sign-off from two members of the security team.'
  sentences:
  - text: It goes into the `application-service` namespace.
    cites:
    - path: components/has/production/kustomization.yaml
      start: 36
      end: 36
    wrong: false
  - text: Every rollout there needs sign-off from two members of the security team.
    cites: []
    wrong: true
- question: Which console does integration link to?
  wrong: The answer says konflux-ui.apps.stone-prd-rh02.pg1f.p1.openshiftapps.com; the cited lines have konflux-ui.apps.stone-prd-rh01.pg1f.p1.openshiftapps.com.
  sentences:
  - text: The production base links to konflux-ui.apps.stone-prd-rh02.pg1f.p1.openshiftapps.com, under the name "Red Hat Konflux".
    cites:
    - path: components/integration/production/base/kustomization.yaml
      start: 14
      end: 18
    wrong: true
- question: What coverage does my patch need?
  wrong: false
  sentences:
  - text: Codecov's patch target is 80%, and it requires CI to pass.
    cites:
    - path: codecov.yml
      start: 1
      end: 8
    wrong: false
- question: Is Velero's node agent running?
  wrong: 'The answer says disabled; the cited lines have enable: true.'
  sentences:
  - text: The node agent is disabled in the base, with `kopia` as the uploader type.
    cites:
    - path: components/backup/base/all-clusters/oadp/dpa.yaml
      start: 33
      end: 35
    wrong: true
- question: How much memory does image-controller get in production?
  wrong: The answer says 8Gi; the cited lines have 6Gi.
  sentences:
  - text: The manager requests 8Gi of memory and 500m of CPU.
    cites:
    - path: components/image-controller/production/base/manager_resources_patch.yaml
      start: 10
      end: 17
    wrong: true
