source: github.com/ipni/storetheindex
commit: f66194e72bc0bbe6166cba25b42eaea7e8fce7ff
plants:
- app: ipni
  says: lacks the host
  mistake: The sf2 Ingress's rule host was renamed but its TLS host was not, so the new name is served with the wrong certificate.
  edits:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf2-ingress.yaml
    line: 28
    remove: 1
    add: '    - host: sf2.prod.cid.contact

      '
- app: ipni
  rule: reference/unresolved
  mistake: The berg Ingress asks for ClusterIssuer letsencrypt-prod, but the only issuer is letsencrypt, so its certificate is not issued or renewed.
  edits:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/berg-ingress.yaml
    line: 19
    remove: 1
    add: '    cert-manager.io/cluster-issuer: "letsencrypt-prod"

      '
- app: ipni
  rule: harm/backend-protocol
  mistake: The backend-protocol annotation was removed while the backend is still port 443, so nginx sends plain HTTP to a TLS port and every request fails.
  edits:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf-ingress.yaml
    line: 20
    remove: 1
    add: ''
- app: promtail
  rule: effect/overridden
  mistake: The Loki URL was changed in the base generator, but the production overlay merges its own PROMTAIL_URL over it, so nothing changes.
  edits:
  - path: deploy/manifests/base/promtail/kustomization.yaml
    line: 16
    remove: 1
    add: '      - PROMTAIL_URL=https://logs-prod-006.grafana.net/loki/api/v1/push

      '
- app: promtail
  rule: harm/probe-port
  mistake: The container port was renamed to metrics while the readiness probe still uses http-metrics, so no pod becomes ready.
  edits:
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 37
    remove: 1
    add: '              name: metrics

      '
- app: promtail
  rule: invalid/value
  mistake: 'allowPrivilegeEscalation: false was added to a privileged container, which the API server rejects.'
  edits:
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 40
    remove: 0
    add: '            allowPrivilegeEscalation: false

      '
- app: kube-system
  rule: loss/immutable-field
  mistake: iopsPerGB was raised on the existing io2 StorageClass, whose parameters are immutable, so the apply fails.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/kube-system/io2-storage-class.yaml
    line: 23
    remove: 1
    add: '  iopsPerGB: "4"

      '
harmless:
- app: promtail
  change: The port was renamed in the container and in the probe.
  edits:
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 37
    remove: 1
    add: '              name: metrics

      '
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 34
    remove: 1
    add: '              port: metrics

      '
- app: ipni
  change: The berg Service was renamed together with the Ingress backend.
  edits:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/berg-ingress.yaml
    line: 4
    remove: 1
    add: '  name: berg-upstream

      '
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/berg-ingress.yaml
    line: 35
    remove: 1
    add: '                name: berg-upstream

      '
- app: ipni
  change: The sf Ingress's TLS Secret got a new name, which cert-manager creates from the annotation.
  edits:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf-ingress.yaml
    line: 26
    remove: 1
    add: '      secretName: indexstar-sf-tls

      '
