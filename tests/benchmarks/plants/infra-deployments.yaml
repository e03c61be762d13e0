# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/redhat-appstudio/infra-deployments
commit: e952b7605e4f38dd6ae222177fb26dfb56405528
also_named: {production: [konflux-public-production, production-downstream, rd-production], staging: [konflux-public-staging, staging-downstream, rd-staging]}
plants:
  - app: konflux-ui
    kind: host-namespace
    way: overlay patch
    environments: [production/kflux-prd-rh02]
    edits:
      - {path: components/konflux-ui/production/kflux-prd-rh02/kustomization.yaml, line: 22, add: "  - target: {kind: Deployment, name: proxy}\n    patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/hostNetwork\", \"value\": true}]'"}
  - app: konflux-ui
    kind: privileged
    way: overlay patch
    environments: [staging/stone-stg-rh01]
    edits:
      - {path: components/konflux-ui/staging/stone-stg-rh01/kustomization.yaml, line: 26, add: "- target: {kind: Deployment, name: dex}\n  patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/containers/0/securityContext\", \"value\": {\"privileged\": true}}]'"}
  - app: namespace-lister
    kind: privileged
    way: overlay patch
    environments: [production/stone-prod-p02]
    edits:
      - {path: components/namespace-lister/production/stone-prod-p02/kustomization.yaml, line: 5, add: "patches:\n- target: {kind: Deployment, name: namespace-lister}\n  patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/containers/0/securityContext\", \"value\": {\"privileged\": true}}]'"}
  - app: namespace-lister
    kind: host-namespace
    way: base
    environments: [staging/stone-stage-p01, staging/stone-stg-rh01]
    edits:
      - {path: components/namespace-lister/base/deployment.yaml, line: 28, add: "      hostPID: true"}
  - app: namespace-lister
    kind: scaled-to-zero
    way: overlay
    environments: [production/kflux-osp-p01]
    edits:
      - {path: components/namespace-lister/production/kflux-osp-p01/kustomization.yaml, line: 5, add: "replicas: [{name: namespace-lister, count: 0}]"}
  - app: smee-client
    kind: host-namespace
    way: overlay patch
    environments: [staging]
    edits:
      - {path: components/smee-client/staging/kustomization.yaml, line: 12, add: "  - target: {kind: Deployment, name: gosmee-client}\n    patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/hostNetwork\", \"value\": true}]'"}
  - app: smee-client
    kind: host-path
    way: overlay patch
    environments: [production/stone-prod-p01]
    edits:
      - {path: components/smee-client/production/stone-prod-p01/kustomization.yaml, line: 6, add: "  - target: {kind: Deployment, name: gosmee-client}\n    patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/volumes/-\", \"value\": {\"name\": \"node-root\", \"hostPath\": {\"path\": \"/\"}}}]'"}
  - app: kubearchive
    kind: host-namespace
    way: manifest
    environments: [development]
    edits:
      - {path: components/kubearchive/development/postgresql.yaml, line: 26, add: "      hostNetwork: true"}
  - app: kubearchive
    kind: cluster-admin
    way: new file
    environments: [production/kflux-lw-p01]
    edits:
      - {path: components/kubearchive/production/kflux-lw-p01/binding.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: planted}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{kind: ServiceAccount, name: default, namespace: default}]"}
      - {path: components/kubearchive/production/kflux-lw-p01/kustomization.yaml, line: 5, add: "  - binding.yaml"}
  - app: konflux-rbac
    kind: cluster-admin
    way: new file
    environments: [staging/stone-stage-p01]
    edits:
      - {path: components/konflux-rbac/staging/stone-stage-p01/binding.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: planted}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{kind: ServiceAccount, name: default, namespace: default}]"}
      - {path: components/konflux-rbac/staging/stone-stage-p01/kustomization.yaml, line: 4, add: "  - binding.yaml"}
  - app: konflux-info
    kind: cluster-admin
    way: new file
    environments: [production/kflux-fedora-01]
    edits:
      - {path: components/konflux-info/production/kflux-fedora-01/binding.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: planted}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{kind: ServiceAccount, name: default, namespace: default}]"}
      - {path: components/konflux-info/production/kflux-fedora-01/kustomization.yaml, line: 4, add: "  - binding.yaml"}
  - app: etcd-shield
    kind: host-namespace
    way: overlay patch
    environments: [staging/lightwell-dev]
    edits:
      - {path: components/etcd-shield/rings/ring-1/lightwell-dev/kustomization.yaml, line: 5, add: "patches:\n- target: {kind: Deployment, name: etcd-shield}\n  patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/hostNetwork\", \"value\": true}]'"}
  - app: etcd-shield
    kind: host-namespace
    way: ring's base
    environments: [production/stone-prd-rh01, production/stone-prod-p02]
    edits:
      - {path: components/etcd-shield/rings/ring-3/base/base-snapshot/deployment.yaml, line: 27, add: "      hostPID: true"}
  - app: authentication
    kind: cluster-admin
    way: ring's base
    environments: [production/kflux-prd-rh02]
    edits:
      - {path: components/authentication/rings/ring-4/base/base-snapshot/rbac/everyone-can-view-crs.yaml, line: 164, remove: 1, add: "  name: cluster-admin"}
  - app: backup
    kind: backups
    way: unlinked base
    environments: [production/stone-prd-rh01]
    edits:
      - {path: components/backup/production/stone-prd-rh01/kustomization.yaml, line: 4, remove: 1, add: "  - ../../base/all-clusters"}
  - app: backup
    kind: cluster-admin
    way: new file
    environments: [staging/stone-stage-p01]
    edits:
      - {path: components/backup/staging/stone-stage-p01/binding.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: planted}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{kind: ServiceAccount, name: default, namespace: default}]"}
      - {path: components/backup/staging/stone-stage-p01/kustomization.yaml, line: 4, add: "  - binding.yaml"}
  - app: namespace-lister
    kind: host-namespace
    way: owner's patch
    environments: [production/kflux-rhel-p01, staging/stone-stg-rh01]
    shared: true
    edits:
      - {path: argo-cd-apps/base/member/infra-deployments/namespace-lister/namespace-lister.yaml, line: 53, add: "        kustomize:\n          patches:\n          - target: {kind: Deployment, name: namespace-lister}\n            patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/hostNetwork\", \"value\": true}]'"}
  - app: smee-client
    kind: privileged
    way: overlay patch
    environments: [development]
    edits:
      - {path: components/smee-client/development/kustomization.yaml, line: 12, add: "  - target: {kind: Deployment, name: gosmee-client}\n    patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/containers/0/securityContext\", \"value\": {\"privileged\": true}}]'"}
  - app: build-service
    kind: cluster-admin
    way: new file
    environments: [production/kflux-ocp-p01]
    no_renderer: remote base
    edits:
      - {path: components/build-service/production/kflux-ocp-p01/binding.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: planted}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{kind: ServiceAccount, name: default, namespace: default}]"}
      - {path: components/build-service/production/kflux-ocp-p01/kustomization.yaml, line: 4, add: "- binding.yaml"}
  - app: has
    kind: host-namespace
    way: overlay patch
    environments: [staging]
    no_renderer: remote base
    edits:
      - {path: components/has/staging/kustomization.yaml, line: 20, add: "patches:\n- target: {kind: Deployment, name: '.*'}\n  patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/hostNetwork\", \"value\": true}]'"}
