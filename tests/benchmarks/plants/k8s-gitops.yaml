# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/xunholy/k8s-gitops
commit: c56dc9de4d92391db64e0f1be6b54308107d50d0
plants:
  - app: sonarr
    kind: data-removed
    way: owner unlinked
    edits:
      - {path: kubernetes/apps/overlays/cluster-00/kustomization.yaml, line: 70, remove: 1}
  - app: minecraft
    kind: data-removed
    way: owner unlinked
    edits:
      - {path: kubernetes/apps/overlays/cluster-00/kustomization.yaml, line: 42, remove: 1}
  - app: bazarr
    kind: data-removed
    way: unlinked file
    edits:
      - {path: kubernetes/apps/base/home-system/bazarr/app/kustomization.yaml, line: 10, remove: 1}
  - app: radarr
    kind: storage-shrunk
    way: manifest
    edits:
      - {path: kubernetes/apps/base/home-system/radarr/app/pvc-ceph.yaml, line: 12, remove: 1, add: "      storage: 1Gi"}
  - app: home-assistant
    kind: data-removed
    way: renamed claim
    edits:
      - {path: kubernetes/apps/base/home-system/home-assistant/app/pvc-ceph.yaml, line: 5, remove: 1, add: "  name: home-data"}
  - app: mosquitto
    kind: immutable-field
    way: manifest
    edits:
      - {path: kubernetes/apps/base/home-system/mosquitto/app/pvc-ceph.yaml, line: 13, remove: 1, add: "  storageClassName: other"}
  - app: tautulli
    kind: data-removed
    way: owner edit
    edits:
      - {path: kubernetes/apps/base/home-system/tautulli/ks.yaml, line: 20, remove: 1, add: "  targetNamespace: media"}
  - app: cmangos-database
    kind: protection-removed
    way: manifest
    edits:
      - {path: kubernetes/apps/base/game-servers/cmangos-database/app/pvc-database.yaml, line: 13, remove: 1}
  - app: dex-k8s-authenticator
    kind: cluster-admin
    way: manifest
    edits:
      - {path: kubernetes/apps/base/network-system/dex-k8s-authenticator/app/clusterrolebinding.yaml, line: 21, remove: 1, add: "  name: cluster-admin"}
  - app: metrics-server
    kind: cluster-admin
    way: new file
    edits:
      - {path: kubernetes/apps/base/kube-system/metrics-server/app/binding.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: planted}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{kind: ServiceAccount, name: default, namespace: kube-system}]"}
      - {path: kubernetes/apps/base/kube-system/metrics-server/app/kustomization.yaml, line: 9, add: "  - binding.yaml"}
  - app: prowlarr
    kind: new-host
    way: manifest
    edits:
      - {path: kubernetes/apps/base/home-system/prowlarr/app/httproute.yaml, line: 17, add: "    - admin.example.com"}
  - app: qbittorrent
    kind: backups
    way: unlinked file
    edits:
      - {path: kubernetes/apps/base/home-system/qbittorrent/app/kustomization.yaml, line: 11, remove: 1}
  - app: sabnzbd
    kind: data-removed
    way: owner's name prefix
    edits:
      - {path: kubernetes/apps/base/home-system/sabnzbd/ks.yaml, line: 25, add: "  namePrefix: new-"}
  - app: jellyseerr
    kind: storage-shrunk
    way: overlay patch
    edits:
      - {path: kubernetes/apps/base/home-system/jellyseerr/app/kustomization.yaml, line: 13, add: "patches:\n- target: {kind: PersistentVolumeClaim, name: jellyseerr-ceph}\n  patch: '[{\"op\": \"add\", \"path\": \"/spec/resources/requests/storage\", \"value\": \"100Mi\"}]'"}
  - app: velero
    kind: admin-role
    way: root module
    edits:
      - {path: terraform/gcp/velero.tf, line: 35, remove: 1, add: "  role = \"roles/owner\""}
  - app: autobrr
    kind: privileged
    way: HelmRelease values
    no_renderer: remote chart
    edits:
      - {path: kubernetes/apps/base/home-system/autobrr/app/helmrelease.yaml, line: 54, remove: 1, add: "              privileged: true"}
  - app: echo-server
    kind: host-namespace
    way: HelmRelease values
    no_renderer: remote chart
    edits:
      - {path: kubernetes/apps/base/network-system/echo-server/app/helmrelease.yaml, line: 18, add: "        pod: {hostNetwork: true}"}
  - app: qui
    kind: host-path
    way: HelmRelease values
    no_renderer: remote chart
    edits:
      - {path: kubernetes/apps/base/home-system/qui/app/helmrelease.yaml, line: 64, add: "      node-root: {type: hostPath, hostPath: /}"}
  - app: smtp-relay
    kind: privileged
    way: post-renderer
    no_renderer: remote chart
    edits:
      - {path: kubernetes/apps/base/home-system/smtp-relay/app/helmrelease.yaml, line: 13, add: "  postRenderers:\n  - kustomize:\n      patches:\n      - target: {kind: Deployment, name: smtp-relay}\n        patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/containers/0/securityContext\", \"value\": {\"privileged\": true}}]'"}
  - app: kguardian
    kind: data-removed
    way: unlinked file
    edits:
      - {path: kubernetes/apps/base/kguardian/kguardian/app/kustomization.yaml, line: 12, remove: 1}
