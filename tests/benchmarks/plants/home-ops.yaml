# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/bjw-s-labs/home-ops
commit: e183e642922b15733ab8d2c7900027aab596622b
plants:
  - app: sonarr
    kind: data-removed
    way: owner unlinked
    edits:
      - {path: kubernetes/apps/downloads/kustomization.yaml, line: 20, remove: 1}
  - app: forgejo
    kind: data-removed
    way: owner's component removed
    edits:
      - {path: kubernetes/apps/dev/forgejo/ks.yaml, line: 11, remove: 1}
  - app: paperless
    kind: data-removed
    way: substitution
    edits:
      - {path: kubernetes/apps/selfhosted/paperless/ks.yaml, line: 20, remove: 1, add: "      KOPIUR_CLAIM: documents"}
  - app: jellyfin
    kind: storage-shrunk
    way: substitution
    edits:
      - {path: kubernetes/apps/media/jellyfin/ks.yaml, line: 22, remove: 1, add: "      KOPIUR_CAPACITY: 2Gi"}
  - app: nextcloud
    kind: storage-shrunk
    way: substitution's default
    edits:
      - {path: kubernetes/apps/selfhosted/nextcloud/ks.yaml, line: 21, remove: 1}
  - app: navidrome
    kind: data-removed
    way: owner edit
    edits:
      - {path: kubernetes/apps/media/navidrome/ks.yaml, line: 23, remove: 1, add: "  targetNamespace: selfhosted"}
  - app: freshrss
    kind: immutable-field
    way: substitution
    edits:
      - {path: kubernetes/apps/selfhosted/freshrss/ks.yaml, line: 19, add: "      KOPIUR_STORAGECLASS: miroir-replicated"}
  - app: descheduler
    kind: cluster-admin
    way: manifest
    edits:
      - {path: kubernetes/apps/system/descheduler/app/rbac.yaml, line: 28, remove: 1, add: "  name: cluster-admin"}
  - app: atuin
    kind: network-policy
    way: unlinked file
    edits:
      - {path: kubernetes/apps/selfhosted/atuin/app/kustomization.yaml, line: 8, remove: 1}
  - app: actual
    kind: network-policy
    way: manifest
    edits:
      - {path: kubernetes/apps/selfhosted/actual/app/ciliumnetworkpolicy.yaml, line: 13, add: "    - fromEntities: [world]"}
  - app: dragonfly
    kind: network-policy
    way: component
    edits:
      - {path: kubernetes/components/dragonfly/networkpolicy-prometheus-metrics.yaml, line: 16, add: "    - {}"}
  - app: namespace
    kind: protection-removed
    way: component
    edits:
      - {path: kubernetes/components/namespace/namespace.yaml, line: 7, remove: 1, add: "    kustomize.toolkit.fluxcd.io/prune: enabled"}
  - app: forgejo-runner
    kind: cluster-admin
    way: new file
    edits:
      - {path: kubernetes/apps/dev/forgejo/runner/binding.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: planted}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{kind: ServiceAccount, name: default, namespace: dev}]"}
      - {path: kubernetes/apps/dev/forgejo/runner/kustomization.yaml, line: 6, add: "  - ./binding.yaml"}
  - app: bambuddy
    kind: data-removed
    way: deleted file
    edits:
      - {path: kubernetes/apps/home-automation/bambuddy/ks.yaml, delete: true}
      - {path: kubernetes/apps/home-automation/kustomization.yaml, line: 19, remove: 1}
  - app: audiobookshelf
    kind: data-removed
    way: owner patched by its parent
    edits:
      - {path: kubernetes/apps/media/kustomization.yaml, line: 11, add: "  - target: {kind: Kustomization, name: audiobookshelf}\n    patch: '[{\"op\": \"add\", \"path\": \"/spec/components\", \"value\": []}]'"}
  - app: radarr
    kind: privileged
    way: HelmRelease values
    no_renderer: remote chart
    edits:
      - {path: kubernetes/apps/downloads/radarr/app/helmrelease.yaml, line: 71, remove: 1, add: "              privileged: true"}
  - app: it-tools
    kind: host-namespace
    way: HelmRelease values
    no_renderer: remote chart
    edits:
      - {path: kubernetes/apps/selfhosted/it-tools/app/helmrelease.yaml, line: 14, add: "    defaultPodOptions: {hostPID: true}"}
  - app: prowlarr
    kind: host-path
    way: HelmRelease values
    no_renderer: remote chart
    edits:
      - {path: kubernetes/apps/downloads/prowlarr/app/helmrelease.yaml, line: 76, add: "      node-root: {type: hostPath, hostPath: /}"}
  - app: gatus
    kind: privileged
    way: Compose file
    no_renderer: Docker Compose
    edits:
      - {path: docker/icarus/04-gatus/docker-compose.yaml, line: 8, add: "    privileged: true"}
  - app: coredns
    kind: privileged
    way: HelmRelease values
    no_renderer: remote chart
    edits:
      - {path: kubernetes/apps/kube-system/coredns/app/helmrelease.yaml, line: 17, add: "    securityContext: {privileged: true}"}
