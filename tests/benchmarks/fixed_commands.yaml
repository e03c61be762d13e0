# Fixed commands on nine public repositories, worded as their maintainers name apps and environments, each with the edit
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
