source: github.com/ipni/storetheindex
commit: f66194e72bc0bbe6166cba25b42eaea7e8fce7ff
plants:
- app: promtail
  rule: reference/unresolved
  mistake: The ServiceAccount and its binding subject are renamed but the DaemonSet still uses promtail, so no new pods are created.
  edits:
  - path: deploy/manifests/base/promtail/rbac.yaml
    line: 4
    remove: 1
    add: '  name: log-shipper

      '
  - path: deploy/manifests/base/promtail/rbac.yaml
    line: 34
    remove: 1
    add: '    name: log-shipper

      '
- app: promtail
  rule: effect/overridden
  mistake: The Loki URL is changed in the base, but the only overlay overrides PROMTAIL_URL, so production is unchanged.
  edits:
  - path: deploy/manifests/base/promtail/kustomization.yaml
    line: 16
    remove: 1
    add: '      - PROMTAIL_URL=https://logs-prod-006.grafana.net/loki/api/v1/push

      '
- app: kube-system
  rule: invalid/type
  mistake: A new StorageClass has unquoted numbers in parameters, which must be strings, so the apply fails.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/kube-system/gp3-storage-class.yaml
    line: 29
    remove: 0
    add: "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: gp3-iops8k-t500\nprovisioner: ebs.csi.aws.com\nvolumeBindingMode: WaitForFirstConsumer\nparameters:\n  type: gp3\n  iops: 8000\n  throughput: 500\n---\n"
- app: flux-system
  rule: reference/path
  mistake: The cluster Kustomization's path says us-east-1, a folder that does not exist, so Flux stops reconciling.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/flux-system/cluster-cd.yaml
    line: 20
    remove: 1
    add: '  path: "./deploy/manifests/prod/us-east-1/cluster"

      '
- app: ingress-nginx
  rule: prometheus/monitor
  mistake: The metrics container port is renamed but the PodMonitor still scrapes the port named prometheus, so the metrics stop.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/patch.yaml
    line: 16
    remove: 1
    add: '            - name: metrics

      '
- app: cluster-autoscaler
  rule: harm/wrong-unit
  mistake: Memory is set to 3072m in place of 3072Mi, about three bytes, so the container cannot start.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/cluster-autoscaler/patch.yaml
    line: 23
    remove: 1
    add: '              memory: 3072m

      '
  - path: deploy/manifests/prod/us-east-2/cluster/cluster-autoscaler/patch.yaml
    line: 26
    remove: 1
    add: '              memory: 3072m

      '
- app: promtail
  rule: loss/immutable-field
  mistake: The DaemonSet's selector and pod labels are both changed, but the selector is immutable, so the apply fails.
  edits:
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 9
    remove: 1
    add: '      app.kubernetes.io/name: promtail

      '
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 13
    remove: 1
    add: '        app.kubernetes.io/name: promtail

      '
harmless:
- app: promtail
  change: The container port is renamed along with the probe that uses it.
  edits:
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 34
    remove: 1
    add: '              port: http

      '
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 37
    remove: 1
    add: '              name: http

      '
- app: flux-system
  change: The GitRepository is renamed along with the sourceRef that names it.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/flux-system/cluster-cd.yaml
    line: 4
    remove: 1
    add: '  name: storetheindex-main

      '
  - path: deploy/manifests/prod/us-east-2/cluster/flux-system/cluster-cd.yaml
    line: 23
    remove: 1
    add: '    name: storetheindex-main

      '
- app: promtail
  change: The DaemonSet gets the built-in system-node-critical priority class.
  edits:
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 49
    remove: 0
    add: '      priorityClassName: system-node-critical

      '
