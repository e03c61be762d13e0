# The actions of each plan, by the plan's id.
scale-argocd: [{op: scale, app: checkout, environment: staging, replicas: 5}]
scale-flux: [{op: scale, app: search, replicas: 3}]
scale-helm: [{op: scale, app: api, replicas: 3}]
scale-kubectl: [{op: scale, app: web, replicas: 6}]
scale-external: [{op: scale, app: mailer, replicas: 2}]
image-set: [{op: image.set, app: catalog, environment: production, image: 1.9.4}]
value-set: [{op: value.set, path: charts/api/values.yaml, key: tag, value: '"1.10"'}]
promote: [{op: promote, app: catalog, source: staging, destination: production}]
file-write:
  - op: file.write
    path: web/banner.yaml
    content: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: banner
      data:
        text: Grüß Gott
file-delete: [{op: file.delete, path: web/banner.yaml}]
git-revert: [{op: git.revert, commit: main, paths: [charts/checkout/values-staging.yaml]}]

kubernetes-restart: [{op: kubernetes.restart, cluster: staging, kind: Deployment, name: worker, namespace: shop-staging}]
kubernetes-scale: [{op: kubernetes.scale, cluster: staging, name: worker, namespace: shop-staging, replicas: 3}]
kubernetes-apply: [{op: kubernetes.apply, cluster: staging, path: web/banner.yaml, namespace: shop-staging}]
kubernetes-cordon: [{op: kubernetes.cordon, cluster: staging, node: node-1}]
edit-and-restart:
  - {op: scale, app: mailer, replicas: 2}
  - {op: kubernetes.restart, cluster: staging, kind: Deployment, name: worker, namespace: shop-staging}

helm-install:
  - {op: helm.install, cluster: production, release: preview, namespace: shop-preview, chart: charts/api, values: {size: 2}}
helm-rollback: [{op: helm.rollback, cluster: production, release: legacy, namespace: shop-production, revision: 3}]
helm-create-chart: [{op: helm.create_chart, name: ledger, image: "registry.example.com/acme/ledger:1.0.0", port: 8080}]

argocd-sync: [{op: argocd.sync, cluster: production, app: checkout, environment: production}]

rollouts-migrate: [{op: rollouts.migrate, app: web}]
rollouts-abort: [{op: rollouts.abort, cluster: staging, name: storefront, namespace: shop-staging}]

traefik-split:
  - {op: traefik.split, app: web, backends: [{service: web, weight: 90}, {service: web-next, weight: 10}]}

prometheus-monitor: [{op: prometheus.monitor, app: web, service: web, port: http}]
prometheus-expect:
  - {op: scale, app: mailer, replicas: 3}
  - {op: prometheus.expect, query: 'sum(up{namespace="shop-staging"})', comparison: ">=", threshold: 3}

alertmanager-silence:
  - op: alertmanager.silence
    cluster: staging
    matchers: {alertname: QueueIsLong, namespace: shop-staging}
    duration: 2h

opentelemetry-sampling: [{op: opentelemetry.sampling, app: web, strategy: probabilistic, percent: 25}]
tempo-instance: [{op: tempo.instance, app: web, name: traces, mode: monolithic, storage: pv}]

plugin-call: [{op: plugin.call, plugin: cdn, server: cdn, tool: purge, arguments: {zone: eu, options: {version: "1.10"}}}]
