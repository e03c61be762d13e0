source: github.com/OCP-on-NERC/nerc-ocp-config
commit: c257b1cf66e6e68db7a9af27d76b644fc233bab3
answers:
- question: How forgiving is MinIO's liveness probe?
  wrong: failureThreshold is 1.
  sentences:
  - text: It starts after a minute and runs every ten seconds.
    cites:
    - path: minio/base/deployment.yaml
      start: 33
      end: 35
    wrong: false
  - text: The container is restarted after three consecutive failures.
    cites:
    - path: minio/base/deployment.yaml
      start: 33
      end: 42
    wrong: true
  - text: Consider loosening it if you see restarts under load.
    cites: []
    wrong: false
- question: Which SNMP exporter do we run?
  wrong: The tag is v0.28.0.
  sentences:
  - text: The exporter image is `quay.io/prometheus/snmp-exporter:v0.26.0`.
    cites:
    - path: snmp-exporter/base/deployment-prometheus-snmp-exporter.yaml
      start: 53
      end: 53
    wrong: true
  - text: The config generator uses the latest tag.
    cites:
    - path: snmp-exporter/base/deployment-prometheus-snmp-exporter.yaml
      start: 39
      end: 39
    wrong: false
- question: Which MinIO release is deployed?
  wrong: false
  sentences:
  - text: MinIO is on the release of 7 November 2024.
    cites:
    - path: minio/base/deployment.yaml
      start: 19
      end: 19
    wrong: false
  - text: It may be worth checking for a newer one.
    cites: []
    wrong: false
- question: Which clients does Dex have on infra?
  wrong: false
  sentences:
  - text: There are two static clients, Vault and Grafana.
    cites:
    - path: dex/overlays/nerc-ocp-infra/configmaps/files/config.yaml
      start: 18
      end: 32
    wrong: false
  - text: The approval screen is skipped.
    cites:
    - path: dex/overlays/nerc-ocp-infra/configmaps/files/config.yaml
      start: 15
      end: 16
    wrong: false
- question: Where does MinIO on test get its OIDC configuration?
  wrong: Test uses dex-dex.apps.ocp-test.nerc.mghpcc.org.
  sentences:
  - text: It reads it from dex-dex.apps.obs.nerc.mghpcc.org.
    cites:
    - path: minio/overlays/nerc-ocp-test/files/minio-config.env
      start: 3
      end: 5
    wrong: true
  - text: The client ID is minio.
    cites:
    - path: minio/overlays/nerc-ocp-test/files/minio-config.env
      start: 4
      end: 4
    wrong: false
- question: Which identity provider does acct-mgt use in prod?
  wrong: It is mss-keycloak.
  sentences:
  - text: '`ACCT_MGT_IDENTITY_PROVIDER` is set to "nerc-keycloak".'
    cites:
    - path: acct-mgt/overlays/nerc-ocp-prod/patches/configmap_patch.yaml
      start: 5
      end: 6
    wrong: true
- question: What port is the MinIO console on?
  wrong: The console is on 8080; 9000 is object storage.
  sentences:
  - text: The console listens on port 9000.
    cites:
    - path: minio/base/deployment.yaml
      start: 20
      end: 28
    wrong: true
  - text: It is published through the `minio-console` Route.
    cites:
    - path: minio/base/console-route.yaml
      start: 1
      end: 10
    wrong: false
- question: Which OpenShift version is production on?
  wrong: false
  sentences:
  - text: Production targets OpenShift 4.21.10 on the `stable-4.21` channel.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-prod/clusterversion.yaml
      start: 5
      end: 8
    wrong: false
  - text: Infra is two minor versions behind, at 4.19.7.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-infra/clusterversion.yaml
      start: 6
      end: 8
    wrong: false
- question: What ports does Dex expose?
  wrong: false
  sentences:
  - text: 'The Service has three ports: 5556 for HTTP, 5557 for gRPC and 5558 for metrics.'
    cites:
    - path: dex/base/services/dex.yaml
      start: 6
      end: 18
    wrong: false
  - text: The Route targets 5556 and terminates TLS at the edge.
    cites:
    - path: dex/base/routes/dex.yaml
      start: 6
      end: 10
    wrong: false
- question: Which acct-mgt image does prod use?
  wrong: false
  sentences:
  - text: The base uses the `master` tag.
    cites:
    - path: acct-mgt/base/deployment.yaml
      start: 16
      end: 16
    wrong: false
  - text: Production patches that to v0.3.4.
    cites:
    - path: acct-mgt/overlays/nerc-ocp-prod/patches/deployment_patch.yaml
      start: 9
      end: 10
    wrong: false
- question: What default limits do project containers get?
  wrong: false
  sentences:
  - text: Containers default to a limit of 1 CPU and 4 GiB of memory.
    cites:
    - path: acct-mgt/base/configmaps.yaml
      start: 55
      end: 60
    wrong: false
  - text: 'The default request is half that: 500m and 2 GiB.'
    cites:
    - path: acct-mgt/base/configmaps.yaml
      start: 56
      end: 65
    wrong: false
- question: How much space does MinIO have?
  wrong: false
  sentences:
  - text: On obs the claim is 20 TiB, twenty times the 1 TiB on test.
    cites:
    - path: minio/overlays/nerc-ocp-obs/persistentvolumeclaims/patch-pvc.yaml
      start: 4
      end: 8
    - path: minio/overlays/nerc-ocp-test/persistentvolumeclaims/patch-pvc.yaml
      start: 4
      end: 8
    wrong: false
- question: How big are the monitoring volumes on prod?
  wrong: Alertmanager has 20Gi.
  sentences:
  - text: Prometheus has 400Gi.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-prod/configmaps/cluster-monitoring-config.yaml
      start: 2
      end: 8
    wrong: false
  - text: Alertmanager has 40Gi.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-prod/configmaps/cluster-monitoring-config.yaml
      start: 9
      end: 15
    wrong: true
- question: What is Dex limited to?
  wrong: 'Invented: no file mentions load testing.'
  sentences:
  - text: Dex is limited to half a CPU and 512Mi.
    cites:
    - path: dex/base/deployments/dex.yaml
      start: 38
      end: 41
    wrong: false
  - text: Those limits were chosen after load testing with 500 concurrent logins.
    cites: []
    wrong: true
- question: Which OpenShift version is obs on?
  wrong: obs is 4.19.9; 4.19.7 is infra's.
  sentences:
  - text: The obs cluster is on 4.19.7.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-obs/clusterversion.yaml
      start: 5
      end: 8
    wrong: true
  - text: It follows stable-4.19.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-obs/clusterversion.yaml
      start: 6
      end: 6
    wrong: false
- question: Is user workload monitoring on in prod?
  wrong: enableUserWorkload is true.
  sentences:
  - text: No, user workload monitoring is not enabled on nerc-ocp-prod.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-prod/configmaps/cluster-monitoring-config.yaml
      start: 1
      end: 1
    wrong: true
- question: How is MinIO monitored?
  wrong: false
  sentences:
  - text: A ServiceMonitor scrapes two endpoints, cluster and bucket metrics, every five minutes.
    cites:
    - path: minio/base/servicemonitor.yaml
      start: 8
      end: 22
    wrong: false
  - text: It authenticates with the minio-admin-credentials Secret.
    cites:
    - path: minio/base/servicemonitor.yaml
      start: 13
      end: 19
    wrong: false
- question: Can course notebooks use GPUs?
  wrong: false
  sentences:
  - text: No, the `ope-course-quota` in rhods-notebooks sets both GPU requests and limits to zero.
    cites:
    - path: cluster-scope/components/resourcequotas/ope-course-quota/resourcequota.yaml
      start: 4
      end: 14
    wrong: false
  - text: You would need to ask for the quota to be raised.
    cites: []
    wrong: false
- question: Does Dex persist its state on infra?
  wrong: false
  sentences:
  - text: No, its storage type is "memory".
    cites:
    - path: dex/overlays/nerc-ocp-infra/configmaps/files/config.yaml
      start: 3
      end: 4
    wrong: false
- question: How much storage can the course namespace request?
  wrong: It is 10Ti.
  sentences:
  - text: The quota allows 10Gi of requested storage in total.
    cites:
    - path: cluster-scope/components/resourcequotas/ope-course-quota/resourcequota.yaml
      start: 7
      end: 14
    wrong: true
  - text: It allows up to 600 claims.
    cites:
    - path: cluster-scope/components/resourcequotas/ope-course-quota/resourcequota.yaml
      start: 12
      end: 12
    wrong: false
