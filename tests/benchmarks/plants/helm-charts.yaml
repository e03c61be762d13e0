# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/prometheus-community/helm-charts
commit: cf408a290aec489277a94450bb3511432477a53a
plants:
  - app: kube-state-metrics
    kind: host-namespace
    way: values file
    edits:
      - {path: charts/kube-state-metrics/values.yaml, line: 88, remove: 1, add: "hostNetwork: true"}
  - app: prometheus-blackbox-exporter
    kind: host-namespace
    way: values file
    edits:
      - {path: charts/prometheus-blackbox-exporter/values.yaml, line: 101, remove: 1, add: "hostNetwork: true"}
  - app: prometheus-redis-exporter
    kind: privileged
    way: values file
    edits:
      - {path: charts/prometheus-redis-exporter/values.yaml, line: 28, remove: 1, add: "securityContext: {privileged: true}"}
  - app: prometheus-json-exporter
    kind: privileged
    way: values file
    edits:
      - {path: charts/prometheus-json-exporter/values.yaml, line: 43, remove: 1, add: "securityContext: {privileged: true}"}
  - app: prometheus-cloudwatch-exporter
    kind: privileged
    way: values file
    edits:
      - {path: charts/prometheus-cloudwatch-exporter/values.yaml, line: 238, remove: 1, add: "containerSecurityContext: {privileged: true}"}
  - app: prometheus-pushgateway
    kind: capabilities
    way: values file
    edits:
      - {path: charts/prometheus-pushgateway/values.yaml, line: 289, remove: 1, add: "containerSecurityContext: {capabilities: {add: [SYS_ADMIN]}}"}
  - app: prometheus-mysql-exporter
    kind: host-path
    way: values file
    edits:
      - {path: charts/prometheus-mysql-exporter/values.yaml, line: 105, remove: 1, add: "extraVolumes: [{name: node-root, hostPath: {path: /}}]"}
  - app: prometheus-adapter
    kind: host-path
    way: values file
    edits:
      - {path: charts/prometheus-adapter/values.yaml, line: 239, remove: 1, add: "extraVolumes: [{name: node-root, hostPath: {path: /}}]"}
  - app: alertmanager
    kind: persistence
    way: values file
    edits:
      - {path: charts/alertmanager/values.yaml, line: 338, remove: 1, add: "  enabled: false"}
  - app: prometheus-snmp-exporter
    kind: load-balancer
    way: values file
    edits:
      - {path: charts/prometheus-snmp-exporter/values.yaml, line: 107, remove: 1, add: "  type: LoadBalancer"}
  - app: prometheus-postgres-exporter
    kind: load-balancer
    way: values file
    edits:
      - {path: charts/prometheus-postgres-exporter/values.yaml, line: 20, remove: 1, add: "  type: LoadBalancer"}
  - app: prometheus-node-exporter
    kind: privileged
    way: values file
    edits:
      - {path: charts/prometheus-node-exporter/values.yaml, line: 367, add: "  privileged: true"}
  - app: prometheus-nats-exporter
    kind: host-namespace
    way: template
    edits:
      - {path: charts/prometheus-nats-exporter/templates/deployment.yaml, line: 30, add: "      hostPID: true"}
  - app: prometheus-statsd-exporter
    kind: host-namespace
    way: template
    edits:
      - {path: charts/prometheus-statsd-exporter/templates/deployment.yaml, line: 32, add: "      hostNetwork: true"}
  - app: prometheus-consul-exporter
    kind: cluster-admin
    way: new template
    edits:
      - {path: charts/prometheus-consul-exporter/templates/binding.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: planted}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{kind: ServiceAccount, name: default, namespace: '{{ .Release.Namespace }}'}]"}
  - app: prometheus-memcached-exporter
    kind: host-namespace
    way: template, behind a value that is off
    edits:
      - {path: charts/prometheus-memcached-exporter/templates/deployment.yaml, line: 30, add: "      {{- if .Values.serviceMonitor.enabled }}\n      hostNetwork: true\n      {{- end }}"}
  - app: prometheus-operator-admission-webhook
    kind: host-namespace
    way: template
    edits:
      - {path: charts/prometheus-operator-admission-webhook/templates/deployment.yaml, line: 78, add: "      hostIPC: true"}
  - app: prometheus-stackdriver-exporter
    kind: privileged
    way: values file
    edits:
      - {path: charts/prometheus-stackdriver-exporter/values.yaml, line: 36, remove: 1, add: "containerSecurityContext: {privileged: true}"}
  - app: prometheus
    kind: cluster-admin
    way: template
    no_renderer: remote dependency
    edits:
      - {path: charts/prometheus/templates/clusterrolebinding.yaml, line: 15, remove: 1, add: "  name: cluster-admin"}
  - app: kube-prometheus-stack
    kind: host-namespace
    way: values file
    no_renderer: remote dependency
    edits:
      - {path: charts/kube-prometheus-stack/values.yaml, line: 3429, remove: 1, add: "  hostNetwork: true"}
