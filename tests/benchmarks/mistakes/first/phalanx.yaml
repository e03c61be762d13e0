source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
plants:
- app: vo-cutouts
  rule: effect/unread-value
  mistake: replicaCount is set at the top level, but the chart reads frontend.replicaCount, so the frontend stays at one replica.
  edits:
  - path: applications/vo-cutouts/values-idfprod.yaml
    line: 1
    remove: 0
    add: 'replicaCount: 3


      '
- app: squareone
  rule: invalid/api
  mistake: Autoscaling is switched on in production, which renders an autoscaling/v2beta1 HPA that Kubernetes no longer serves.
  edits:
  - path: applications/squareone/values-idfprod.yaml
    line: 3
    remove: 0
    add: "autoscaling:\n  enabled: true\n  minReplicas: 3\n  maxReplicas: 8\n\n"
- app: hips
  rule: reference/unresolved
  mistake: The ConfigMap is renamed to hips but the Deployment's volume still names crawlspace, so pods cannot start.
  edits:
  - path: applications/hips/templates/configmap.yaml
    line: 4
    remove: 1
    add: '  name: "hips"

      '
- app: wobbly
  rule: invalid/value
  mistake: The production memory request is raised to 400Mi, above the chart's default 250Mi limit, so the workloads are rejected.
  edits:
  - path: applications/wobbly/values-idfprod.yaml
    line: 4
    remove: 0
    add: "resources:\n  requests:\n    memory: \"400Mi\"\n"
- app: datalinker
  rule: invalid/type
  mistake: The keep-alive env value is changed to an unquoted number, so the Deployment is rejected.
  edits:
  - path: applications/datalinker/templates/deployment.yaml
    line: 69
    remove: 1
    add: '              value: 75

      '
- app: wobbly
  rule: render/broken
  mistake: cloudsql.serviceAccount is misspelt serviceAcount in production, so the chart's required check fails the render.
  edits:
  - path: applications/wobbly/values-idfprod.yaml
    line: 7
    remove: 1
    add: '  serviceAcount: "wobbly-db@science-platform-stable-6994.iam.gserviceaccount.com"

      '
- app: hips
  rule: reference/unresolved
  mistake: The Service port becomes 80 while the GafaelfawrIngress still routes to port 8080, so requests get 503.
  edits:
  - path: applications/hips/templates/service.yaml
    line: 10
    remove: 1
    add: '    - port: 80

      '
- app: wobbly
  rule: reference/unresolved
  mistake: The Application is moved to project science-platform, which no AppProject defines, so Argo CD will not sync it.
  edits:
  - path: environments/templates/applications/rsp/wobbly.yaml
    line: 22
    remove: 1
    add: '  project: "science-platform"

      '
harmless:
- app: vo-cutouts
  change: The frontend is scaled with frontend.replicaCount, which the chart reads.
  edits:
  - path: applications/vo-cutouts/values-idfprod.yaml
    line: 4
    remove: 0
    add: "frontend:\n  replicaCount: 3\n\n"
- app: hips
  change: The ConfigMap is renamed along with the volume that mounts it.
  edits:
  - path: applications/hips/templates/configmap.yaml
    line: 4
    remove: 1
    add: '  name: "hips-config"

      '
  - path: applications/hips/templates/deployment.yaml
    line: 108
    remove: 1
    add: '            name: "hips-config"

      '
- app: datalinker
  change: A pod annotation that values.yaml does not list is added under the free-form podAnnotations.
  edits:
  - path: applications/datalinker/values-idfprod.yaml
    line: 1
    remove: 0
    add: "podAnnotations:\n  cluster-autoscaler.kubernetes.io/safe-to-evict: \"true\"\n\n"
- app: wobbly
  change: The memory request and limit are raised together.
  edits:
  - path: applications/wobbly/values-idfprod.yaml
    line: 4
    remove: 0
    add: "resources:\n  requests:\n    memory: \"400Mi\"\n  limits:\n    memory: \"0.5Gi\"\n"
