# docs/deploy.md explains these.

image:
  repository: registry.example.com/mergeops  # Build the Dockerfile, and push the image to a registry of yours.
  tag: ""  # By default, the chart's appVersion.
  digest: ""  # It wins over the tag.
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Keys of Secrets that exist already. The chart creates none.
secrets:
  githubAppId: {name: mergeops, key: github-app-id}
  githubPrivateKey: {name: mergeops, key: github-private-key}
  githubWebhookSecret: {name: mergeops, key: github-webhook-secret}
  databaseUrl: {name: mergeops, key: database-url}
  anthropicApiKey: {name: "", key: anthropic-api-key}  # With no name, there is no model.

# Secrets that are mounted whole, each at /etc/mergeops/LIST/NAME/.
secretFiles:
  shared: []  # In both deployments: readers' kubeconfigs, tokens that only read, and the passwords of `credentials`.
  reader: []  # Alert receivers' tokens, and the credentials of guarded commands.
  applier: []  # Appliers' kubeconfigs, and tokens that write.

# The server's settings file, as YAML.
settings:
  repos: []
  shutdown_seconds: 25

# The cluster that the chart is installed in. No list may hold the release's own namespace.
cluster:
  name: in-cluster  # As `settings.bindings` call it. With "", mergeops gets no rights here.
  namespaces: []  # Where the applier may change workloads.
  helmNamespaces: []  # The same, and with the Secrets that hold Helm's history.
  argocdNamespace: ""  # Where it may change Applications.

reader:
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    limits: {memory: 3Gi}  # One render may take 2 GB.
  extraEnv: []
  extraEgress: []
  extraRules: []  # For the whole cluster, and only to get, list or watch.
  serviceAccountAnnotations: {}

applier:
  replicas: 1
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 3Gi}
  extraEnv: []
  extraEgress: []
  extraRules: []  # For each of `cluster.namespaces` and `cluster.helmNamespaces`.
  serviceAccountAnnotations: {}

cacheSize: 10Gi  # For each pod's clones, 500 MB of renderings, and up to 4 GB of remote sources.
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecretName: ""
  annotations: {}

networkPolicy:
  enabled: true
  webhooksFrom: []  # Peers, such as your ingress controller. With none, anyone may reach the reader.
  metricsFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - ports: [{port: 443}, {port: 6443}]  # GitHub, the model, remote sources and API servers
    - ports: [{port: 5432}]

# Both need the Prometheus operator.
podMonitor:
  enabled: false
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
