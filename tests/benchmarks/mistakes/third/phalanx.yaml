source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
plants:
- app: nightreport
  rule: invalid/api
  mistake: Autoscaling is switched on at usdfprod, which renders an HPA with the removed autoscaling/v2beta1 API, so the sync fails.
  edits:
  - path: applications/nightreport/values-usdfprod.yaml
    line: 5
    remove: 0
    add: "autoscaling:\n  enabled: true\n  maxReplicas: 3\n"
- app: templatebot
  rule: effect/unread-value
  mistake: The log level is set under config.loglevel, which no template reads, so production stays at INFO.
  edits:
  - path: applications/templatebot/values-roundtable-prod.yaml
    line: 1
    remove: 0
    add: "config:\n  loglevel: \"WARNING\"\n"
- app: s3proxy
  rule: reference/unresolved
  mistake: The Service is renamed but the GafaelfawrIngress still points at s3proxy, so requests get 503.
  edits:
  - path: applications/s3proxy/templates/service.yaml
    line: 4
    remove: 1
    add: '  name: "s3proxy-api"

      '
- app: herald
  rule: reference/unresolved
  mistake: The NetworkPolicy allows port 80 rather than the pod port 8080, so ingress traffic is dropped.
  edits:
  - path: applications/herald/templates/networkpolicy.yaml
    line: 21
    remove: 1
    add: '          port: 80

      '
- app: butler
  rule: reference/unresolved
  mistake: The Application names project science-platform, which no AppProject defines, so Argo CD will not sync it.
  edits:
  - path: environments/templates/applications/rsp/butler.yaml
    line: 22
    remove: 1
    add: '  project: "science-platform"

      '
- app: eups-distributor
  rule: invalid/value
  mistake: Production lowers the CPU limit to 2 while the default request stays 4, so the Deployment is rejected.
  edits:
  - path: applications/eups-distributor/values-roundtable-prod.yaml
    line: 7
    remove: 0
    add: "resources:\n  limits:\n    cpu: \"2\"\n"
- app: consdb
  rule: invalid/type
  mistake: A new environment variable has an unquoted number as its value, so the Deployment is rejected.
  edits:
  - path: applications/consdb/templates/pq-deployment.yaml
    line: 57
    remove: 0
    add: "            - name: \"DB_POOL_SIZE\"\n              value: 20\n"
- app: bigquery-kafka
  rule: invalid/value
  mistake: The metrics CronJob uses restartPolicy Always, which Jobs do not allow, so it is rejected.
  edits:
  - path: applications/bigquery-kafka/templates/metrics-cronjob.yaml
    line: 58
    remove: 1
    add: '          restartPolicy: "Always"

      '
harmless:
- app: templatebot
  change: Production sets an HTTP timeout that the ConfigMap template reads.
  edits:
  - path: applications/templatebot/values-roundtable-prod.yaml
    line: 1
    remove: 0
    add: "config:\n  httpTimeout: 60\n"
- app: s3proxy
  change: The Service port and the ingress backend move to 80 together while the named target port stays.
  edits:
  - path: applications/s3proxy/templates/service.yaml
    line: 10
    remove: 1
    add: '    - port: 80

      '
  - path: applications/s3proxy/templates/ingress.yaml
    line: 32
    remove: 1
    add: '                    number: 80

      '
- app: nightreport
  change: A free-form resources key that is absent from the defaults is set and passed through by toYaml.
  edits:
  - path: applications/nightreport/values-usdfprod.yaml
    line: 5
    remove: 0
    add: "resources:\n  limits:\n    ephemeral-storage: 2Gi\n"
- app: herald
  change: The Service targets the container port by number instead of by name.
  edits:
  - path: applications/herald/templates/service.yaml
    line: 11
    remove: 1
    add: '      targetPort: 8080

      '
