source: github.com/ipni/storetheindex
commit: f66194e72bc0bbe6166cba25b42eaea7e8fce7ff
plants:
- app: promtail
  rule: effect/overridden
  mistake: The base tenant ID is changed, but the only overlay overrides it, so nothing changes.
  edits:
  - path: deploy/manifests/base/promtail/kustomization.yaml
    line: 17
    remove: 1
    add: '      - PROMTAIL_TENANT_ID=ipni

      '
- app: promtail
  rule: reference/unresolved
  says: which does not exist
  mistake: The ClusterRole is renamed but its binding is not, so promtail cannot discover pods.
  edits:
  - path: deploy/manifests/base/promtail/rbac.yaml
    line: 9
    remove: 1
    add: '  name: promtail-reader

      '
- app: cluster
  rule: reference/path
  mistake: The Flux path names a region folder that does not exist, so the cluster stops reconciling.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/flux-system/cluster-cd.yaml
    line: 20
    remove: 1
    add: '  path: "./deploy/manifests/prod/us-east2/cluster"

      '
- app: ingress-nginx
  rule: effect/overridden
  mistake: Replicas are raised in the patch, but the kustomization sets them back to 1.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/patch.yaml
    line: 7
    remove: 0
    add: '  replicas: 3

      '
- app: cluster-autoscaler
  rule: invalid/value
  mistake: Memory is written as 3GB, which is not a quantity, so the apply fails.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/cluster-autoscaler/patch.yaml
    line: 23
    remove: 1
    add: '              memory: 3GB

      '
- app: kube-system
  rule: invalid/type
  mistake: A StorageClass parameter is added as a number instead of a string, and parameters are immutable, so the apply fails.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/kube-system/gp3-storage-class.yaml
    line: 13
    remove: 0
    add: '  throughput: 250

      '
- app: external-dns
  rule: render/broken
  mistake: The patch file is listed under a name that does not exist, so kustomize fails.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/external-dns/kustomization.yaml
    line: 11
    remove: 1
    add: '  - deployment-patch.yaml

      '
harmless:
- app: promtail
  change: The container port is renamed together with its probe.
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
- app: cluster
  change: The GitRepository URL moves to the present home of the repository.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/flux-system/cluster-cd.yaml
    line: 7
    remove: 1
    add: '  url: https://github.com/ipni/storetheindex.git

      '
- app: cert-manager
  change: The ACME account key Secret, which cert-manager creates itself, gets a new name.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/cert-manager/issuer.yaml
    line: 10
    remove: 1
    add: '      name: letsencrypt-account

      '
