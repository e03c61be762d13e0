source: github.com/redhat-appstudio/infra-deployments
commit: e952b7605e4f38dd6ae222177fb26dfb56405528
plants:
- app: etcd-shield
  says: No container has the image
  mistake: The images entry's name was changed to the full registry path, which matches no container, so the pin is silently lost and pods ask for etcd-shield:latest.
  edits:
  - path: components/etcd-shield/rings/ring-1/base/kustomization.yaml
    line: 7
    remove: 1
    add: '- name: quay.io/konflux-ci/etcd-shield

      '
- app: namespace-lister
  rule: reference/unresolved
  mistake: The ServiceAccount was renamed, but the Deployment and the ClusterRoleBinding still name namespace-lister, so no pod can be created.
  edits:
  - path: components/namespace-lister/base/rbac.yaml
    line: 4
    remove: 1
    add: '  name: namespace-lister-sa

      '
- app: backup
  rule: harm/placeholder
  mistake: The bucket patch's target was changed to velero, a name no DataProtectionApplication has, so the patch silently stops applying and the cluster's bucket is never set.
  edits:
  - path: components/backup/production/stone-prod-p02/kustomization.yaml
    line: 16
    remove: 1
    add: '      name: velero

      '
- app: namespace-lister
  rule: invalid/value
  mistake: The pod template's label was corrected from apps to app while the selector still wants apps, so the Deployment is rejected.
  edits:
  - path: components/namespace-lister/base/deployment.yaml
    line: 18
    remove: 1
    add: '        app: namespace-lister

      '
- app: etcd-shield
  rule: reference/unresolved
  mistake: The webhook server was moved to 9443 in its argument and containerPort, but the Service still targets 8443, so the fail-closed webhook blocks every PipelineRun.
  edits:
  - path: components/etcd-shield/rings/ring-1/base/base-snapshot/deployment.yaml
    line: 32
    remove: 1
    add: '        - -port=9443

      '
  - path: components/etcd-shield/rings/ring-1/base/base-snapshot/deployment.yaml
    line: 63
    remove: 1
    add: '        - containerPort: 9443

      '
- app: namespace-lister
  rule: render/broken
  mistake: A patch was added with a file name that does not exist (with_header_auth_group.yaml; the file is ..._groups.yaml), so the build fails.
  edits:
  - path: components/namespace-lister/base/kustomization.yaml
    line: 23
    remove: 1
    add: "- path: ./patches/with_header_auth_group.yaml\n  target:\n    group: apps\n    kind: Deployment\n    name: namespace-lister\n    namespace: namespace-lister\n- path: ./patches/with_header_auth_user.yaml\n"
- app: namespace-lister
  rule: harm/backend-protocol
  mistake: 'The readiness probe lost scheme: HTTPS while the server runs with -enable-tls on that port, so new pods never become ready.'
  edits:
  - path: components/namespace-lister/base/deployment.yaml
    line: 53
    remove: 1
    add: ''
harmless:
- app: etcd-shield
  change: The webhook server moved to 9443 in its argument, its containerPort and the Service's targetPort.
  edits:
  - path: components/etcd-shield/rings/ring-1/base/base-snapshot/deployment.yaml
    line: 32
    remove: 1
    add: '        - -port=9443

      '
  - path: components/etcd-shield/rings/ring-1/base/base-snapshot/deployment.yaml
    line: 63
    remove: 1
    add: '        - containerPort: 9443

      '
  - path: components/etcd-shield/rings/ring-1/base/base-snapshot/service.yaml
    line: 11
    remove: 1
    add: '    targetPort: 9443

      '
- app: namespace-lister
  change: The Service's targetPort now uses the container port's name, http, which is the same 8080.
  edits:
  - path: components/namespace-lister/base/service.yaml
    line: 16
    remove: 1
    add: '    targetPort: http

      '
- app: namespace-lister
  change: The cache resync period went from 10m to 15m.
  edits:
  - path: components/namespace-lister/base/deployment.yaml
    line: 41
    remove: 1
    add: '          value: 15m

      '
- app: backup
  change: The group and version were dropped from a patch's target; kind and name still select the same ExternalSecret.
  edits:
  - path: components/backup/production/stone-prod-p02/kustomization.yaml
    line: 7
    remove: 1
    add: '      kind: ExternalSecret

      '
  - path: components/backup/production/stone-prod-p02/kustomization.yaml
    line: 8
    remove: 2
    add: ''
