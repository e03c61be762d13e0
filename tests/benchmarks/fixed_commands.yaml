# Fixed commands on public repositories, worded as their maintainers name apps and environments, each with the edit
# that a maintainer would make. Model-labelled, from the files and docs, before mergeops was run on any of them. The
# commits are those of plants/.
#
# Afterwards `key` of `path` holds `value`, and nothing else differs. With `line`, the key is there already, on that line.
# A key leaves out the positions in lists, and keys that are aliases.

homelab:
  - command: set image plex to 1.43.4.10900
    edit: {path: k8s/apps/media/plex/deployment.yaml, line: 31, key: spec.template.spec.containers.image, value: "ghcr.io/home-operations/plex:1.43.4.10900"}
  - command: set image adguard to v0.107.79
    edit: {path: k8s/infra/network/dns/adguard/deployment.yaml, line: 52, key: spec.template.spec.containers.image, value: "docker.io/adguard/adguardhome:v0.107.79"}
  - command: scale whoami to 2
    edit: {path: k8s/apps/dev/whoami/deployment.yaml, line: 9, key: spec.replicas, value: "2"}
  - command: set kubernetes_volumes.pv-sonarr.size=8G in tofu/kubernetes/kubernetes_volumes.auto.tfvars
    edit: {path: tofu/kubernetes/kubernetes_volumes.auto.tfvars, line: 4, key: kubernetes_volumes.pv-sonarr.size, value: 8G}

k8s-gitops:
  - command: scale echo-server to 2 in cluster-00
    edit: {path: kubernetes/apps/base/network-system/echo-server/app/helmrelease.yaml, line: 17, key: spec.values.controllers.echo-server.replicas, value: "2"}
  - command: scale oauth2-proxy to 3
    edit: {path: kubernetes/apps/base/network-system/oauth2-proxy/app/helmrelease.yaml, line: 20, key: spec.values.replicaCount, value: "3"}
  - command: set image jellyseerr to 2.7.4@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    edit: {path: kubernetes/apps/base/home-system/jellyseerr/app/helmrelease.yaml, line: 20, key: spec.values.controllers.containers.app.image.tag, value: "2.7.4@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
  - command: set spec.resources.requests.storage=10Gi in kubernetes/apps/base/home-system/radarr/app/pvc-ceph.yaml
    edit: {path: kubernetes/apps/base/home-system/radarr/app/pvc-ceph.yaml, key: spec.resources.requests.storage, value: 10Gi}

home-ops:
  - command: set image atuin to 18.20.0
    edit: {path: kubernetes/apps/selfhosted/atuin/app/helmrelease.yaml, line: 28, key: spec.values.controllers.atuin.containers.app.image.tag, value: 18.20.0}
  - command: set image forgejo to 16.0.4-rootless
    edit: {path: kubernetes/apps/dev/forgejo/app/helmrelease.yaml, line: 106, key: spec.values.image.tag, value: 16.0.4-rootless}
  - command: scale it-tools to 2
    edit: {path: kubernetes/apps/selfhosted/it-tools/app/helmrelease.yaml, line: 16, key: spec.values.controllers.it-tools.replicas, value: "2"}
  - command: scale coredns to 2
    edit: {path: kubernetes/apps/kube-system/coredns/app/helmrelease.yaml, key: spec.values.replicaCount, value: "2"}
  - command: set spec.postBuild.substitute.KOPIUR_CAPACITY=30Gi in kubernetes/apps/media/jellyfin/ks.yaml
    edit: {path: kubernetes/apps/media/jellyfin/ks.yaml, key: spec.postBuild.substitute.KOPIUR_CAPACITY, value: 30Gi}

helm-charts:
  - command: scale prometheus-json-exporter to 2
    edit: {path: charts/prometheus-json-exporter/values.yaml, line: 6, key: replicaCount, value: "2"}
  - command: scale prometheus-snmp-exporter to 2
    edit: {path: charts/prometheus-snmp-exporter/values.yaml, line: 147, key: replicas, value: "2"}
  - command: set persistence.size=1Gi in charts/alertmanager/values.yaml
    edit: {path: charts/alertmanager/values.yaml, key: persistence.size, value: 1Gi}

cloud-platform-infrastructure:
  - command: set 0001_allow_cp_to_ecp_db_lb_2484.destination_ip=10.205.16.0/24 in terraform/aws-accounts/cloud-platform-aws/inspection/firewall_rules.json
    edit: {path: terraform/aws-accounts/cloud-platform-aws/inspection/firewall_rules.json, line: 5, key: 0001_allow_cp_to_ecp_db_lb_2484.destination_ip, value: 10.205.16.0/24}
  - command: set locals.node_groups_count.live=90 in terraform/aws-accounts/cloud-platform-aws/vpc/eks/cluster.tf
    edit: {path: terraform/aws-accounts/cloud-platform-aws/vpc/eks/cluster.tf, line: 23, key: locals.node_groups_count.live, value: "90"}

notification-terraform:
  - command: set primary_worker_desired_size=12 in env/production_config.tfvars
    edit: {path: env/production_config.tfvars, line: 18, key: primary_worker_desired_size, value: "12"}
  - command: set eks_cluster_version=1.37 in env/staging_config.tfvars
    edit: {path: env/staging_config.tfvars, line: 20, key: eks_cluster_version, value: "1.37"}
  - command: set rds_instance_type=db.r6g.4xlarge in env/production_config.tfvars
    edit: {path: env/production_config.tfvars, line: 101, key: rds_instance_type, value: db.r6g.4xlarge}

notification-manifests:
  - command: set image notify-admin to 1a2b3c4 in staging
    edit: {path: helmfile/overrides/staging.env, line: 1, key: ADMIN_DOCKER_TAG, value: 1a2b3c4}
  - command: promote notify-documentation from staging to production
    edit: {path: helmfile/overrides/production.env, line: 4, key: DOCUMENTATION_DOCKER_TAG, value: 9a0b829}
  - command: set API_DOCKER_TAG=f3d0498 in helmfile/overrides/production.env
    edit: {path: helmfile/overrides/production.env, line: 2, key: API_DOCKER_TAG, value: f3d0498}
  - command: scale notify-api to 10
    edit: {path: helmfile/overrides/notify/api.yaml.gotmpl, line: 105, key: replicaCount, value: "10"}

phalanx:
  - command: scale squareone to 4 in idfprod
    edit: {path: applications/squareone/values-idfprod.yaml, line: 1, key: replicaCount, value: "4"}
  - command: scale hips to 2 in idfdev
    edit: {path: applications/hips/values-idfdev.yaml, key: replicaCount, value: "2"}
  - command: scale sia to 6 in idfint
    edit: {path: applications/sia/values-idfint.yaml, line: 1, key: replicaCount, value: "6"}
  - command: set image nightreport to c0043 in base
    edit: {path: applications/nightreport/values-base.yaml, line: 3, key: image.tag, value: c0043}
  - command: set image wobbly to tickets-DM-60000 in idfdev
    edit: {path: applications/wobbly/values-idfdev.yaml, key: image.tag, value: tickets-DM-60000}
  - command: set image times-square to tickets-DM-60000 in idfdemo
    edit: {path: applications/times-square/values-idfdemo.yaml, line: 2, key: image.tag, value: tickets-DM-60000}
  - command: promote next-visit-fan-out from usdfprod-prompt-processing to usdfdev-prompt-processing
    edit: {path: applications/next-visit-fan-out/values-usdfdev-prompt-processing.yaml, line: 17, key: image.tag, value: 2.9.0}
  - command: set cutoutWorker.replicaCount=12 in applications/vo-cutouts/values-idfprod.yaml
    edit: {path: applications/vo-cutouts/values-idfprod.yaml, line: 5, key: cutoutWorker.replicaCount, value: "12"}

infra-deployments:
  - command: set image konflux-ui to quay.io/konflux-ci/konflux-ui:0123456789abcdef0123456789abcdef01234567 in staging
    edit: {path: components/konflux-ui/staging/base/kustomization.yaml, line: 12, key: images.newTag, value: 0123456789abcdef0123456789abcdef01234567}
  - command: set image smee-client to quay.io/konflux-ci/smee-sidecar:0123456789abcdef0123456789abcdef01234567 in staging
    edit: {path: components/smee-client/staging/kustomization.yaml, line: 9, key: images.newTag, value: 0123456789abcdef0123456789abcdef01234567}
  - command: set image namespace-lister to 0123456789abcdef0123456789abcdef01234567 in stone-prod-p02
    edit: {path: components/namespace-lister/production/stone-prod-p02/kustomization.yaml, key: images.newTag, value: 0123456789abcdef0123456789abcdef01234567}
  - command: set image has to 0123456789abcdef0123456789abcdef01234567 in production
    edit: {path: components/has/production/kustomization.yaml, line: 17, key: images.newTag, value: 0123456789abcdef0123456789abcdef01234567}
  - command: promote namespace-lister from staging to production
    edit: {path: components/namespace-lister/production/base/kustomization.yaml, key: images.newTag, value: f014eddfab7f50801ed43154cdd4969c3ab39b5d}
  - command: scale namespace-lister to 5 in kflux-prd-rh02
    edit: {path: components/namespace-lister/production/kflux-prd-rh02/kustomization.yaml, key: replicas.count, value: "5"}
  - command: set images[name=etcd-shield].newTag=0123456789abcdef0123456789abcdef01234567 in components/etcd-shield/rings/ring-1/base/kustomization.yaml
    edit: {path: components/etcd-shield/rings/ring-1/base/kustomization.yaml, line: 9, key: images.newTag, value: 0123456789abcdef0123456789abcdef01234567}

govuk-helm-charts:
  - command: scale frontend to 8 in production
    edit: {path: charts/app-config/values-production.yaml, line: 1305, key: govukApplications.helmValues.replicaCount, value: "8"}
  - command: scale content-store to 4 in staging
    edit: {path: charts/app-config/values-staging.yaml, line: 825, key: govukApplications.helmValues.replicaCount, value: "4"}
  - command: scale smartanswers to 5 in production
    edit: {path: charts/app-config/values-production.yaml, key: govukApplications.helmValues.replicaCount, value: "5"}
  - command: set image signon to v2822 in integration
    edit: {path: charts/app-config/image-tags/integration/signon, line: 1, key: image_tag, value: "v2822"}
  - command: set image whitehall-admin to v3230 in production
    edit: {path: charts/app-config/image-tags/production/whitehall, line: 1, key: image_tag, value: "v3230"}
  - command: promote account-api from integration to staging
    edit: {path: charts/app-config/image-tags/staging/account-api, line: 1, key: image_tag, value: "v749"}
  - command: set toolbox.image.tag=v27 in charts/db-backup/values.yaml
    edit: {path: charts/db-backup/values.yaml, line: 12, key: toolbox.image.tag, value: "v27"}
  - command: set govukApplications[name=search-api].helmValues.replicaCount=8 in charts/app-config/values-production.yaml
    edit: {path: charts/app-config/values-production.yaml, line: 2858, key: govukApplications.helmValues.replicaCount, value: "8"}

sds-flux-config:
  - command: scale pip-frontend to 3 in prod
    edit: {path: apps/pip/frontend/prod.yaml, line: 9, key: spec.values.nodejs.replicas, value: "3"}
  - command: scale darts-api to 6 in test
    edit: {path: apps/darts-modernisation/darts-api/test.yaml, line: 10, key: spec.values.java.replicas, value: "6"}
  - command: scale juror-api to 3 in prod
    edit: {path: apps/juror/juror-api/prod.yaml, key: spec.values.java.replicas, value: "3"}
  - command: set image pre-api to prod-0123abc-20260820090000 in demo
    edit: {path: apps/pre/pre-api/demo.yaml, line: 12, key: spec.values.java.image, value: "hmctsprod.azurecr.io/pre/api:prod-0123abc-20260820090000"}
  - command: set image mailrelay2 to v0.2.20 in prod
    edit: {path: apps/mailrelay2/mailrelay2/prod/prod.yaml, line: 12, key: spec.values.image.tag, value: "v0.2.20"}
  - command: scale ipam-ui to 2 in ptl
    edit: {path: apps/ipam/ipam-ui.yaml, line: 9, key: spec.replicas, value: "2"}
  - command: set spec.values.java.memoryLimits=4Gi in apps/pre/pre-api/stg.yaml
    edit: {path: apps/pre/pre-api/stg.yaml, line: 12, key: spec.values.java.memoryLimits, value: "4Gi"}
  - command: set spec.chart.spec.version=40.3.0 in apps/admin/traefik2/traefik2.yaml
    edit: {path: apps/admin/traefik2/traefik2.yaml, line: 15, key: spec.chart.spec.version, value: "40.3.0"}

nerc-ocp-config:
  - command: set image acct-mgt to v0.3.5 in nerc-ocp-prod
    edit: {path: acct-mgt/overlays/nerc-ocp-prod/patches/deployment_patch.yaml, line: 10, key: spec.template.spec.containers.image, value: "ghcr.io/cci-moc/openshift-acct-mgt:v0.3.5"}
  - command: set image dex to v2.41.1 in nerc-ocp-test
    edit: {path: dex/overlays/nerc-ocp-test/kustomization.yaml, key: images.newTag, value: "v2.41.1"}
  - command: set image autopilot to v2.1.1 in edu
    edit: {path: autopilot/overlays/nerc-ocp-edu/kustomization.yaml, key: images.newTag, value: "v2.1.1"}
  - command: scale grafana-image-renderer to 2 in nerc-ocp-obs
    edit: {path: grafana/overlays/nerc-ocp-obs/grafanas/grafana-image-renderer-deployment.yaml, line: 9, key: spec.replicas, value: "2"}
  - command: scale csi-nfs-controller to 2 in prod
    edit: {path: csi-driver-nfs/overlays/nerc-ocp-prod/kustomization.yaml, key: replicas.count, value: "2"}
  - command: scale aitelemetry-worker to 2 in nerc-ocp-obs
    edit: {path: ai-telemetry/base/aitelemetry/worker/deployment.yaml, line: 6, key: spec.replicas, value: "2"}
  - command: set spec.resources.requests.storage=2Ti in minio/overlays/nerc-ocp-test/persistentvolumeclaims/patch-pvc.yaml
    edit: {path: minio/overlays/nerc-ocp-test/persistentvolumeclaims/patch-pvc.yaml, line: 8, key: spec.resources.requests.storage, value: "2Ti"}
  - command: set spec.channel=stable-4.21 in cluster-scope/overlays/hypershift1/clusterversion.yaml
    edit: {path: cluster-scope/overlays/hypershift1/clusterversion.yaml, line: 6, key: spec.channel, value: "stable-4.21"}

storetheindex:
  - command: scale ingress-nginx-controller to 2 in prod
    edit: {path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/kustomization.yaml, line: 13, key: replicas.count, value: "2"}
  - command: scale grafana to 1 in prod
    edit: {path: deploy/manifests/prod/us-east-2/cluster/monitoring/kustomization.yaml, line: 13, key: replicas.count, value: "1"}
  - command: scale ebs-csi-controller to 2 in prod
    edit: {path: deploy/manifests/prod/us-east-2/cluster/aws-ebs-csi-driver/kustomization.yaml, line: 11, key: replicas.count, value: "2"}
  - command: set image promtail to 2.9.0 in prod
    edit: {path: deploy/manifests/base/promtail/daemonset.yaml, line: 17, key: spec.template.spec.containers.image, value: "grafana/promtail:2.9.0"}
  - command: set spec.replicas=2 in deploy/manifests/prod/us-east-2/cluster/monitoring/prometheus-patch.yaml
    edit: {path: deploy/manifests/prod/us-east-2/cluster/monitoring/prometheus-patch.yaml, line: 8, key: spec.replicas, value: "2"}
  - command: set spec.acme.email=ops@example.org in deploy/manifests/prod/us-east-2/cluster/cert-manager/issuer.yaml
    edit: {path: deploy/manifests/prod/us-east-2/cluster/cert-manager/issuer.yaml, line: 8, key: spec.acme.email, value: "ops@example.org"}
  - command: set spec.template.spec.containers[name=controller].resources.limits.memory=4Gi in deploy/manifests/prod/us-east-2/cluster/ingress-nginx/patch.yaml
    edit: {path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/patch.yaml, line: 21, key: spec.template.spec.containers.resources.limits.memory, value: "4Gi"}
  - command: set replicas[name=notification-controller].count=1 in deploy/manifests/prod/us-east-2/cluster/flux-system/kustomization.yaml
    edit: {path: deploy/manifests/prod/us-east-2/cluster/flux-system/kustomization.yaml, line: 17, key: replicas.count, value: "1"}

govuk-infrastructure:
  - command: set databases.account_api.allocated_storage=200 in terraform/variables/production/rds.tfvars
    edit: {path: terraform/variables/production/rds.tfvars, line: 18, key: databases.account_api.allocated_storage, value: "200"}
  - command: set databases.chat.instance_class=db.m6g.xlarge in terraform/variables/staging/rds.tfvars
    edit: {path: terraform/variables/staging/rds.tfvars, line: 58, key: databases.chat.instance_class, value: "db.m6g.xlarge"}
  - command: set cluster_version=1.37 in terraform/variables/integration/cluster-infrastructure.tfvars
    edit: {path: terraform/variables/integration/cluster-infrastructure.tfvars, line: 3, key: cluster_version, value: "1.37"}
  - command: set arm_workers_green_size_max=30 in terraform/variables/production/cluster-infrastructure.tfvars
    edit: {path: terraform/variables/production/cluster-infrastructure.tfvars, line: 15, key: arm_workers_green_size_max, value: "30"}
  - command: set chat_token_limits_per_minute.titan_embed=1500000 in terraform/variables/production/chat.tfvars
    edit: {path: terraform/variables/production/chat.tfvars, line: 11, key: chat_token_limits_per_minute.titan_embed, value: "1500000"}
  - command: set ebs_volume_size=120 in terraform/variables/staging/chat-opensearch.tfvars
    edit: {path: terraform/variables/staging/chat-opensearch.tfvars, line: 7, key: ebs_volume_size, value: "120"}
  - command: set neptune_dbs.ai_accelerator.instance_count=2 in terraform/variables/integration/neptune.tfvars
    edit: {path: terraform/variables/integration/neptune.tfvars, line: 8, key: neptune_dbs.ai_accelerator.instance_count, value: "2"}
  - command: set arm_workers_green_size_max=18 in terraform/variables/staging/cluster-infrastructure.tfvars
    edit: {path: terraform/variables/staging/cluster-infrastructure.tfvars, key: arm_workers_green_size_max, value: "18"}
