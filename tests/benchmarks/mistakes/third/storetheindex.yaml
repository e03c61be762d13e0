source: github.com/ipni/storetheindex
commit: f66194e72bc0bbe6166cba25b42eaea7e8fce7ff
plants:
- app: ingress-nginx
  rule: prometheus/monitor
  mistake: The metrics container port is renamed while the PodMonitor still scrapes prometheus, so nginx metrics stop.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/patch.yaml
    line: 16
    remove: 1
    add: '            - name: metrics

      '
- app: ingress-nginx
  rule: effect/overridden
  mistake: The patch sets three replicas but the kustomization replicas field forces one, so nothing changes.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/patch.yaml
    line: 7
    remove: 0
    add: '  replicas: 3

      '
- app: flux-system
  rule: reference/unresolved
  mistake: The GitRepository is renamed while the cluster Kustomization still uses the old source, so reconciliation stops.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/flux-system/cluster-cd.yaml
    line: 4
    remove: 1
    add: '  name: ipni

      '
- app: kube-system
  rule: invalid/type
  mistake: A new StorageClass has an unquoted numeric parameter, so it is rejected.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/kube-system/gp3-storage-class.yaml
    line: 56
    remove: 0
    add: "---\napiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: gp3-iops8k\nprovisioner: ebs.csi.aws.com\nvolumeBindingMode: WaitForFirstConsumer\nparameters:\n  type: gp3\n  iops:\
      \ 8000\n"
- app: promtail
  mistake: The overlay renames its literal to PROMTAIL_PUSH_URL, which nothing reads, so logs go to the base localhost URL.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/promtail/kustomization.yaml
    line: 14
    remove: 1
    add: '      - PROMTAIL_PUSH_URL=https://logs-prod-us-central1.grafana.net/loki/api/v1/push

      '
- app: external-dns
  rule: effect/misspelt-annotation
  mistake: The IAM role annotation is spelt role_arn, so the pod gets no role and cannot update Route 53.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/external-dns/sa-patch.yaml
    line: 6
    remove: 1
    add: '    eks.amazonaws.com/role_arn: "arn:aws:iam::407967248065:role/prod/us-east-2/external_dns"

      '
- app: promtail
  rule: reference/unresolved
  mistake: The DaemonSet reads ConfigMap promtail-envs, which nothing generates, so its pods cannot start.
  edits:
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 28
    remove: 1
    add: '                name: promtail-envs

      '
harmless:
- app: ingress-nginx
  change: The metrics port is renamed in both the patch and the PodMonitor.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/patch.yaml
    line: 16
    remove: 1
    add: '            - name: metrics

      '
  - path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/pod-monitor.yaml
    line: 17
    remove: 1
    add: '      port: metrics

      '
- app: promtail
  change: The generated config ConfigMap is renamed along with its volume reference.
  edits:
  - path: deploy/manifests/base/promtail/kustomization.yaml
    line: 11
    remove: 1
    add: '  - name: promtail-settings

      '
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 55
    remove: 1
    add: '            name: promtail-settings

      '
- app: monitoring
  change: The Prometheus remote write gains a valid queue setting.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/monitoring/prometheus-patch.yaml
    line: 14
    remove: 0
    add: "      queueConfig:\n        maxSamplesPerSend: 1000\n"
