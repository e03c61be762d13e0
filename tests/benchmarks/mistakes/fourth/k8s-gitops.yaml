source: github.com/xunholy/k8s-gitops
commit: c56dc9de4d92391db64e0f1be6b54308107d50d0
plants:
- app: grafana-instance
  rule: flux/undefined-variable
  mistake: The route's host uses ${CLUSTER_DOMAIN_NAME}, which no substitution source defines, so the hostname becomes 'grafana.' and is rejected.
  edits:
  - path: kubernetes/apps/base/observability/grafana/instance/httproute.yaml
    line: 19
    remove: 1
    add: '    - ''grafana.${CLUSTER_DOMAIN_NAME}''

      '
- app: preview-system
  rule: reference/unresolved
  mistake: dependsOn lost its namespace, so Flux looks for onepassword in preview-system, never finds it and never reconciles the app.
  edits:
  - path: kubernetes/apps/base/preview-system/ks.yaml
    line: 11
    remove: 1
    add: ''
- app: flux-instance-extras
  rule: reference/unresolved
  mistake: The webhook route's sectionName was changed to websecure, a listener that envoy-external does not have, so GitHub's webhooks no longer arrive.
  edits:
  - path: kubernetes/apps/base/flux-system/flux-instance/extras/httproute.yaml
    line: 14
    remove: 1
    add: '      sectionName: websecure

      '
- app: volsync-maintenance
  rule: reference/unresolved
  mistake: The generated artifact was renamed to kopia-maintenance but the Kustomization's sourceRef still names volsync-maintenance, so its source is gone.
  edits:
  - path: kubernetes/apps/base/flux-system/artifact-generator/artifactgenerator.yaml
    line: 453
    remove: 1
    add: '    - name: kopia-maintenance

      '
- app: grafana-instance
  rule: effect/overridden
  mistake: 'timeout: 15m was added to the Flux Kustomization, but the parent cluster Kustomization patches every child to 3m, so it has no effect.'
  edits:
  - path: kubernetes/apps/base/observability/grafana/ks.yaml
    line: 29
    remove: 0
    add: '  timeout: 15m

      '
- app: preview-system
  rule: reference/unresolved
  mistake: The input provider was renamed while the ResourceSet's inputsFrom keeps the old name, so no preview is created.
  edits:
  - path: kubernetes/apps/base/preview-system/app/resourcesetinputprovider.yaml
    line: 5
    remove: 1
    add: '  name: github-pull-requests

      '
- app: flux-instance-extras
  rule: prometheus/rule
  mistake: An alert's `for` was written as '15 min', which is not a Prometheus duration, so the PrometheusRule is rejected.
  edits:
  - path: kubernetes/apps/base/flux-system/flux-instance/extras/prometheusrule.yaml
    line: 24
    remove: 1
    add: '          for: 15 min

      '
harmless:
- app: volsync-maintenance
  change: The artifact was renamed in both the generator and the sourceRef.
  edits:
  - path: kubernetes/apps/base/flux-system/artifact-generator/artifactgenerator.yaml
    line: 453
    remove: 1
    add: '    - name: kopia-maintenance

      '
  - path: kubernetes/apps/base/volsync-system/volsync/ks.yaml
    line: 32
    remove: 1
    add: '    name: kopia-maintenance

      '
- app: grafana-instance
  change: The namespace was dropped from a dependsOn entry whose target is in the Kustomization's own namespace.
  edits:
  - path: kubernetes/apps/base/observability/grafana/ks.yaml
    line: 31
    remove: 1
    add: ''
- app: flux-instance-extras
  change: The timeout was raised on a Kustomization that opts out of the parent's defaults, so it takes effect.
  edits:
  - path: kubernetes/apps/base/flux-system/flux-instance/ks.yaml
    line: 21
    remove: 1
    add: '  timeout: 10m

      '
- app: preview-system
  change: The input provider was renamed together with the ResourceSet's reference.
  edits:
  - path: kubernetes/apps/base/preview-system/app/resourcesetinputprovider.yaml
    line: 5
    remove: 1
    add: '  name: github-pull-requests

      '
  - path: kubernetes/apps/base/preview-system/app/resourceset.yaml
    line: 9
    remove: 1
    add: '      name: github-pull-requests

      '
