source: github.com/OCP-on-NERC/nerc-ocp-config
commit: c257b1cf66e6e68db7a9af27d76b644fc233bab3
questions:
- question: A researcher wants to know which NVIDIA driver version we have on nerc-ocp-prod
  kind: state
  answer: 580.126.20.
  values:
  - 580.126.20
  lines:
  - path: nvidia-gpu-operator/overlays/nerc-ocp-prod/clusterpolicy/clusterpolicy_patch.yaml
    line: 9
- question: why do we blank out kubernetes_pod_name in the log forwarders?
  kind: other
  answer: Those labels create millions of log streams and so millions of small S3 objects.
  values:
  - S3
  lines:
  - path: logging/overlays/README.md
    line: 40
  - path: logging/overlays/README.md
    line: 41
- question: What time does the loki backup to wasabi kick off?
  kind: state
  answer: Daily at 02:30 UTC.
  values:
  - '2:30'
  lines:
  - path: nerc-backup-wasabi/base/cronjobs/backup-loki.yaml
    line: 6
- question: grafana url on the obs cluster?
  kind: state
  answer: grafana.apps.obs.nerc.mghpcc.org.
  values:
  - grafana.apps.obs.nerc.mghpcc.org
  lines:
  - path: grafana/overlays/nerc-ocp-obs/patches/grafana-route.yaml
    line: 7
- question: My CUDA job works on test but not on prod. Different GPU drivers?
  kind: difference
  answer: 'Yes: test has 580.105.08, prod 580.126.20.'
  values:
  - 580.105.08
  - 580.126.20
  lines:
  - path: nvidia-gpu-operator/overlays/nerc-ocp-test/drivers/ampere.yaml
    line: 9
  - path: nvidia-gpu-operator/overlays/nerc-ocp-prod/clusterpolicy/clusterpolicy_patch.yaml
    line: 9
- question: how do i trigger the metrics backup to wasabi by hand
  kind: other
  answer: oc create job --from=cronjob/backup-metrics backup-metrics-manual -n nerc-backup-wasabi.
  values:
  - --from=cronjob/backup-metrics
  lines:
  - path: nerc-backup-wasabi/README.md
    line: 27
- question: autopilot verison?
  kind: state
  answer: v2.1.0.
  values:
  - 2.1.0
  lines:
  - path: autopilot/base/daemonsets/autopilot.yaml
    line: 40
- question: which clusters get the mongodb operator
  kind: uses
  answer: nerc-ocp-edu, nerc-ocp-prod and nerc-ocp-test.
  values:
  - edu
  - prod
  - test
  lines:
  - path: cluster-scope/overlays/nerc-ocp-edu/kustomization.yaml
    line: 25
  - path: cluster-scope/overlays/nerc-ocp-prod/kustomization.yaml
    line: 29
  - path: cluster-scope/overlays/nerc-ocp-test/kustomization.yaml
    line: 45
- question: How does the vault config actually get applied after I merge?
  kind: other
  answer: By an Argo CD PostSync hook when the infra cluster syncs.
  values:
  - PostSync
  lines:
  - path: vault/config/overlays/nerc-ocp-infra/README.md
    line: 7
- question: how do I get the linters to run before each commit here
  kind: other
  answer: pip install pre-commit, then pre-commit install in the repository.
  values:
  - pre-commit install
  lines:
  - path: README.md
    line: 26
- question: what writes to the nerc-loki-backup-bu bucket
  kind: uses
  answer: The backup-loki CronJob of nerc-backup-wasabi.
  values:
  - backup-loki
  lines:
  - path: nerc-backup-wasabi/base/cronjobs/backup-loki.yaml
    line: 72
- question: how many days of application logs does loki keep
  kind: state
  answer: 30 days.
  values:
  - '30'
  lines:
  - path: loki/base/lokistacks/lokistack.yaml
    line: 22
- question: what openshift version is prod on
  kind: state
  answer: 4.21.10.
  values:
  - 4.21.10
  lines:
  - path: cluster-scope/overlays/nerc-ocp-prod/clusterversion.yaml
    line: 8
- question: When were the wasabi backup cronjobs first added? commit please
  kind: history
  answer: On 2026-07-08, in 9e8ba43 by Thorsten Schwesig.
  values:
  - 9e8ba43
  lines: []
- question: who did the last prod openshift upgrade and when
  kind: history
  answer: Justin Riley, on 2026-05-12 in 1721c19, to 4.21.10.
  values:
  - Justin Riley
  lines: []
- question: prometheus PVC size on prod vs test?
  kind: difference
  answer: 400Gi on prod, 200Gi on test.
  values:
  - 400Gi
  - 200Gi
  lines:
  - path: cluster-scope/overlays/nerc-ocp-prod/configmaps/cluster-monitoring-config.yaml
    line: 8
  - path: cluster-scope/overlays/nerc-ocp-test/configmaps/cluster-monitoring-config.yaml
    line: 8
- question: are infra and obs on the same OCP version
  kind: difference
  answer: 'No: infra is on 4.19.7, obs on 4.19.9.'
  values:
  - 4.19.7
  - 4.19.9
  lines:
  - path: cluster-scope/overlays/nerc-ocp-infra/clusterversion.yaml
    line: 8
  - path: cluster-scope/overlays/nerc-ocp-obs/clusterversion.yaml
    line: 8
- question: which commit set role_attribute_strict on the obs grafana? people can't log in since
  kind: history
  answer: 796b163, by Thorsten Schwesig on 2026-07-02.
  values:
  - 796b163
  lines: []
- question: which acct-mgt image tag runs in prod?
  kind: state
  answer: v0.3.4.
  values:
  - v0.3.4
  lines:
  - path: acct-mgt/overlays/nerc-ocp-prod/patches/deployment_patch.yaml
    line: 10
- question: Where do we use the vllm/vllm-openai image?
  kind: uses
  answer: In the vllm-cuda serving runtimes on nerc-ocp-prod and nerc-ocp-test.
  values:
  - prod
  - test
  lines:
  - path: cluster-scope/overlays/nerc-ocp-prod/rhoai/servingruntimes/vllm-cuda-v0.15.0.yaml
    line: 61
  - path: cluster-scope/overlays/nerc-ocp-test/feature/rhoai/servingruntimes/vllm-cuda-v0.15.0.yaml
    line: 61
