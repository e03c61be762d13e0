# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/alphagov/govuk-helm-charts
commit: 6aa2976855200d4d6339e6f086c3113286d752ef
plants:
  - app: signon
    kind: run-as-root
    way: values in an app of apps
    environments: [production]
    edits:
      - {path: charts/app-config/values-production.yaml, line: 3201, add: "      securityContext: {runAsUser: 0, runAsNonRoot: false}"}
  - app: publisher
    kind: host-path
    way: values in an app of apps
    environments: [staging]
    edits:
      - {path: charts/app-config/values-staging.yaml, line: 2309, add: "      extraVolumes: [{name: node-root, hostPath: {path: /}}]"}
  - app: content-tagger
    kind: load-balancer
    way: values in an app of apps
    environments: [integration]
    edits:
      - {path: charts/app-config/values-integration.yaml, line: 905, add: "      service: {type: LoadBalancer}"}
  - app: feedback
    kind: privileged
    way: values in an app of apps
    environments: [production]
    edits:
      - {path: charts/app-config/values-production.yaml, line: 1173, add: "      initContainers: [{name: tune, image: \"busybox:1.36.1\", securityContext: {privileged: true}}]"}
  - app: smartanswers
    kind: scaled-to-zero
    way: values in an app of apps
    environments: [production]
    edits:
      - {path: charts/app-config/values-production.yaml, line: 3307, add: "      replicaCount: 0"}
  - app: db-backup
    kind: backups
    way: values in an app of apps
    environments: [production]
    edits:
      - {path: charts/app-config/values-production.yaml, line: 832, add: "      suspendAllCronJobs: true"}
  - app: link-checker-api
    kind: new-host
    way: values in an app of apps
    environments: [staging]
    edits:
      - {path: charts/app-config/values-staging.yaml, line: 1940, add: "      ingress: {enabled: true, annotations: {}, hosts: [{name: links.example.org}]}"}
  - app: publishing-api
    kind: storage-shrunk
    way: values in an app of apps
    environments: [production]
    edits:
      - {path: charts/app-config/values-production.yaml, line: 2468, add: "        storage: 1Gi"}
  - app: support-api
    kind: data-removed
    way: switched off in values
    environments: [staging]
    edits:
      - {path: charts/app-config/values-staging.yaml, line: 3552, remove: 1, add: "        enabled: false"}
  - app: locations-api
    kind: immutable-field
    way: values in an app of apps
    environments: [integration]
    edits:
      - {path: charts/app-config/values-integration.yaml, line: 2104, add: "        storageClassName: gp2"}
  - app: transition
    kind: data-removed
    way: owner renamed
    environments: [production]
    edits:
      - {path: charts/app-config/values-production.yaml, line: 3643, remove: 1, add: "  - name: transition-app\n    repoName: transition"}
  - app: mirror
    kind: data-removed
    way: owner removed
    environments: [staging]
    edits:
      - {path: charts/app-config/values-staging.yaml, line: 1803, remove: 11}
  - app: whitehall-admin
    kind: moving-image
    way: file read by a template
    environments: [production]
    edits:
      - {path: charts/app-config/image-tags/production/whitehall, line: 1, remove: 1, add: "image_tag: latest"}
  - app: collections
    kind: moving-image
    way: file read by a template
    environments: [integration]
    edits:
      - {path: charts/app-config/image-tags/integration/collections, line: 1, remove: 1, add: "image_tag: latest"}
  - app: asset-manager
    kind: reclaim-policy
    way: template
    environments: [integration, staging, production]
    edits:
      - {path: charts/asset-manager/templates/assets-pv.yaml, line: 16, remove: 1, add: "  persistentVolumeReclaimPolicy: Delete"}
  - app: licensify
    kind: load-balancer
    way: template, for one environment
    environments: [staging]
    edits:
      - {path: charts/licensify/templates/service.yaml, line: 11, remove: 1, add: "  type: {{ if eq $.Values.govukEnvironment \"staging\" }}LoadBalancer{{ else }}NodePort{{ end }}"}
  - app: router-probe-backend
    kind: host-namespace
    way: template
    environments: [integration, staging, production]
    edits:
      - {path: charts/router-probe-backend/templates/deployment.yaml, line: 30, add: "      hostNetwork: true"}
  - app: renovate
    kind: cluster-admin
    way: new template
    environments: [production]
    edits:
      - {path: charts/renovate/templates/support-access.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: support-access}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: support}]"}
  - app: db-backup
    kind: capabilities
    way: chart's defaults
    environments: [integration, staging, production]
    edits:
      - {path: charts/db-backup/values.yaml, line: 61, add: "    add: [SYS_ADMIN]"}
  - app: argo-bootstrap
    kind: wider-project
    way: template of a chart that Terraform installs
    edits:
      - {path: charts/argo-bootstrap/templates/argocd/monitoring-project.yaml, line: 16, add: "  - {group: '*', kind: '*'}"}
