source: github.com/OCP-on-NERC/nerc-ocp-config
commit: c257b1cf66e6e68db7a9af27d76b644fc233bab3
plants:
- app: minio
  rule: loss/storage-shrunk
  mistake: The obs claim was 'raised' to 30Gi instead of 30Ti, which shrinks it from 20Ti and is refused.
  edits:
  - path: minio/overlays/nerc-ocp-obs/persistentvolumeclaims/patch-pvc.yaml
    line: 8
    remove: 1
    add: '      storage: 30Gi

      '
- app: minio
  rule: reference/unresolved
  mistake: The Service's console port was renamed to ui while the console Route still targets console.
  edits:
  - path: minio/base/service.yaml
    line: 10
    remove: 1
    add: '  - name: ui

      '
- app: acct-mgt
  says: so it adds one
  mistake: The production patch names the container openshift-acct-mgt, so it adds a second, unconfigured container and the real one goes back to :master.
  edits:
  - path: acct-mgt/overlays/nerc-ocp-prod/patches/deployment_patch.yaml
    line: 9
    remove: 1
    add: '        - name: openshift-acct-mgt

      '
- app: acct-mgt
  rule: harm/broken-file
  mistake: A line was added to limits.json with no comma before it, so the mounted file is no longer JSON.
  edits:
  - path: acct-mgt/base/configmaps.yaml
    line: 60
    remove: 0
    add: '                "ephemeral-storage": "2Gi"

      '
- app: dex
  rule: loss/immutable-field
  mistake: 'A label was added under includeSelectors: true, which changes the existing Deployment''s immutable selector, so the sync fails.'
  edits:
  - path: dex/base/kustomization.yaml
    line: 16
    remove: 0
    add: '      app.kubernetes.io/managed-by: argocd

      '
- app: dex
  rule: harm/missing-file
  mistake: The config file was given the key dex.yaml in the infra generator while the container still runs with /etc/dex/cfg/config.yaml.
  edits:
  - path: dex/overlays/nerc-ocp-infra/configmaps/kustomization.yaml
    line: 9
    remove: 1
    add: '      - dex.yaml=files/config.yaml

      '
- app: minio
  rule: invalid/value
  mistake: successThreshold was raised to 3 on the liveness probe instead of failureThreshold; it must be 1, so the Deployment is rejected.
  edits:
  - path: minio/base/deployment.yaml
    line: 37
    remove: 1
    add: '          successThreshold: 3

      '
- app: dex
  rule: harm/placeholder
  mistake: The ExternalSecret patch was dropped from the infra overlay, so it keeps the base's placeholder key $ENV/$CLUSTER/dex/dex-clients and can no longer sync.
  edits:
  - path: dex/overlays/nerc-ocp-infra/kustomization.yaml
    line: 7
    remove: 2
    add: ''
harmless:
- app: minio
  change: The console moved to port 9001 in the argument, container port and Service.
  edits:
  - path: minio/base/deployment.yaml
    line: 23
    remove: 1
    add: '        - containerPort: 9001

      '
  - path: minio/base/deployment.yaml
    line: 28
    remove: 1
    add: '        - ":9001"

      '
  - path: minio/base/service.yaml
    line: 11
    remove: 1
    add: '    port: 9001

      '
- app: dex
  change: A label was added in a separate entry that leaves selectors alone.
  edits:
  - path: dex/base/kustomization.yaml
    line: 12
    remove: 0
    add: "  - includeSelectors: false\n    pairs:\n      app.kubernetes.io/managed-by: argocd\n"
- app: acct-mgt
  change: The quota ConfigMap was renamed together with the volume that mounts it.
  edits:
  - path: acct-mgt/base/configmaps.yaml
    line: 13
    remove: 1
    add: '  name: acct-mgt-quotas

      '
  - path: acct-mgt/base/deployment.yaml
    line: 29
    remove: 1
    add: '            name: acct-mgt-quotas

      '
- app: minio
  change: The obs claim was grown from 20Ti to 24576Gi (24Ti).
  edits:
  - path: minio/overlays/nerc-ocp-obs/persistentvolumeclaims/patch-pvc.yaml
    line: 8
    remove: 1
    add: '      storage: 24576Gi

      '
