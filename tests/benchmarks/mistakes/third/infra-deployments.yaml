source: github.com/redhat-appstudio/infra-deployments
commit: e952b7605e4f38dd6ae222177fb26dfb56405528
plants:
- app: monitoring-workload-kanary
  rule: reference/unresolved
  mistake: The CronJob runs as ServiceAccount kanary-trigger, which does not exist, so its pods are never created.
  edits:
  - path: components/monitoring/kanary/production/stone-prd-rh01/cronjobs/kanary-cronjob-multi-arch.yaml
    line: 15
    remove: 1
    add: '          serviceAccountName: kanary-trigger

      '
- app: integration
  rule: effect/unmatched-patch
  mistake: The patch target version becomes v1beta1 and matches nothing, so the cluster-specific GitHub App path is silently not applied.
  edits:
  - path: components/integration/production/kflux-osp-p01/kustomization.yaml
    line: 10
    remove: 1
    add: '      version: v1beta1

      '
- app: image-rbac-proxy
  rule: invalid/value
  mistake: The Route host patch includes https://, which is not a valid host, so the Routes are rejected.
  edits:
  - path: components/image-rbac-proxy/production/kflux-prd-rh03/route-patch.yaml
    line: 4
    remove: 1
    add: '  value: https://image-rbac-proxy.apps.kflux-prd-rh03.nnv1.p1.openshiftapps.com

      '
- app: mintmaker
  rule: invalid/value
  mistake: The Redis pod label changes but the Deployment selector does not, so the Deployment is rejected.
  edits:
  - path: components/mintmaker/base/redis-cache/redis-deployment.yaml
    line: 16
    remove: 1
    add: '        app: redis-cache

      '
- app: mintmaker
  rule: reference/unresolved
  says: which does not exist
  mistake: The Redis claim is removed from the kustomization while the Deployment still mounts it, so the pod cannot be scheduled.
  edits:
  - path: components/mintmaker/base/redis-cache/kustomization.yaml
    line: 7
    remove: 1
    add: ''
- app: konflux-ui
  rule: invalid/type
  mistake: The replica patch sets a quoted string, so the Deployments are rejected.
  edits:
  - path: components/konflux-ui/production/stone-prod-p01/set-replicas-patch.yaml
    line: 4
    remove: 1
    add: '  value: "4"

      '
- app: backup
  rule: render/broken
  mistake: The bucket patch replaces backupLocations index 1, which does not exist, so the build fails.
  edits:
  - path: components/backup/staging/stone-stage-p01/dpa-bucket-patch.yaml
    line: 2
    remove: 1
    add: '  path: /spec/backupLocations/1/velero/objectStorage/bucket

      '
harmless:
- app: mintmaker
  change: The Redis ConfigMap is renamed along with its volume reference.
  edits:
  - path: components/mintmaker/base/redis-cache/redis-configmap.yaml
    line: 4
    remove: 1
    add: '  name: redis-settings

      '
  - path: components/mintmaker/base/redis-cache/redis-deployment.yaml
    line: 72
    remove: 1
    add: '            name: redis-settings

      '
- app: custom-kube-state-metrics
  change: The telemetry Service port and its ServiceMonitor endpoint are renamed together.
  edits:
  - path: components/monitoring/custom-kube-state-metrics/base/service.yaml
    line: 17
    remove: 1
    add: '  - name: self-metrics

      '
  - path: components/monitoring/custom-kube-state-metrics/base/servicemonitor.yaml
    line: 19
    remove: 1
    add: '  - port: self-metrics

      '
- app: integration
  change: The patch target drops its version and still matches the same ExternalSecret.
  edits:
  - path: components/integration/production/kflux-osp-p01/kustomization.yaml
    line: 10
    remove: 1
    add: ''
- app: monitoring-workload-kanary
  change: The CronJob gains a time zone and an equivalent stepped schedule.
  edits:
  - path: components/monitoring/kanary/production/stone-prd-rh01/cronjobs/kanary-cronjob-multi-arch.yaml
    line: 6
    remove: 1
    add: "  schedule: \"15-59/30 * * * *\"\n  timeZone: Etc/UTC\n"
