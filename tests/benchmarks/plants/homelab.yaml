# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/vehagn/homelab
commit: 55b728bd53c63993459c38bcb7ca6dd32e82ecb5
plants:
  - app: whoami
    kind: host-namespace
    way: manifest
    edits:
      - {path: k8s/apps/dev/whoami/deployment.yaml, line: 34, add: "      hostNetwork: true"}
  - app: s9n
    kind: privileged
    way: manifest
    edits:
      - {path: k8s/apps/dev/s9n/deployment.yaml, line: 32, remove: 1, add: "            privileged: true"}
  - app: blog
    kind: privileged
    way: nested base
    edits:
      - {path: k8s/apps/homepage/blog/remark42/deployment.yaml, line: 35, remove: 1, add: "            privileged: true"}
  - app: stonegarden
    kind: host-namespace
    way: overlay patch
    edits:
      - {path: k8s/apps/homepage/stonegarden/kustomization.yaml, line: 9, add: "patches:\n- target: {kind: Deployment, name: stonegarden}\n  patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/hostPID\", \"value\": true}]'"}
  - app: arr
    kind: data-removed
    way: unlinked base
    edits:
      - {path: k8s/apps/media/arr/kustomization.yaml, line: 14, remove: 1}
  - app: plex
    kind: data-removed
    way: unlinked file
    edits:
      - {path: k8s/apps/media/plex/kustomization.yaml, line: 16, remove: 1}
  - app: audiobookshelf
    kind: data-removed
    way: renamed claim
    edits:
      - {path: k8s/apps/media/audiobookshelf/pvc.yaml, line: 4, remove: 1, add: "  name: library"}
  - app: jellyfin
    kind: data-removed
    way: owner edit
    edits:
      - {path: k8s/apps/media/application-set.yaml, line: 15, add: "          - {path: k8s/apps/media/jellyfin, exclude: true}"}
  - app: torrent
    kind: data-removed
    way: owner unlinked
    edits:
      - {path: k8s/apps/utils/kustomization.yaml, line: 7, remove: 1}
  - app: unpoller
    kind: cluster-admin
    way: new file
    edits:
      - {path: k8s/apps/utils/unpoller/binding.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: planted}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{kind: ServiceAccount, name: default, namespace: unpoller}]"}
      - {path: k8s/apps/utils/unpoller/kustomization.yaml, line: 12, add: "  - binding.yaml"}
  - app: unrar
    kind: host-path
    way: manifest
    edits:
      - {path: k8s/apps/utils/unrar/deployment.yaml, line: 38, add: "        - name: node-root\n          hostPath: {path: /}"}
  - app: lldap
    kind: data-removed
    way: unlinked database
    edits:
      - {path: k8s/infra/auth/lldap/kustomization.yaml, line: 32, remove: 1}
  - app: users
    kind: cluster-admin
    way: manifest
    edits:
      - {path: k8s/infra/users/oidc-cluster-admin.yaml, line: 16, add: "  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:authenticated'}"}
  - app: cloudflared
    kind: host-namespace
    way: manifest
    edits:
      - {path: k8s/infra/network/cloudflared/daemon-set.yaml, line: 17, add: "      hostNetwork: true"}
  - app: dns
    kind: privileged
    way: init container
    edits:
      - {path: k8s/infra/network/dns/adguard/deployment.yaml, line: 26, remove: 1, add: "            privileged: true"}
  - app: coturn
    kind: capabilities
    way: overlay patch
    edits:
      - {path: k8s/infra/vpn/coturn/kustomization.yaml, line: 23, add: "patches:\n- target: {kind: Deployment, name: coturn}\n  patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/containers/0/securityContext/capabilities\", \"value\": {\"add\": [\"SYS_ADMIN\"]}}]'"}
  - app: homepage
    kind: wider-project
    way: owner edit
    edits:
      - {path: k8s/apps/homepage/project.yaml, line: 8, add: "    - '*'"}
  - app: proxmox-csi
    kind: reclaim-policy
    way: values file
    no_renderer: remote chart
    edits:
      - {path: k8s/infra/storage/proxmox-csi/values.yaml, line: 5, remove: 1, add: "    reclaimPolicy: Delete"}
  - app: state
    kind: public-bucket
    way: module
    edits:
      - {path: tofu/state/gcs/gcs.tofu, line: 14, remove: 1, add: "  public_access_prevention = \"inherited\""}
      - {path: tofu/state/gcs/gcs.tofu, line: 43, remove: 1, add: "  member = \"allUsers\""}
  - app: kubernetes
    kind: data-removed
    way: tfvars
    edits:
      - {path: tofu/kubernetes/kubernetes_volumes.auto.tfvars, line: 2, remove: 4}
