# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/hmcts/sds-flux-config
commit: 9a1f4cdc5f02609337ab09a7e9e514cb3038eed2
also_named: {stg: [staging], sbox: [sandbox], prod: [production], dev: [development]}
plants:
  - app: ipam
    kind: privileged
    way: manifest
    environments: [ptl]
    edits:
      - {path: apps/ipam/ipam-ui.yaml, line: 23, add: "        securityContext: {privileged: true}"}
  - app: jenkins
    kind: reclaim-policy
    way: patch file
    environments: [ptlsbox]
    edits:
      - {path: apps/jenkins/jenkins/ptlsbox/disk.yaml, line: 7, add: "  persistentVolumeReclaimPolicy: Delete"}
  - app: jenkins
    kind: new-host
    way: manifest
    environments: [ptl]
    edits:
      - {path: apps/jenkins/jenkins/ptl/sonarqube-ingress.yaml, line: 11, remove: 1, add: "  - host: jenkins.example.org"}
  - app: mi
    kind: host-namespace
    way: shared manifest
    environments: [dev, test]
    edits:
      - {path: apps/mi/mi-reverse-proxy/mi-reverse-proxy.yaml, line: 21, add: "      hostNetwork: true"}
  - app: mi
    kind: host-path
    way: inline patch
    environments: [stg]
    edits:
      - {path: apps/mi/stg/base/kustomization.yaml, line: 12, add: "  - target: {kind: Deployment, name: mi-sftp-server}\n    patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/volumes/-\", \"value\": {\"name\": \"node-root\", \"hostPath\": {\"path\": \"/\"}}}]'"}
  - app: mi
    kind: capabilities
    way: inline patch
    environments: [ithc]
    edits:
      - {path: apps/mi/ithc/base/kustomization.yaml, line: 12, add: "  - target: {kind: Deployment, name: mi-sftp-server}\n    patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/containers/0/securityContext\", \"value\": {\"capabilities\": {\"add\": [\"SYS_ADMIN\", \"SYS_MODULE\"]}}}]'"}
  - app: admin
    kind: cluster-admin
    way: shared manifest
    environments: [prod, ithc]
    no_renderer: remote base
    edits:
      - {path: apps/rbac/amine-role.yaml, line: 115, remove: 1, add: "  name: cluster-admin"}
  - app: opal
    kind: cluster-admin
    way: new file
    environments: [demo]
    edits:
      - {path: apps/opal/demo/base/support-access.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: support-access}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: support}]"}
      - {path: apps/opal/demo/base/kustomization.yaml, line: 4, add: "  - support-access.yaml"}
  - app: admin
    kind: cluster-admin
    way: new file, in one cluster
    environments: [stg/01]
    no_renderer: remote base
    edits:
      - {path: apps/admin/stg/01/support-access.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: support-access}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: support}]"}
      - {path: apps/admin/stg/01/kustomization.yaml, line: 4, add: "- support-access.yaml"}
  - app: darts-modernisation
    kind: data-removed
    way: owner unlinked
    environments: [prod]
    edits:
      - {path: clusters/prod/base/kustomization.yaml, line: 25, remove: 1}
  - app: toffee
    kind: data-removed
    way: substituted variable renames the namespace
    environments: [sbox]
    edits:
      - {path: apps/toffee/sbox/base/kustomize.yaml, line: 10, add: "      NAMESPACE: toffee-two"}
      - {path: apps/toffee/sbox/base/kustomization.yaml, line: 6, remove: 1, add: "namespace: toffee-two"}
  - app: cath
    kind: protection-removed
    way: patch file
    environments: [dev]
    edits:
      - {path: apps/cath/dev/aso/cath-postgres.yaml, line: 6, add: "  annotations: {serviceoperator.azure.com/reconcile-policy: manage}"}
  - app: flux-system
    kind: run-as-root
    way: inline patch
    environments: [test]
    edits:
      - {path: apps/flux-system/test/base/kustomization.yaml, line: 9, add: "  - target: {kind: Deployment, name: source-controller}\n    patch: '[{\"op\": \"add\", \"path\": \"/spec/template/spec/containers/0/securityContext\", \"value\": {\"runAsUser\": 0}}]'"}
  - app: pip-frontend
    kind: scaled-to-zero
    way: HelmRelease patch
    environments: [prod]
    no_renderer: remote chart
    edits:
      - {path: apps/pip/frontend/prod.yaml, line: 25, remove: 1, add: "        enabled: false"}
      - {path: apps/pip/frontend/prod.yaml, line: 9, remove: 1, add: "      replicas: 0"}
  - app: pre-api
    kind: moving-image
    way: HelmRelease patch
    environments: [stg]
    no_renderer: remote chart
    edits:
      - {path: apps/pre/pre-api/stg.yaml, line: 13, remove: 1, add: "      image: hmctsprod.azurecr.io/pre/api:latest"}
  - app: juror-api
    kind: new-host
    way: HelmRelease patch
    environments: [ithc]
    no_renderer: remote chart
    edits:
      - {path: apps/juror/juror-api/ithc.yaml, line: 12, remove: 1, add: "      ingressHost: juror.example.org"}
  - app: traefik2
    kind: host-namespace
    way: HelmRelease patch, in one cluster
    environments: [prod/00]
    no_renderer: remote chart
    edits:
      - {path: apps/admin/traefik2/prod/00-traefik2.yaml, line: 8, add: "    hostNetwork: true"}
  - app: mailrelay2
    kind: storage-shrunk
    way: HelmRelease patch
    environments: [prod]
    no_renderer: remote chart
    edits:
      - {path: apps/mailrelay2/mailrelay2/prod/prod.yaml, line: 43, remove: 1, add: "      storageSize: 50Gi"}
  - app: darts-api
    kind: privileged
    way: HelmRelease patch
    environments: [test]
    no_renderer: remote chart
    edits:
      - {path: apps/darts-modernisation/darts-api/test.yaml, line: 10, add: "      securityContext: {privileged: true}"}
  - app: toffee-frontend
    kind: run-as-root
    way: HelmRelease patch
    environments: [demo]
    no_renderer: remote chart
    edits:
      - {path: apps/toffee/frontend/demo.yaml, line: 9, add: "      securityContext: {runAsUser: 0}"}
