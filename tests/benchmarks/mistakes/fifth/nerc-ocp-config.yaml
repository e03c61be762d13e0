source: github.com/OCP-on-NERC/nerc-ocp-config
commit: c257b1cf66e6e68db7a9af27d76b644fc233bab3
plants:
- app: acct-mgt
  says: so it adds one
  mistake: The prod patch names the container openshift-acct-mgt, so it adds a second, unconfigured container and the real one falls back to the master tag.
  edits:
  - path: acct-mgt/overlays/nerc-ocp-prod/patches/deployment_patch.yaml
    line: 9
    remove: 1
    add: '        - name: openshift-acct-mgt

      '
- app: minio
  rule: reference/unresolved
  mistake: The Service's console port was renamed to web, but the console Route still targets the port named console, so the console is unreachable.
  edits:
  - path: minio/base/service.yaml
    line: 10
    remove: 1
    add: '  - name: web

      '
- app: nerc-backup-wasabi
  rule: invalid/value
  mistake: The Loki backup was rescheduled with minute and hour swapped (3 30), and hour 30 is invalid, so the CronJob is rejected.
  edits:
  - path: nerc-backup-wasabi/base/cronjobs/backup-loki.yaml
    line: 6
    remove: 1
    add: '  schedule: "3 30 * * *"          # daily 03:30 UTC (after metrics)

      '
- app: grafana
  rule: invalid/value
  mistake: The route patch was dropped from the obs overlay, so the Route's host is the placeholder REPLACE_IN_OVERLAY and is rejected.
  edits:
  - path: grafana/overlays/nerc-ocp-obs/kustomization.yaml
    line: 12
    remove: 3
    add: ''
- app: minio
  rule: loss/immutable-field
  mistake: The storage class of the existing claim was changed; the field is immutable, so the sync fails.
  edits:
  - path: minio/overlays/nerc-ocp-obs/persistentvolumeclaims/patch-pvc.yaml
    line: 6
    remove: 1
    add: "  storageClassName: ocs-external-storagecluster-cephfs\n  resources:\n"
- app: acct-mgt
  rule: loss/immutable-field
  mistake: A label was added to the set with includeSelectors, which changes the existing Deployment's immutable selector, so the sync fails.
  edits:
  - path: acct-mgt/base/kustomization.yaml
    line: 13
    remove: 1
    add: "      app.kubernetes.io/part-of: nerc\n      app: acct-mgt\n"
- app: nerc-backup-wasabi
  rule: reference/unresolved
  mistake: The ExternalSecret's target was renamed to wasabi-bu-creds while both CronJobs still read wasabi-creds, so the backups cannot start.
  edits:
  - path: nerc-backup-wasabi/base/externalsecrets/wasabi-creds.yaml
    line: 11
    remove: 1
    add: '    name: wasabi-bu-creds

      '
harmless:
- app: minio
  change: The claim on obs was grown from 20Ti to 25Ti.
  edits:
  - path: minio/overlays/nerc-ocp-obs/persistentvolumeclaims/patch-pvc.yaml
    line: 8
    remove: 1
    add: '      storage: 25Ti

      '
- app: acct-mgt
  change: A label was added in a separate entry that leaves selectors alone.
  edits:
  - path: acct-mgt/base/kustomization.yaml
    line: 11
    remove: 1
    add: "  - pairs:\n      app.kubernetes.io/part-of: nerc\n  - includeSelectors: true\n"
- app: minio
  change: The console listener and its containerPort moved to 9001; the Service and Route reach it by name.
  edits:
  - path: minio/base/deployment.yaml
    line: 23
    remove: 1
    add: '        - containerPort: 9001

      '
  - path: minio/base/deployment.yaml
    line: 28
    remove: 1
    add: '        - ":9001"

      '
- app: nerc-backup-wasabi
  change: The Loki backup keeps five failed jobs instead of three.
  edits:
  - path: nerc-backup-wasabi/base/cronjobs/backup-loki.yaml
    line: 9
    remove: 1
    add: '  failedJobsHistoryLimit: 5

      '
