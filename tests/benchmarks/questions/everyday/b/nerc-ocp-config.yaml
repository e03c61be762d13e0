source: github.com/OCP-on-NERC/nerc-ocp-config
commit: c257b1cf66e6e68db7a9af27d76b644fc233bab3
questions:
- question: minio pvc test vs obs
  kind: difference
  answer: 1Ti on test and 20Ti on obs.
  values:
  - 1Ti
  - 20Ti
  lines:
  - path: minio/overlays/nerc-ocp-test/persistentvolumeclaims/patch-pvc.yaml
    line: 8
  - path: minio/overlays/nerc-ocp-obs/persistentvolumeclaims/patch-pvc.yaml
    line: 8
- question: how do i get the linters to run before commit
  kind: other
  answer: Run pip install pre-commit, then pre-commit install.
  values:
  - pre-commit install
  lines:
  - path: README.md
    line: 26
- question: is edu on the same update channel as prod?
  kind: difference
  answer: 'No: edu is on stable-4.19 and prod on stable-4.21.'
  values:
  - stable-4.19
  - stable-4.21
  lines:
  - path: cluster-scope/overlays/nerc-ocp-edu/clusterversion.yaml
    line: 8
  - path: cluster-scope/overlays/nerc-ocp-prod/clusterversion.yaml
    line: 6
- question: whats the dex issuer url on the test cluster
  kind: value
  answer: It is https://dex-dex.apps.ocp-test.nerc.mghpcc.org.
  values:
  - dex-dex.apps.ocp-test.nerc.mghpcc.org
  lines:
  - path: dex/overlays/nerc-ocp-test/configmaps/files/config.yaml
    line: 1
- question: where would i change the default container memory that new projects get from acct-mgt?
  kind: other
  answer: In limits.json in acct-mgt/base/configmaps.yaml.
  values:
  - acct-mgt/base/configmaps.yaml
  lines:
  - path: acct-mgt/base/configmaps.yaml
    line: 58
- question: when was the prod cluster last upgraded and who did it
  kind: history
  answer: On 2026-05-12, by Justin Riley in 1721c19, to 4.21.10.
  values:
  - 1721c19
  lines: []
- question: security is asking which dex release we run on infra
  kind: value
  answer: Dex v2.28.1, from the base.
  values:
  - 2.28.1
  lines:
  - path: dex/base/deployments/dex.yaml
    line: 13
- question: how long ago did anyone bump the acct-mgt image in prod
  kind: history
  answer: On 2023-11-27, by Justin Riley in dd09f6a.
  values:
  - dd09f6a
  lines: []
- question: acct-mgt image in prod?
  kind: value
  answer: It runs ghcr.io/cci-moc/openshift-acct-mgt:v0.3.4.
  values:
  - v0.3.4
  lines:
  - path: acct-mgt/overlays/nerc-ocp-prod/patches/deployment_patch.yaml
    line: 10
- question: prometheus disk size on nerc-ocp-prod
  kind: value
  answer: The cluster Prometheus volume is 400Gi.
  values:
  - 400Gi
  lines:
  - path: cluster-scope/overlays/nerc-ocp-prod/configmaps/cluster-monitoring-config.yaml
    line: 8
- question: snmp exporter version
  kind: value
  answer: It is v0.28.0.
  values:
  - 0.28.0
  lines:
  - path: snmp-exporter/base/deployment-prometheus-snmp-exporter.yaml
    line: 53
- question: is acct-mgt-quota-configmap mounted anywhere
  kind: uses
  answer: Yes, by the acct-mgt Deployment, at /app/config.
  values:
  - acct-mgt
  lines:
  - path: acct-mgt/base/deployment.yaml
    line: 29
- question: Who gave minio 20Ti on obs?
  kind: history
  answer: Dheeraj, on 2024-12-03 in 42f0c5a.
  values:
  - 42f0c5a
  lines: []
- question: Are infra and obs behind prod on OpenShift?
  kind: difference
  answer: 'Yes: infra is on 4.19.7 and obs on 4.19.9, against 4.21.10 on prod.'
  values:
  - 4.19.7
  - 4.19.9
  - 4.21.10
  lines:
  - path: cluster-scope/overlays/nerc-ocp-infra/clusterversion.yaml
    line: 8
  - path: cluster-scope/overlays/nerc-ocp-obs/clusterversion.yaml
    line: 8
  - path: cluster-scope/overlays/nerc-ocp-prod/clusterversion.yaml
    line: 8
- question: A course is hitting its quota. How many PVCs does ope-course-quota allow?
  kind: value
  answer: It allows 600 claims.
  values:
  - '600'
  lines:
  - path: cluster-scope/components/resourcequotas/ope-course-quota/resourcequota.yaml
    line: 12
- question: How much storage does MinIO have on the obs cluster?
  kind: value
  answer: Its claim is 20Ti.
  values:
  - 20Ti
  lines:
  - path: minio/overlays/nerc-ocp-obs/persistentvolumeclaims/patch-pvc.yaml
    line: 8
- question: what openshift version is prod on
  kind: value
  answer: nerc-ocp-prod is set to 4.21.10.
  values:
  - 4.21.10
  lines:
  - path: cluster-scope/overlays/nerc-ocp-prod/clusterversion.yaml
    line: 8
- question: what reads minio-admin-credentials
  kind: uses
  answer: The minio Deployment and the minio ServiceMonitor.
  values:
  - Deployment
  - ServiceMonitor
  lines:
  - path: minio/base/deployment.yaml
    line: 15
  - path: minio/base/servicemonitor.yaml
    line: 15
  - path: minio/base/servicemonitor.yaml
    line: 18
  - path: minio/base/servicemonitor.yaml
    line: 26
  - path: minio/base/servicemonitor.yaml
    line: 29
- question: Is user workload monitoring enabled on prod?
  kind: other
  answer: Yes, enableUserWorkload is true.
  values:
  - enableUserWorkload
  lines:
  - path: cluster-scope/overlays/nerc-ocp-prod/configmaps/cluster-monitoring-config.yaml
    line: 1
- question: If dex-dex.apps.obs.nerc.mghpcc.org goes down, which apps lose login?
  kind: uses
  answer: grafana and minio on obs point at it.
  values:
  - grafana
  - minio
  lines:
  - path: minio/overlays/nerc-ocp-obs/files/minio-config.env
    line: 3
  - path: grafana/overlays/nerc-ocp-obs/grafanas/grafana.yaml
    line: 18
  - path: grafana/overlays/nerc-ocp-obs/grafanas/grafana.yaml
    line: 19
  - path: grafana/overlays/nerc-ocp-obs/grafanas/grafana.yaml
    line: 30
