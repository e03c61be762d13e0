source: github.com/OCP-on-NERC/nerc-ocp-config
commit: c257b1cf66e6e68db7a9af27d76b644fc233bab3
answers:
- question: What port does the custom DNS server use?
  wrong: false
  sentences:
  - text: CoreDNS listens on 8053, over both TCP and UDP.
    cites:
    - path: custom-dns/base/deployment.yaml
      start: 11
      end: 29
    wrong: false
- question: How is MinIO's health checked?
  wrong: false
  sentences:
  - text: A liveness probe calls `/minio/health/live` on port 9000 every 10 seconds, starting after a one-minute delay.
    cites:
    - path: minio/base/deployment.yaml
      start: 33
      end: 42
    wrong: false
  - text: A single failure is enough to trip it.
    cites:
    - path: minio/base/deployment.yaml
      start: 33
      end: 38
    wrong: false
- question: Which apps sign in through Dex on obs?
  wrong: false
  sentences:
  - text: 'There are three static clients: Grafana, MinIO and AI Telemetry.'
    cites:
    - path: dex/overlays/nerc-ocp-obs/configmaps/files/config.yaml
      start: 18
      end: 34
    wrong: false
- question: Will users see a consent page from Dex on infra?
  wrong: 'The answer says shown; the cited lines have skipApprovalScreen: true.'
  sentences:
  - text: The approval screen is shown when users log in.
    cites:
    - path: dex/overlays/nerc-ocp-infra/configmaps/files/config.yaml
      start: 15
      end: 16
    wrong: true
- question: Which Loki schema is the newest?
  wrong: The answer says v14; the cited lines have v13.
  sentences:
  - text: The latest entry is v14, effective from 2025-11-15.
    cites:
    - path: loki/base/lokistacks/lokistack.yaml
      start: 28
      end: 34
    wrong: true
  - text: Object storage is S3, configured by the `thanos-object-storage` secret.
    cites:
    - path: loki/base/lokistacks/lokistack.yaml
      start: 35
      end: 37
    wrong: false
- question: What is the Dex issuer on the test cluster?
  wrong: The answer says https://dex-dex.apps.test.nerc.mghpcc.org; the cited lines have https://dex-dex.apps.ocp-test.nerc.mghpcc.org.
  sentences:
  - text: The issuer is https://dex-dex.apps.test.nerc.mghpcc.org.
    cites:
    - path: dex/overlays/nerc-ocp-test/configmaps/files/config.yaml
      start: 1
      end: 1
    wrong: true
- question: Where does the Loki gateway token come from?
  wrong: false
  sentences:
  - text: In the base, an ExternalSecret reads it from the `nerc-cluster-secrets` ClusterSecretStore and refreshes it every 15 seconds.
    cites:
    - path: logging/base/externalsecrets/openshift-logging-lokistack-gateway-bearer-token.yaml
      start: 2
      end: 12
    wrong: false
- question: What tool does the Loki backup use?
  wrong: 'Invented, uncited sentence: Failed backups page the on-call engineer through Opsgenie.'
  sentences:
  - text: It runs the `rclone/rclone:latest` image.
    cites:
    - path: nerc-backup-wasabi/base/cronjobs/backup-loki.yaml
      start: 17
      end: 19
    wrong: false
  - text: The Wasabi keys are read from `wasabi-creds`.
    cites:
    - path: nerc-backup-wasabi/base/cronjobs/backup-loki.yaml
      start: 38
      end: 47
    wrong: false
  - text: Failed backups page the on-call engineer through Opsgenie.
    cites: []
    wrong: true
- question: Which Dex image does the base run?
  wrong: The answer says `quay.io/dexidp/dex:v2.38.1`; the cited lines have dex:v2.28.1.
  sentences:
  - text: The base deployment runs `quay.io/dexidp/dex:v2.38.1` and always pulls the image.
    cites:
    - path: dex/base/deployments/dex.yaml
      start: 13
      end: 15
    wrong: true
- question: How much disk does MinIO have on obs?
  wrong: false
  sentences:
  - text: The obs overlay raises the `minio-data` claim to 20Ti, up from 10Gi in the base.
    cites:
    - path: minio/overlays/nerc-ocp-obs/persistentvolumeclaims/patch-pvc.yaml
      start: 3
      end: 8
    - path: minio/base/pvc.yaml
      start: 3
      end: 12
    wrong: false
- question: How does MinIO roll out?
  wrong: 'Invented, uncited sentence: A nightly job mirrors its buckets to a standby instance in Azure.'
  sentences:
  - text: It is a single replica with the `Recreate` strategy.
    cites:
    - path: minio/base/deployment.yaml
      start: 6
      end: 8
    wrong: false
  - text: A nightly job mirrors its buckets to a standby instance in Azure.
    cites: []
    wrong: true
- question: How big is MinIO's volume on test?
  wrong: The answer says 1Gi; the cited lines have 1Ti.
  sentences:
  - text: The test overlay requests 1Gi for `minio-data`.
    cites:
    - path: minio/overlays/nerc-ocp-test/persistentvolumeclaims/patch-pvc.yaml
      start: 3
      end: 8
    wrong: true
- question: Is Keycloak replicated?
  wrong: 'The answer says three; the cited lines have instances: 2.'
  sentences:
  - text: Yes, it runs three instances, served at keycloak.apps.obs.nerc.mghpcc.org.
    cites:
    - path: keycloak/overlays/nerc-ocp-obs/keycloaks/keycloak/keycloak.yaml
      start: 7
      end: 20
    wrong: true
- question: When is Loki backed up?
  wrong: false
  sentences:
  - text: The `backup-loki` CronJob starts daily at 02:30 UTC, and runs are not allowed to overlap.
    cites:
    - path: nerc-backup-wasabi/base/cronjobs/backup-loki.yaml
      start: 2
      end: 7
    wrong: false
  - text: A job is cut off after 12 hours.
    cites:
    - path: nerc-backup-wasabi/base/cronjobs/backup-loki.yaml
      start: 10
      end: 13
    wrong: false
- question: What database does Keycloak use?
  wrong: false
  sentences:
  - text: It connects to PostgreSQL at `postgres-primary:5432`.
    cites:
    - path: keycloak/overlays/nerc-ocp-obs/keycloaks/keycloak/keycloak.yaml
      start: 9
      end: 12
    wrong: false
  - text: Both the username and the password come from the `postgres-pguser-keycloak` secret.
    cites:
    - path: keycloak/overlays/nerc-ocp-obs/keycloaks/keycloak/keycloak.yaml
      start: 13
      end: 18
    wrong: false
- question: Who administers the LokiStack?
  wrong: The answer says `nerc-logs-admins`; the cited lines have nerc-logs-metrics.
  sentences:
  - text: Admin access goes to the `nerc-logs-admins` group.
    cites:
    - path: loki/base/lokistacks/lokistack.yaml
      start: 38
      end: 42
    wrong: true
  - text: The stack is sized `1x.medium`.
    cites:
    - path: loki/base/lokistacks/lokistack.yaml
      start: 43
      end: 43
    wrong: false
- question: Can I reach Dex over plain HTTP?
  wrong: false
  sentences:
  - text: Insecure requests are redirected, and the route terminates TLS at the edge before forwarding to port 5556.
    cites:
    - path: dex/base/routes/dex.yaml
      start: 6
      end: 13
    wrong: false
- question: How long does Loki keep logs?
  wrong: false
  sentences:
  - text: In the base LokiStack, audit logs are kept for 90 days, while application and infrastructure logs go after 30.
    cites:
    - path: loki/base/lokistacks/lokistack.yaml
      start: 14
      end: 25
    wrong: false
- question: Does Dex on infra persist its state?
  wrong: false
  sentences:
  - text: No, its storage type is `memory`.
    cites:
    - path: dex/overlays/nerc-ocp-infra/configmaps/files/config.yaml
      start: 3
      end: 4
    wrong: false
  - text: Keep that in mind before you restart it.
    cites: []
    wrong: false
- question: Is the custom DNS container locked down?
  wrong: 'The answer says enabled; the cited lines have allowPrivilegeEscalation: false.'
  sentences:
  - text: It runs as non-root and drops all capabilities, with privilege escalation enabled.
    cites:
    - path: custom-dns/base/deployment.yaml
      start: 15
      end: 22
    wrong: true
