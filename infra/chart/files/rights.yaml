# The table of rights in docs/deploy.md must say the same.

# RBAC cannot deny, so every kind is named. Secrets are left out: even `list` returns their data.
read:
  - apiGroups: [""]
    resources:
      - configmaps
      - endpoints
      - events
      - limitranges
      - namespaces
      - nodes
      - persistentvolumeclaims
      - persistentvolumes
      - pods
      - replicationcontrollers
      - resourcequotas
      - serviceaccounts
      - services
    verbs: [get, list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get, list]
  - apiGroups: [apps]
    resources: [controllerrevisions, daemonsets, deployments, replicasets, statefulsets]
    verbs: [get, list]
  - apiGroups: [argoproj.io]
    resources: [analysisruns, analysistemplates, applications, appprojects, rollouts]
    verbs: [get, list]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [get, list]
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [get, list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways, httproutes]
    verbs: [get, list]
  - apiGroups: [kustomize.toolkit.fluxcd.io]
    resources: [kustomizations]
    verbs: [get, list]
  - apiGroups: [monitoring.coreos.com]
    resources: [podmonitors, probes, prometheusrules, servicemonitors]
    verbs: [get, list]
  - apiGroups: [networking.k8s.io]
    resources: [ingressclasses, ingresses, networkpolicies]
    verbs: [get, list]
  - apiGroups: [opentelemetry.io]
    resources: [instrumentations, opentelemetrycollectors]
    verbs: [get, list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    verbs: [get, list]
  - apiGroups: [scheduling.k8s.io]
    resources: [priorityclasses]
    verbs: [get, list]
  - apiGroups: [storage.k8s.io]
    resources: [storageclasses]
    verbs: [get, list]
  - apiGroups: [tempo.grafana.com]
    resources: [tempomonolithics, tempostacks]
    verbs: [get, list]
  - apiGroups: [traefik.io]
    resources: [ingressroutes, ingressroutetcps, middlewares, traefikservices]
    verbs: [get, list]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [metrics.k8s.io]
    resources: [nodes, pods]
    verbs: [get, list]

# Not the built-in `edit`, which also reads Secrets, runs commands in pods and impersonates service accounts.
change:
  - apiGroups: [""]
    resources: [configmaps, persistentvolumeclaims, pods, serviceaccounts, services]
    verbs: &change [create, patch, delete]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, statefulsets]
    verbs: *change
  - apiGroups: [argoproj.io]
    resources: [analysistemplates, rollouts]
    verbs: *change
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: *change
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: *change
  - apiGroups: [monitoring.coreos.com]
    resources: [podmonitors, probes, prometheusrules, servicemonitors]
    verbs: *change
  - apiGroups: [networking.k8s.io]
    resources: [ingresses, networkpolicies]
    verbs: *change
  - apiGroups: [opentelemetry.io]
    resources: [instrumentations, opentelemetrycollectors]
    verbs: *change
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: *change
  - apiGroups: [tempo.grafana.com]
    resources: [tempomonolithics, tempostacks]
    verbs: *change
  - apiGroups: [traefik.io]
    resources: [ingressroutes, ingressroutetcps, middlewares, traefikservices]
    verbs: *change
  - apiGroups: [argoproj.io]
    resources: [rollouts/status]
    verbs: [patch]
  # To ask a port that no probe asks. Whoever may create a pod there can reach it anyway.
  - apiGroups: [""]
    resources: [pods/proxy]
    verbs: [get]

readHelm:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list]

changeHelm:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create, update, patch, delete]
  # Helm watches each hook, and the usual hooks are of these kinds.
  - apiGroups: [""]
    resources: [configmaps, pods, secrets, serviceaccounts]
    verbs: [watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [watch]

changeArgocd:
  - apiGroups: [argoproj.io]
    resources: [applications]
    verbs: *change
  - apiGroups: [argoproj.io]
    resources: [appprojects]
    verbs: [create, patch]
