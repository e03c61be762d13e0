source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
plants:
- app: sia
  rule: effect/unread-value
  mistake: The replica count was raised under the key replicas; the chart reads only replicaCount, so idfprod falls back to the default instead of scaling up.
  edits:
  - path: applications/sia/values-idfprod.yaml
    line: 1
    remove: 1
    add: 'replicas: 6

      '
- app: datalinker
  rule: invalid/value
  mistake: The memory request was raised to 512Mi on idfprod, above the 300Mi limit inherited from values.yaml, so the Deployment is rejected.
  edits:
  - path: applications/datalinker/values-idfprod.yaml
    line: 1
    remove: 1
    add: "resources:\n  requests:\n    memory: \"512Mi\"\n\nconfig:\n"
- app: muster
  rule: render/broken
  mistake: muster was enabled on idfint, but it has no values-idfint.yaml, which its Application lists, so Argo CD cannot render it.
  edits:
  - path: environments/values-idfint.yaml
    line: 29
    remove: 1
    add: "  muster: true\n  noteburst: true\n"
- app: wobbly
  rule: effect/unread-value
  mistake: The schema update flag was put at the top level instead of under config, so the migration job silently never runs.
  edits:
  - path: applications/wobbly/values-idfint.yaml
    line: 4
    remove: 1
    add: 'updateSchema: true

      cloudsql:

      '
- app: hips
  rule: reference/unresolved
  mistake: The Service's port was changed to 80 while the GafaelfawrIngress still sends to port 8080, so the API is unreachable.
  edits:
  - path: applications/hips/templates/service.yaml
    line: 10
    remove: 1
    add: '    - port: 80

      '
- app: wobbly
  rule: render/broken
  mistake: cloudsql.serviceAccount was removed on idfprod while Cloud SQL stays on; the chart requires it, so rendering fails.
  edits:
  - path: applications/wobbly/values-idfprod.yaml
    line: 7
    remove: 1
    add: ''
- app: hips
  mistake: The dp02 bucket was retired on idfint while defaultBucketKey still names dp02, so the default points at no bucket.
  edits:
  - path: applications/hips/values-idfint.yaml
    line: 5
    remove: 2
    add: ''
- app: hips
  rule: reference/unresolved
  mistake: The ConfigMap was renamed from crawlspace to hips, but the Deployment's volume still mounts crawlspace, so new pods cannot start once it is pruned.
  edits:
  - path: applications/hips/templates/configmap.yaml
    line: 4
    remove: 1
    add: '  name: "hips"

      '
harmless:
- app: wobbly
  change: config.updateSchema was switched on for idfint, which adds the migration hook.
  edits:
  - path: applications/wobbly/values-idfint.yaml
    line: 2
    remove: 1
    add: "  updateSchema: true\n  metrics:\n"
- app: sia
  change: Only the memory request was overridden, to 4Gi, well under the inherited 32Gi limit.
  edits:
  - path: applications/sia/values-idfint.yaml
    line: 3
    remove: 1
    add: "resources:\n  requests:\n    memory: \"4Gi\"\n\nconfig:\n"
- app: hips
  change: The Service's port moved to 80 together with the ingress backend; the named targetPort is unchanged.
  edits:
  - path: applications/hips/templates/service.yaml
    line: 10
    remove: 1
    add: '    - port: 80

      '
  - path: applications/hips/templates/ingress.yaml
    line: 30
    remove: 1
    add: '                    number: 80

      '
- app: hips
  change: hips on idfint goes from two replicas to three.
  edits:
  - path: applications/hips/values-idfint.yaml
    line: 1
    remove: 1
    add: 'replicaCount: 3

      '
