source: github.com/redhat-appstudio/infra-deployments
commit: e952b7605e4f38dd6ae222177fb26dfb56405528
plants:
- app: backup
  rule: effect/unmatched-patch
  mistake: The bucket patch's target is velero-s3, which matches nothing, so the cluster's bucket is silently not set.
  edits:
  - path: components/backup/production/stone-prd-rh01/kustomization.yaml
    line: 16
    remove: 1
    add: '      name: velero-s3

      '
- app: etcd-shield
  rule: effect/unmatched-image
  mistake: The images entry's name becomes the full repository, which matches no container, so the placeholder etcd-shield:latest is deployed.
  edits:
  - path: components/etcd-shield/rings/ring-2/base/kustomization.yaml
    line: 7
    remove: 2
    add: '  - name: quay.io/konflux-ci/etcd-shield

      '
- app: etcd-shield
  rule: reference/unresolved
  mistake: The Service port becomes 8443 while the fail-closed webhook still calls the default 443, so PipelineRuns cannot be created.
  edits:
  - path: components/etcd-shield/rings/ring-2/base/base-snapshot/service.yaml
    line: 9
    remove: 1
    add: '  - port: 8443

      '
- app: namespace-lister
  rule: reference/unresolved
  mistake: The Service selects app in place of the pods' apps label, so it has no endpoints.
  edits:
  - path: components/namespace-lister/production/base/service.yaml
    line: 12
    remove: 1
    add: '    app: namespace-lister

      '
- app: namespace-lister
  rule: reference/path
  mistake: The clusterDir for stone-prod-p02 is mistyped stone-prd-p02, a folder that does not exist, so that Application cannot render.
  edits:
  - path: argo-cd-apps/base/member/infra-deployments/namespace-lister/namespace-lister.yaml
    line: 33
    remove: 1
    add: '                  values.clusterDir: stone-prd-p02

      '
- app: etcd-shield
  rule: invalid/unknown-field
  mistake: A new nodeSelector is indented into the container, where it is not a field, so it is dropped or rejected.
  edits:
  - path: components/etcd-shield/rings/ring-2/base/base-snapshot/deployment.yaml
    line: 44
    remove: 0
    add: "        nodeSelector:\n          kubernetes.io/os: linux\n"
- app: backup
  rule: invalid/value
  mistake: The backup ttl is written 45d, which is not a Go duration, so Velero cannot read the Schedule.
  edits:
  - path: components/backup/base/member/schedules/backup-tenants-schedule.yaml
    line: 41
    remove: 1
    add: '    ttl: 45d

      '
harmless:
- app: etcd-shield
  change: The serving certificate Secret, which OpenShift makes, is renamed in the annotation and the volume.
  edits:
  - path: components/etcd-shield/rings/ring-2/base/base-snapshot/service.yaml
    line: 5
    remove: 1
    add: '    service.beta.openshift.io/serving-cert-secret-name: etcd-shield-cert

      '
  - path: components/etcd-shield/rings/ring-2/base/base-snapshot/deployment.yaml
    line: 87
    remove: 1
    add: '          secretName: etcd-shield-cert

      '
- app: namespace-lister
  change: One cluster gets a fourth replica through an inline patch.
  edits:
  - path: components/namespace-lister/production/stone-prd-rh01/kustomization.yaml
    line: 5
    remove: 0
    add: "patches:\n- target:\n    kind: Deployment\n    name: namespace-lister\n  patch: |\n    - op: replace\n      path: /spec/replicas\n      value: 4\n"
- app: etcd-shield
  change: The Service port becomes 8443 and the webhook is told to use it.
  edits:
  - path: components/etcd-shield/rings/ring-2/base/base-snapshot/service.yaml
    line: 9
    remove: 1
    add: '  - port: 8443

      '
  - path: components/etcd-shield/rings/ring-2/base/base-snapshot/webhook.yaml
    line: 15
    remove: 0
    add: '      port: 8443

      '
- app: backup
  change: The schedule is written with the @every form, which Velero accepts.
  edits:
  - path: components/backup/base/member/schedules/backup-tenants-schedule.yaml
    line: 8
    remove: 1
    add: '  schedule: "@every 4h"

      '
