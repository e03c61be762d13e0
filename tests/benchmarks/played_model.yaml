# Written, played and labelled by a model. The quoted lines are from the public repositories that __main__.py names.
commits: {phalanx: 650a0ef2cb4428baf8412f4f762eddb2854e00d1, homelab: 55b728bd53c63993459c38bcb7ca6dd32e82ecb5, k8s-gitops: c56dc9de4d92391db64e0f1be6b54308107d50d0,
  govuk-helm-charts: 6aa2976855200d4d6339e6f086c3113286d752ef, storetheindex: f66194e72bc0bbe6166cba25b42eaea7e8fce7ff, notification-terraform: c446304ce2d4694eb82edf80f6a257eac02c404b,
  nerc-ocp-config: c257b1cf66e6e68db7a9af27d76b644fc233bab3, govuk-infrastructure: d9b7454f26061e8af95753fa688cdf3d86a6c3ee}
cases:
- repo: phalanx
  kind: question
  request: Which version of times-square runs on idfprod?
  expected: 0.27.0
  replies: ['times-square runs version 0.27.0 on idfprod, the chart''s `appVersion` [applications/times-square/Chart.yaml:11].
      That is what git says; I can''t see the cluster.']
- repo: phalanx
  kind: question
  request: How much memory can a datalinker pod use on idfprod?
  expected: 300Mi
  replies: ['A datalinker pod can use up to 300Mi of memory on idfprod [applications/datalinker/values.yaml:79]. It requests
      125Mi [applications/datalinker/values.yaml:82].']
- repo: phalanx
  kind: question
  request: Is semaphore enabled on usdfprod?
  expected: enabled
  replies:
  - - - grep
      - {pattern: semaphore, path: environments/values-usdfprod.yaml}
  - Yes, semaphore is enabled on usdfprod [environments/values-usdfprod.yaml:38], which overrides the default of `false` [environments/values.yaml:276].
  - Yes, semaphore is enabled on usdfprod [environments/values-usdfprod.yaml:38].
- repo: phalanx
  kind: question
  request: What's different about hips between idfint and idfprod?
  expected: spec.replicas
  replies: []
- repo: phalanx
  kind: question
  request: Which database does exposurelog talk to at the summit?
  expected: postgresdb01.cp.lsst.org
  replies: ['At the summit, exposurelog uses the PostgreSQL host postgresdb01.cp.lsst.org [applications/exposurelog/values-summit.yaml:5-6].
      The database is `exposurelog` on port 5432, from the chart''s defaults [applications/exposurelog/values.yaml:28-36].']
- repo: homelab
  kind: question
  request: How long does Prometheus keep its data?
  expected: no retention
  replies:
  - - - grep
      - {pattern: retention, path: k8s/infra/monitoring}
    - - grep
      - {pattern: 'prometheusSpec|name: kube-prometheus-stack', after: 20}
  - The repository sets no retention for Prometheus, so the default of the kube-prometheus-stack chart 87.19.1 applies [k8s/infra/monitoring/kube-prometheus-stack/kustomization.yaml:10-16].
    I can't read that chart here, so I can't give the number. The data sits on a 20G volume [k8s/infra/monitoring/kube-prometheus-stack/values.yaml:12-21].
- repo: homelab
  kind: question
  request: Who last bumped the Plex image, and when?
  expected: '2026-07-25'
  replies: []
- repo: homelab
  kind: question
  request: Which Cilium version are we on, and does it replace kube-proxy?
  expected: 1.20.0
  replies: ['The Cilium chart is at 1.20.0 [k8s/infra/network/cilium/kustomization.yaml:14-16]. Yes, it replaces kube-proxy:
      `kubeProxyReplacement` is true [k8s/infra/network/cilium/values.yaml:6].']
- repo: homelab
  kind: question
  request: Where does Authelia get its users from?
  expected: LLDAP
  replies: ['Authelia reads its users from LLDAP, over LDAPS at `lldap.lldap.svc.cluster.local`, under the base DN `DC=stonegarden,DC=dev`
      [k8s/infra/auth/authelia/values.yaml:96-101]. Its bind password comes from the Secret `lldap-credentials` [k8s/infra/auth/authelia/values.yaml:103].']
- repo: k8s-gitops
  kind: question
  request: What hostname is Radarr served on?
  expected: radarr.owncloud.ai
  replies: ['Radarr is served at radarr.owncloud.ai: its route has `radarr.${CLUSTER_DOMAIN}` [kubernetes/apps/base/home-system/radarr/app/httproute.yaml:16-17],
      and `CLUSTER_DOMAIN` is `owncloud.ai` [kubernetes/clusters/cluster-00/secrets/cluster-config.yaml:14].']
- repo: k8s-gitops
  kind: question
  request: Where does Loki store its chunks?
  expected: filesystem
  replies:
  - - - read
      - {path: kubernetes/apps/base/observability/loki/app/helmrelease.yaml}
    - - grep
      - {pattern: loki, path: kubernetes/apps/overlays}
  - 'Loki is configured to keep its chunks on the local filesystem [kubernetes/apps/base/observability/loki/app/helmrelease.yaml:19-21].
    It is not deployed at the moment, though: its entry is commented out of the cluster-00 overlay [kubernetes/apps/overlays/cluster-00/kustomization.yaml:101].'
- repo: k8s-gitops
  kind: question
  request: Is zigbee2mqtt backed up?
  expected: not deployed
  replies: ['Yes. VolSync backs up the `zigbee2mqtt-cache-ceph` volume with Kopia every hour, at minute 51 [kubernetes/apps/base/home-system/zigbee2mqtt/app/replicationsource.yaml:2-10].
      It keeps three daily backups [kubernetes/apps/base/home-system/zigbee2mqtt/app/replicationsource.yaml:26-27]. I can''t
      see whether the last run succeeded.']
- repo: govuk-helm-charts
  kind: question
  request: Is staging running a newer collections than production?
  expected: v1255
  replies: ['No, both are on `v1255`: staging [charts/app-config/image-tags/staging/collections:1] and production [charts/app-config/image-tags/production/collections:1].']
- repo: govuk-helm-charts
  kind: question
  request: Which apps read the signon-token-frontend-publishing-api secret?
  expected: draft-frontend
  replies: ['Only `draft-frontend` in integration reads it, as `PUBLISHING_API_BEARER_TOKEN` [charts/app-config/values-integration.yaml:1472-1476].
      Charts from other repositories were not searched.']
- repo: govuk-helm-charts
  kind: question
  request: When does link-checker-api clean up old checks in production?
  expected: no cron task
  replies:
  - - - grep
      - {pattern: '^  - name: link-checker-api$', path: charts/app-config/values-production.yaml, after: 40}
  - - - grep
      - {pattern: '^  - name: link-checker-api$', path: charts/app-config/values-production.yaml, after: 30}
  - - - read
      - {path: charts/app-config/values-production.yaml, start_line: 1962, end_line: 2000}
  - 'I don''t have enough signal: link-checker-api has no cron task in its production values [charts/app-config/values-production.yaml:1932-1986].
    A clean-up may be scheduled inside the app, which this repository does not show.'
- repo: storetheindex
  kind: question
  request: How many indexstar replicas run in prod?
  expected: not deployed
  replies:
  - - - effective_value
      - {app: indexstar, environment: prod, field: replicas}
    - - grep
      - {pattern: indexstar, path: deploy/manifests/prod}
  - - - read
      - {path: deploy/manifests/prod/us-east-2/tenant/ipni/sf-ingress.yaml}
  - 'None: indexstar is not deployed from this repository in prod. There, `indexstar-sf` is only an ExternalName Service that
    points at sf.cid.contact [deploy/manifests/prod/us-east-2/tenant/ipni/sf-ingress.yaml:1-8].'
- repo: storetheindex
  kind: question
  request: Which Kubernetes version is the prod EKS cluster on?
  expected: no EKS cluster
  replies:
  - - - grep
      - {pattern: cluster_version, path: deploy/infrastructure}
  - - - grep
      - {pattern: 'kubernetes_version|cluster_version|"1\.[23]\d"', path: '*.tf'}
  - - - list
      - {path: deploy/infrastructure/prod/us-east-2}
    - - grep
      - {pattern: eks, path: deploy/infrastructure, files_only: true}
  - 'I don''t have enough signal: the prod Terraform defines no EKS cluster, so its version is not in this repository. The
    manifests only refer to its node groups [deploy/manifests/prod/us-east-2/cluster/kube-system/aws-auth.yaml:7-12].'
- repo: notification-terraform
  kind: question
  request: How long do we keep the CSV uploads in S3?
  expected: 7 days
  replies: ['CSV uploads expire after 7 days [aws/common/s3.tf:18-25]. The bucket''s access logs are kept for 90 days [aws/common/s3.tf:48-56].']
- repo: nerc-ocp-config
  kind: question
  request: Which channel does the GPU operator follow on nerc-ocp-prod?
  expected: v26.3
  replies:
  - - - grep
      - {pattern: gpu-operator-certified|subscriptions/nvidia-gpu-operator, after: 6}
    - - effective_value
      - {app: cluster-scope, environment: nerc-ocp-prod, field: channel}
  - - - read
      - {path: cluster-scope/overlays/nerc-ocp-prod/kustomization.yaml, start_line: 155, end_line: 190}
  - On nerc-ocp-prod the GPU operator follows the `v26.3` channel [cluster-scope/overlays/nerc-ocp-prod/kustomization.yaml:167-173].
    That patch overrides the base's `stable` [cluster-scope/base/operators.coreos.com/subscriptions/nvidia-gpu-operator/subscription.yaml:4-6].
- repo: govuk-infrastructure
  kind: question
  request: What instance class does the publishing-api database have in production?
  expected: db.m6g.4xlarge
  replies: ['In production the publishing-api database is a `db.m6g.4xlarge` [terraform/variables/production/rds.tfvars:364-379].']
- repo: phalanx
  kind: change
  request: Give datalinker three pods on idfprod
  expected: '+ replicaCount: 3'
  replies:
  - - - propose
      - actions:
        - {op: scale, app: datalinker, environment: idfprod, replicas: 3}
  - Done.
- repo: phalanx
  kind: change
  request: Turn off hips on idfdev
  expected: may never delete a namespace
  replies:
  - - - propose
      - actions:
        - {op: value.set, path: environments/values-idfdev.yaml, key: applications.hips, value: 'false'}
  - Done.
- repo: phalanx
  kind: change
  request: Raise the times-square log level to DEBUG on idfdev
  expected: already `DEBUG`
  replies: ['Nothing needs to change: the times-square log level is already `DEBUG` on idfdev [applications/times-square/values-idfdev.yaml:5-6].']
- repo: homelab
  kind: change
  request: Bump audiobookshelf's memory limit to 2Gi
  expected: 'memory: 2Gi'
  replies:
  - - - propose
      - actions:
        - {op: value.set, path: k8s/apps/media/audiobookshelf/deployment.yaml, key: 'spec.template.spec.containers[name=audiobookshelf].resources.limits.memory',
          value: 2Gi}
  - Done.
- repo: homelab
  kind: change
  request: Stop pinning plex to a zone
  expected: '-       nodeSelector'
  replies:
  - - - propose
      - actions:
        - {op: value.remove, path: k8s/apps/media/plex/deployment.yaml, key: spec.template.spec.nodeSelector}
  - Its config volume may still tie the pod to one node; I did not check that.
  - I did not check whether its config volume still ties it to a node.
- repo: k8s-gitops
  kind: change
  request: Add the hostname films.example.com to radarr's route
  expected: +     - films.example.com
  replies:
  - - - propose
      - actions:
        - {op: value.append, path: kubernetes/apps/base/home-system/radarr/app/httproute.yaml, key: spec.hostnames, value: films.example.com}
  - Done.
- repo: govuk-helm-charts
  kind: change
  request: Set the env var FEATURE_X=true for collections in staging
  expected: '+         - name: FEATURE_X'
  replies:
  - - - propose
      - actions:
        - {op: value.append, path: charts/app-config/values-staging.yaml, key: 'govukApplications[name=collections].helmValues.extraEnv',
          value: '{name: FEATURE_X, value: "true"}'}
  - Done.
- repo: govuk-helm-charts
  kind: change
  request: Put the collections version from staging into production
  expected: nothing to promote
  replies: ['There is nothing to promote: collections is on `v1255` in both staging [charts/app-config/image-tags/staging/collections:1]
      and production [charts/app-config/image-tags/production/collections:1].']
- repo: storetheindex
  kind: change
  request: We need 6 indexstar pods in prod
  expected: nothing in this repository deploys
  replies:
  - - - propose
      - actions:
        - {op: scale, app: indexstar, environment: prod, replicas: 6}
  - 'I can''t scale it: nothing in this repository deploys indexstar. Its manifests lie unused in the base folder [deploy/manifests/base/indexstar/pdb.yaml:1-4].'
- repo: notification-terraform
  kind: change
  request: Raise dev's budget limit to 7500
  expected: + account_budget_limit = 7500
  replies:
  - - - propose
      - actions:
        - {op: value.set, path: env/dev_config.tfvars, key: account_budget_limit, value: '7500'}
  - Done.
