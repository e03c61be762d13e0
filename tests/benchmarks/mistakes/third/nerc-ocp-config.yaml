source: github.com/OCP-on-NERC/nerc-ocp-config
commit: c257b1cf66e6e68db7a9af27d76b644fc233bab3
plants:
- app: vault-backup-job
  mistake: The EventListener is renamed but the CronJob still posts to el-backup-vault-listener, so backups are never triggered.
  edits:
  - path: vault/backup-job/base/trigger/eventlistener.yaml
    line: 4
    remove: 1
    add: '  name: vault-backup-listener

      '
- app: minio
  rule: reference/unresolved
  mistake: The console Service port is renamed while its Route still targets console, so the console is unreachable.
  edits:
  - path: minio/base/service.yaml
    line: 10
    remove: 1
    add: '  - name: web-console

      '
- app: minio
  mistake: The obs overlay drops its credentials patch, leaving the literal $ENV/$CLUSTER placeholder path, so the ExternalSecret cannot sync.
  edits:
  - path: minio/overlays/nerc-ocp-obs/kustomization.yaml
    line: 13
    remove: 1
    add: ''
- app: nerc-backup-wasabi
  rule: reference/unresolved
  mistake: The ExternalSecret target is renamed while both CronJobs still read wasabi-creds, so backup pods cannot start.
  edits:
  - path: nerc-backup-wasabi/base/externalsecrets/wasabi-creds.yaml
    line: 11
    remove: 1
    add: '    name: wasabi-s3-creds

      '
- app: nerc-backup-wasabi
  rule: invalid/value
  mistake: The Loki backup schedule has hour 24, so the CronJob is rejected.
  edits:
  - path: nerc-backup-wasabi/base/cronjobs/backup-loki.yaml
    line: 6
    remove: 1
    add: '  schedule: "30 24 * * *"         # daily 00:30 UTC (after metrics)

      '
- app: cluster-scope (nerc-ocp-test)
  rule: reference/unresolved
  mistake: The ingress Certificate asks for a ClusterIssuer, but letsencrypt-production-dns01 exists only as a namespaced Issuer, so it is not renewed.
  edits:
  - path: cluster-scope/overlays/nerc-ocp-test/certificates/default-ingress-certificate.yaml
    line: 9
    remove: 1
    add: '    kind: ClusterIssuer

      '
- app: cluster-scope (nerc-ocp-prod)
  rule: invalid/value
  mistake: The course storage quota is written 12TB, which is not a quantity, so the ResourceQuota is rejected.
  edits:
  - path: cluster-scope/components/resourcequotas/ope-course-quota/resourcequota.yaml
    line: 13
    remove: 1
    add: '    requests.storage: 12TB

      '
- app: prom-keycloak-proxy
  rule: reference/unresolved
  mistake: The Service targets port 8000 while the container listens on 8080, so the proxies are unreachable.
  edits:
  - path: prom-keycloak-proxy/base/services/prom-keycloak-proxy/service.yaml
    line: 10
    remove: 1
    add: '    targetPort: 8000

      '
harmless:
- app: vault-backup-job
  change: The EventListener is renamed together with the generated Service name that the CronJob calls.
  edits:
  - path: vault/backup-job/base/trigger/eventlistener.yaml
    line: 4
    remove: 1
    add: '  name: vault-backup-listener

      '
  - path: vault/backup-job/base/trigger/cronjob.yaml
    line: 18
    remove: 1
    add: '              command: ["curl", "-X", "POST", "--data", "{}", "el-vault-backup-listener:8080"]

      '
- app: nerc-backup-wasabi
  change: The Secret made by the ExternalSecret is renamed in its target and all four references.
  edits:
  - path: nerc-backup-wasabi/base/externalsecrets/wasabi-creds.yaml
    line: 11
    remove: 1
    add: '    name: wasabi-s3-creds

      '
  - path: nerc-backup-wasabi/base/cronjobs/backup-loki.yaml
    line: 41
    remove: 1
    add: '                  name: wasabi-s3-creds

      '
  - path: nerc-backup-wasabi/base/cronjobs/backup-loki.yaml
    line: 46
    remove: 1
    add: '                  name: wasabi-s3-creds

      '
  - path: nerc-backup-wasabi/base/cronjobs/backup-metrics.yaml
    line: 41
    remove: 1
    add: '                  name: wasabi-s3-creds

      '
  - path: nerc-backup-wasabi/base/cronjobs/backup-metrics.yaml
    line: 46
    remove: 1
    add: '                  name: wasabi-s3-creds

      '
- app: minio
  change: An optional ConfigMap of overrides that does not exist yet is added to envFrom.
  edits:
  - path: minio/base/deployment.yaml
    line: 19
    remove: 0
    add: "        - configMapRef:\n            name: minio-tuning\n            optional: true\n"
- app: cluster-scope (hypershift2)
  change: The MetalLB Subscription gains a valid config block with a node selector.
  edits:
  - path: cluster-scope/base/operators.coreos.com/subscriptions/metallb-operator/subscription.yaml
    line: 7
    remove: 0
    add: "    config:\n        nodeSelector:\n            kubernetes.io/os: linux\n"
