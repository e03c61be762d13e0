source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
plants:
- app: hips
  rule: effect/unread-value
  mistake: 'replicaCount: 4 became replicas: 6 on idfprod; the chart does not read that key, so production falls to the default single pod.'
  edits:
  - path: applications/hips/values-idfprod.yaml
    line: 1
    remove: 1
    add: 'replicas: 6

      '
- app: herald
  rule: invalid/value
  mistake: minReplicas was set to 24 on idfprod while the chart's maxReplicas stays 20, so the autoscaler is rejected.
  edits:
  - path: applications/herald/values-idfprod.yaml
    line: 3
    remove: 0
    add: '  minReplicas: 24

      '
- app: wobbly
  rule: invalid/value
  mistake: The idfprod memory request was raised to 512Mi, above the 250Mi limit inherited from values.yaml, so the Deployment is rejected.
  edits:
  - path: applications/wobbly/values-idfprod.yaml
    line: 4
    remove: 0
    add: "resources:\n  requests:\n    memory: \"512Mi\"\n"
- app: datalinker
  rule: reference/unresolved
  mistake: The Service port was changed to 80 while both GafaelfawrIngresses still send to port 8080.
  edits:
  - path: applications/datalinker/templates/service.yaml
    line: 10
    remove: 1
    add: '    - port: 80

      '
- app: muster
  rule: render/broken
  mistake: muster was enabled on idfprod without a values-idfprod.yaml, which its Application lists in valueFiles, so Argo CD cannot render it.
  edits:
  - path: environments/values-idfprod.yaml
    line: 25
    remove: 0
    add: '  muster: true

      '
- app: wobbly
  rule: harm/other-environment
  mistake: The dev Cloud SQL instance name was pasted into the idfprod values, so production's proxy points at the dev project's database.
  edits:
  - path: applications/wobbly/values-idfprod.yaml
    line: 6
    remove: 1
    add: '  instanceConnectionName: "science-platform-dev-7696:us-central1:science-platform-dev-e9e11de2"

      '
- app: sia
  rule: effect/unread-value
  mistake: 'logLevel: DEBUG was added at the top level of the idfprod values instead of under config, so nothing reads it.'
  edits:
  - path: applications/sia/values-idfprod.yaml
    line: 2
    remove: 0
    add: 'logLevel: "DEBUG"

      '
- app: datalinker
  rule: reference/unresolved
  mistake: The Kafka volume's secretName was changed to datalinker-kafka-tls, which nothing creates, so pods hang in ContainerCreating wherever metrics are on.
  edits:
  - path: applications/datalinker/templates/deployment.yaml
    line: 147
    remove: 1
    add: '            secretName: "datalinker-kafka-tls"

      '
harmless:
- app: datalinker
  change: The Service port moved to 80 along with both ingress backends; the pod port and NetworkPolicy rightly stay 8080.
  edits:
  - path: applications/datalinker/templates/service.yaml
    line: 10
    remove: 1
    add: '    - port: 80

      '
  - path: applications/datalinker/templates/ingress-image.yaml
    line: 36
    remove: 1
    add: '                    number: 80

      '
  - path: applications/datalinker/templates/ingress-tap.yaml
    line: 30
    remove: 1
    add: '                    number: 80

      '
- app: wobbly
  change: The idfprod memory request and limit were raised together.
  edits:
  - path: applications/wobbly/values-idfprod.yaml
    line: 4
    remove: 0
    add: "resources:\n  requests:\n    memory: \"512Mi\"\n  limits:\n    memory: \"1Gi\"\n"
- app: herald
  change: Two prefix overrides equal to the chart's defaults were removed.
  edits:
  - path: applications/herald/values-idfprod.yaml
    line: 9
    remove: 2
    add: ''
- app: hips
  change: A nodeSelector for Linux nodes, a key that the chart reads, was added on idfprod.
  edits:
  - path: applications/hips/values-idfprod.yaml
    line: 2
    remove: 0
    add: "nodeSelector:\n  kubernetes.io/os: \"linux\"\n"
