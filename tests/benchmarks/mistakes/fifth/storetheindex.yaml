source: github.com/ipni/storetheindex
commit: f66194e72bc0bbe6166cba25b42eaea7e8fce7ff
plants:
- app: ipni
  rule: reference/unresolved
  mistake: The sf2 Service was renamed to sf2 while its Ingress still sends to indexstar-sf2, so the host has no backend.
  edits:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf2-ingress.yaml
    line: 4
    remove: 1
    add: '  name: sf2

      '
- app: ipni
  rule: reference/unresolved
  mistake: The berg Ingress now asks for the ClusterIssuer letsencrypt-prod; the only issuer is letsencrypt, so its certificate is never issued or renewed.
  edits:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/berg-ingress.yaml
    line: 19
    remove: 1
    add: '    cert-manager.io/cluster-issuer: "letsencrypt-prod"

      '
- app: ipni
  says: lacks the host
  mistake: The sf rule's host was changed to sf.prod.cid.contact while the tls block still lists only the old name, so the new host is served without a valid certificate.
  edits:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf-ingress.yaml
    line: 28
    remove: 1
    add: '    - host: sf.prod.cid.contact

      '
- app: promtail
  rule: harm/probe-port
  mistake: The container port was renamed to metrics while the readiness probe still names http-metrics, so pods never become ready.
  edits:
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 37
    remove: 1
    add: '              name: metrics

      '
- app: promtail
  mistake: The base's ConfigMap generator was renamed to promtail-settings, with its envFrom, but the prod overlay still merges into promtail-env, so the build fails.
  edits:
  - path: deploy/manifests/base/promtail/kustomization.yaml
    line: 14
    remove: 1
    add: '  - name: promtail-settings

      '
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 28
    remove: 1
    add: '                name: promtail-settings

      '
- app: kube-system
  rule: loss/immutable-field
  mistake: Throughput was added to the parameters of the existing gp3 StorageClass; parameters are immutable, so Flux's apply fails.
  edits:
  - path: deploy/manifests/prod/us-east-2/cluster/kube-system/gp3-storage-class.yaml
    line: 12
    remove: 1
    add: "  type: gp3\n  throughput: '250'\n"
- app: cloudfront
  rule: terraform/reference
  mistake: The primary origin was switched to local.direct_berg_origin_id, which is not declared (it is direct_berg_cid_contact_origin_id), so the plan fails.
  edits:
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 6
    remove: 1
    add: '  primary_origin_id = local.direct_berg_origin_id

      '
harmless:
- app: cloudfront
  change: The primary origin was switched from sf2 to sf, which is already a declared origin of the distribution.
  edits:
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 6
    remove: 1
    add: '  primary_origin_id = local.direct_sf_cid_contact_origin_id

      '
- app: ipni
  change: A quoted read timeout annotation was added to the berg Ingress.
  edits:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/berg-ingress.yaml
    line: 22
    remove: 1
    add: '    nginx.ingress.kubernetes.io/proxy-read-timeout: "120"

      spec:

      '
- app: promtail
  change: The container port was renamed together with the probe that names it.
  edits:
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 34
    remove: 1
    add: '              port: http

      '
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 37
    remove: 1
    add: '              name: http

      '
- app: ipni
  change: The sf Service was renamed together with its Ingress backend.
  edits:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf-ingress.yaml
    line: 4
    remove: 1
    add: '  name: sf-upstream

      '
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf-ingress.yaml
    line: 35
    remove: 1
    add: '                name: sf-upstream

      '
