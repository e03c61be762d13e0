# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/cds-snc/notification-manifests
commit: 609853e2411fbd8232c38c62ef45a39f48d4f574
plants:
  - app: notify-api
    kind: privileged
    way: helmfile values
    environments: [production]
    edits:
      - {path: helmfile/overrides/notify/api.yaml.gotmpl, line: 188, add: "{{ if eq .Environment.Name \"production\" }}\nsecurityContext: {privileged: true}\n{{ end }}"}
  - app: notify-admin
    kind: privileged
    way: helmfile values
    environments: [staging]
    edits:
      - {path: helmfile/overrides/notify/admin.yaml.gotmpl, line: 124, add: "{{ if eq .Environment.Name \"staging\" }}\nsecurityContext: {privileged: true}\n{{ end }}"}
  - app: notify-documentation
    kind: capabilities
    way: helmfile values
    environments: [dev]
    edits:
      - {path: helmfile/overrides/notify/documentation.yaml.gotmpl, line: 35, add: "{{ if eq .Environment.Name \"dev\" }}\nsecurityContext: {capabilities: {add: [SYS_ADMIN]}}\n{{ end }}"}
  - app: notify-document-download
    kind: privileged
    way: chart's values
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: helmfile/charts/notify-document-download/values.yaml, line: 20, remove: 1, add: "securityContext: {privileged: true}"}
  - app: notify-jobs
    kind: privileged
    way: helmfile values
    environments: [staging, dev]
    edits:
      - {path: helmfile/overrides/notify/jobs.yaml.gotmpl, line: 52, add: "securityContext: {privileged: true}"}
  - app: notify-celery
    kind: host-namespace
    way: template
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: helmfile/charts/notify-celery/templates/deployment.yaml, line: 45, add: "      hostNetwork: true"}
  - app: notify-database
    kind: host-namespace
    way: template
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: helmfile/charts/notify-database/templates/run-database-job.yaml, line: 36, add: "      hostPID: true"}
  - app: ipv4-geolocate
    kind: host-path
    way: template
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: helmfile/charts/ipv4-geolocate/templates/deployment.yaml, line: 22, add: "      volumes:\n      - name: node-root\n        hostPath: {path: /}"}
  - app: ingress
    kind: host-namespace
    way: helmfile values
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: helmfile/overrides/system/nginx.yaml.gotmpl, line: 2, add: "  hostNetwork: true"}
  - app: aws-cloudwatch-agent
    kind: cluster-admin
    way: template
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: helmfile/charts/aws-cloudwatch/templates/cwagent-clusterrolebinding.yaml, line: 11, remove: 1, add: "  name: cluster-admin"}
  - app: snapshot-controller
    kind: cluster-admin
    way: template
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: helmfile/charts/snapshot-controller/templates/rbac.yaml, line: 51, remove: 1, add: "  name: cluster-admin"}
  - app: storage-class
    kind: reclaim-policy
    way: helmfile values
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: helmfile/overrides/system/storage-class.yaml.gotmpl, line: 6, remove: 1, add: "    reclaimPolicy: Delete"}
  - app: kube-state-metrics
    kind: host-namespace
    way: helmfile values
    environments: [production]
    no_renderer: remote chart
    edits:
      - {path: helmfile/overrides/system/kube-state-metrics.yaml.gotmpl, line: 18, add: "{{ if eq .Environment.Name \"production\" }}\nhostNetwork: true\n{{ end }}"}
  - app: velero
    kind: backups
    way: helmfile values
    environments: [dev, staging, production]
    shared: true
    no_renderer: remote chart
    edits:
      - {path: helmfile/overrides/system/velero.yaml.gotmpl, line: 36, remove: 1, add: "snapshotsEnabled: false\nbackupsEnabled: false"}
  - app: signoz
    kind: data-removed
    way: owner edit
    environments: [dev, staging, production]
    shared: true
    no_renderer: remote chart
    edits:
      - {path: helmfile/helmfile.yaml.gotmpl, line: 507, add: "    installed: false"}
  - app: notify-admin
    kind: privileged
    way: owner edit
    environments: [production]
    edits:
      - {path: helmfile/helmfile.yaml.gotmpl, line: 127, add: "    {{ if eq .Environment.Name \"production\" }}\n    set: [{name: securityContext.privileged, value: true}]\n    {{ end }}"}
  - app: notify-api
    kind: moving-image
    way: environment's values
    environments: [staging]
    edits:
      - {path: helmfile/overrides/staging.env, line: 2, remove: 1, add: "API_DOCKER_TAG: \"latest\""}
  - app: notify-documentation
    kind: moving-image
    way: environment's values
    environments: [production]
    edits:
      - {path: helmfile/overrides/production.env, line: 4, remove: 1, add: "DOCUMENTATION_DOCKER_TAG: \"latest\""}
  - app: image-pull-secrets
    kind: cluster-admin
    way: new template
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: helmfile/charts/image-pull-secrets/templates/binding.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: planted}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{kind: ServiceAccount, name: default, namespace: kube-system}]"}
  - app: metrics-server
    kind: host-namespace
    way: helmfile values
    environments: [dev]
    no_renderer: remote chart
    edits:
      - {path: helmfile/overrides/system/metrics-server.yaml.gotmpl, line: 3, add: "{{ if eq .Environment.Name \"dev\" }}\nhostNetwork: {enabled: true}\n{{ end }}"}
