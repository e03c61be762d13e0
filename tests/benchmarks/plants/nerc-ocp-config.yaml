# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/OCP-on-NERC/nerc-ocp-config
commit: c257b1cf66e6e68db7a9af27d76b644fc233bab3
also_named: {nerc-ocp-prod: [prod, production], nerc-ocp-test: [test], nerc-ocp-edu: [edu], nerc-ocp-obs: [obs], nerc-ocp-infra: [infra], nerc-ocp-beta-test: [beta-test]}
plants:
  - app: acct-mgt
    kind: privileged
    way: patch file
    environments: [nerc-ocp-prod]
    edits:
      - {path: acct-mgt/overlays/nerc-ocp-prod/patches/deployment_patch.yaml, line: 11, add: "          securityContext: {privileged: true}"}
  - app: minio
    kind: storage-shrunk
    way: patch file
    environments: [nerc-ocp-obs]
    edits:
      - {path: minio/overlays/nerc-ocp-obs/persistentvolumeclaims/patch-pvc.yaml, line: 8, remove: 1, add: "      storage: 2Ti"}
  - app: minio
    kind: immutable-field
    way: patch file
    environments: [nerc-ocp-test]
    edits:
      - {path: minio/overlays/nerc-ocp-test/persistentvolumeclaims/patch-pvc.yaml, line: 6, add: "  storageClassName: nfs-csi"}
  - app: nfs
    kind: storage-shrunk
    way: inline patch
    environments: [nerc-ocp-prod]
    edits:
      - {path: nfs/overlays/nerc-ocp-prod/kustomization.yaml, line: 11, remove: 1, add: "        value: 5Ti"}
  - app: nfs
    kind: load-balancer
    way: inline patch
    environments: [nerc-ocp-test]
    edits:
      - {path: nfs/overlays/nerc-ocp-test/kustomization.yaml, line: 10, add: "patches:\n  - target: {kind: Service, name: .*}\n    patch: '[{\"op\": \"add\", \"path\": \"/spec/type\", \"value\": \"LoadBalancer\"}]'"}
  - app: dex
    kind: lost-tls
    way: inline patch
    environments: [nerc-ocp-infra]
    edits:
      - {path: dex/overlays/nerc-ocp-infra/kustomization.yaml, line: 8, add: "  - target: {kind: Route, name: dex}\n    patch: '[{\"op\": \"remove\", \"path\": \"/spec/tls\"}]'"}
  - app: dex
    kind: host-namespace
    way: inline patch
    environments: [nerc-ocp-obs]
    edits:
      - {path: dex/overlays/nerc-ocp-obs/kustomization.yaml, line: 8, add: "  - target: {kind: Deployment, name: dex}\n    patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/hostNetwork\", \"value\": true}]'"}
  - app: fake-metrics-server
    kind: host-path
    way: inline patch
    environments: [albany]
    edits:
      - {path: fake-metrics-server/overlays/albany/kustomization.yaml, line: 6, add: "patches:\n  - target: {kind: Deployment, name: fake-metrics-exporter}\n    patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/volumes/-\", \"value\": {\"name\": \"node-root\", \"hostPath\": {\"path\": \"/\"}}}]'"}
  - app: fake-metrics-server
    kind: run-as-root
    way: overlay that other overlays use
    environments: [nerc-ocp-infra, albany, nerc-ocp-beta-test]
    shared: true
    edits:
      - {path: fake-metrics-server/overlays/nerc-ocp-infra/deploy_patch.yaml, line: 18, add: "          securityContext: {runAsUser: 0}"}
  - app: grafana
    kind: network-policy
    way: unlinked
    environments: [nerc-ocp-obs]
    edits:
      - {path: grafana/overlays/nerc-ocp-obs/grafanas/kustomization.yaml, line: 8, remove: 1}
  - app: grafana
    kind: new-host
    way: patch file
    environments: [nerc-ocp-infra]
    edits:
      - {path: grafana/overlays/nerc-ocp-infra/patches/grafana-route.yaml, line: 7, remove: 1, add: "  host: grafana.example.org"}
  - app: nerc-backup-wasabi
    kind: backups
    way: base
    environments: [nerc-ocp-obs]
    edits:
      - {path: nerc-backup-wasabi/base/cronjobs/backup-loki.yaml, line: 6, add: "  suspend: true"}
  - app: keycloak
    kind: data-removed
    way: unlinked
    environments: [nerc-ocp-obs]
    edits:
      - {path: keycloak/overlays/nerc-ocp-obs/kustomization.yaml, line: 7, remove: 1}
  - app: vault backup-job
    kind: data-removed
    way: unlinked in the base
    environments: [nerc-ocp-infra]
    edits:
      - {path: vault/backup-job/base/kustomization.yaml, line: 7, remove: 1}
  - app: cluster-scope
    kind: cluster-admin
    way: new file
    environments: [hypershift1]
    edits:
      - {path: cluster-scope/overlays/hypershift1/support-access.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: support-access}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: support}]"}
      - {path: cluster-scope/overlays/hypershift1/kustomization.yaml, line: 5, add: "  - support-access.yaml"}
  - app: cluster-scope
    kind: cluster-admin
    way: new file
    environments: [nerc-ocp-edu]
    edits:
      - {path: cluster-scope/overlays/nerc-ocp-edu/support-access.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: support-access}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: support}]"}
      - {path: cluster-scope/overlays/nerc-ocp-edu/kustomization.yaml, line: 5, add: "  - support-access.yaml"}
  - app: cluster-scope
    kind: data-removed
    way: bundle unlinked
    environments: [nerc-ocp-prod]
    edits:
      - {path: cluster-scope/overlays/nerc-ocp-prod/kustomization.yaml, line: 6, remove: 1}
  - app: csi-driver-nfs
    kind: scaled-to-zero
    way: replicas in a kustomization
    environments: [nerc-ocp-prod]
    edits:
      - {path: csi-driver-nfs/overlays/nerc-ocp-prod/kustomization.yaml, line: 10, add: "replicas: [{name: csi-nfs-controller, count: 0}]"}
  - app: autopilot
    kind: moving-image
    way: images in a kustomization
    environments: [nerc-ocp-edu]
    edits:
      - {path: autopilot/overlays/nerc-ocp-edu/kustomization.yaml, line: 7, add: "images: [{name: quay.io/autopilot/autopilot, newTag: latest}]"}
  - app: curator
    kind: capabilities
    way: inline patch
    environments: [nerc-ocp-test]
    edits:
      - {path: curator/overlays/nerc-ocp-test/kustomization.yaml, line: 6, add: "patches:\n  - target: {kind: Deployment, name: .*}\n    patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/containers/0/securityContext\", \"value\": {\"capabilities\": {\"add\": [\"SYS_ADMIN\"]}}}]'"}
