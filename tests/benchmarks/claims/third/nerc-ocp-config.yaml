source: github.com/OCP-on-NERC/nerc-ocp-config
commit: c257b1cf66e6e68db7a9af27d76b644fc233bab3
answers:
- question: Where is Grafana on the infra cluster?
  wrong: It says "grafana.apps.ocp-infra.nerc.mghpcc.org" where the cited lines give "grafana.apps.infra.nerc.mghpcc.org".
  sentences:
  - text: You'll find it at grafana.apps.ocp-infra.nerc.mghpcc.org.
    cites:
    - path: grafana/overlays/nerc-ocp-infra/patches/grafana-route.yaml
      start: 6
      end: 7
    wrong: true
- question: What is the test cluster's OpenShift version?
  wrong: false
  sentences:
  - text: nerc-ocp-test follows the `stable-4.21` channel and is set to 4.21.10.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-test/clusterversion.yaml
      start: 5
      end: 9
    wrong: false
- question: What API server does Vault use for prod?
  wrong: false
  sentences:
  - text: Vault's Kubernetes auth for prod talks to api.shift.nerc.mghpcc.org on port 6443.
    cites:
    - path: vault/config/overlays/nerc-ocp-infra/config/nerc-ocp-prod.yaml
      start: 1
      end: 6
    wrong: false
- question: What size is the LokiStack?
  wrong: It says "1x.small" where the cited lines give "1x.medium".
  sentences:
  - text: It is a `1x.small` stack on the `ocs-external-storagecluster-ceph-rbd` storage class.
    cites:
    - path: loki/base/lokistacks/lokistack.yaml
      start: 43
      end: 44
    wrong: true
- question: Which vLLM image does prod's CUDA runtime use?
  wrong: It says "v0.16.0" where the cited lines give "v0.15.0".
  sentences:
  - text: It runs `vllm/vllm-openai` at v0.16.0.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-prod/rhoai/servingruntimes/vllm-cuda-v0.15.0.yaml
      start: 61
      end: 61
    wrong: true
- question: How large is the log archive store on obs?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: Its backing store requests 50Ti.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-obs/logsarchive-storage/backingstore.yaml
      start: 6
      end: 11
    wrong: false
  - text: Anything older than a year is moved to tape at Harvard.
    cites: []
    wrong: true
- question: How long does ACM keep metrics?
  wrong: It says "365" where the cited lines give "360".
  sentences:
  - text: Raw samples are kept for 90 days and five-minute samples for 365 days.
    cites:
    - path: acm-observability/base/observability.open-cluster-management.io/multiclusterobservabilities/observability/multiclusterobservability.yaml
      start: 48
      end: 51
    wrong: true
- question: Does the Wasabi backup delete objects removed at the source?
  wrong: false
  sentences:
  - text: No, it uses rclone `copy` rather than `sync`, so deleted objects stay in the backup.
    cites:
    - path: nerc-backup-wasabi/README.md
      start: 7
      end: 11
    wrong: false
- question: How often is Vault backed up?
  wrong: false
  sentences:
  - text: Twice a day, at 01:00 and 13:00.
    cites:
    - path: vault/backup-job/base/trigger/cronjob.yaml
      start: 7
      end: 8
    wrong: false
- question: When are metrics backed up off-site?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: The metrics job runs daily at 02:00 UTC.
    cites:
    - path: nerc-backup-wasabi/base/cronjobs/backup-metrics.yaml
      start: 4
      end: 6
    wrong: false
  - text: A failed run pages the on-call engineer through Opsgenie.
    cites: []
    wrong: true
- question: Which channel is the infra cluster on?
  wrong: It says "stable-4.20" where the cited lines give "stable-4.19".
  sentences:
  - text: infra follows `stable-4.20`.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-infra/clusterversion.yaml
      start: 5
      end: 6
    wrong: true
- question: How many AI telemetry site pods run?
  wrong: It says "two" where the cited lines give "three".
  sentences:
  - text: The site Deployment has two replicas.
    cites:
    - path: ai-telemetry/base/aitelemetry/site/deployment.yaml
      start: 1
      end: 6
    wrong: true
  - text: On obs it is reached at aitelemetry.apps.obs.nerc.mghpcc.org.
    cites:
    - path: ai-telemetry/overlays/nerc-ocp-obs/routes/aitelemetry-site.yaml
      start: 5
      end: 6
    wrong: false
- question: How do people log in to prod?
  wrong: false
  sentences:
  - text: The overlay pulls in two OAuth components, one for Keycloak and one for GitHub.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-prod/kustomization.yaml
      start: 58
      end: 60
    wrong: false
  - text: The Keycloak provider, `mss-keycloak`, uses the client ID `ocp-prod`.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-prod/kustomization.yaml
      start: 101
      end: 104
    wrong: false
- question: Is Alertmanager on in the test cluster?
  wrong: It says "disabled" where the cited lines give "enabled".
  sentences:
  - text: The main Alertmanager is disabled on test, and its volume claim is 20Gi.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-test/configmaps/cluster-monitoring-config.yaml
      start: 9
      end: 16
    wrong: true
- question: How large is the AI telemetry database?
  wrong: false
  sentences:
  - text: The Postgres cluster has three replicas with 50Gi of storage each.
    cites:
    - path: ai-telemetry/base/postgres/postgrescluster.yaml
      start: 19
      end: 26
    wrong: false
- question: How often are GitHub groups synced?
  wrong: false
  sentences:
  - text: The group sync runs every four hours.
    cites:
    - path: cluster-scope/base/redhatcop.redhat.io/groupsyncs/github-ocp-on-nerc/groupsync.yaml
      start: 7
      end: 8
    wrong: false
  - text: So a newly added teammate may have to wait a while.
    cites: []
    wrong: false
- question: Can a Loki schema change be undone?
  wrong: false
  sentences:
  - text: 'It can''t: the README calls schema changes irreversible, and a running LokiStack only accepts new schemas with a future date.'
    cites:
    - path: loki/README.md
      start: 34
      end: 36
    wrong: false
- question: How big is the image registry's claim?
  wrong: It says "500Gi" where the cited lines give "300Gi".
  sentences:
  - text: The base claim requests 500Gi.
    cites:
    - path: cluster-scope/base/core/persistentvolumeclaims/image-registry-storage/persistentvolumeclaim.yaml
      start: 6
      end: 11
    wrong: true
- question: How long are audit logs kept?
  wrong: false
  sentences:
  - text: Loki retains audit logs for 90 days, three times as long as application and infrastructure logs.
    cites:
    - path: loki/base/lokistacks/lokistack.yaml
      start: 16
      end: 25
    wrong: false
- question: Is user workload monitoring on in prod?
  wrong: false
  sentences:
  - text: Yes, it's enabled, and the platform Prometheus has a 400Gi volume.
    cites:
    - path: cluster-scope/overlays/nerc-ocp-prod/configmaps/cluster-monitoring-config.yaml
      start: 1
      end: 8
    wrong: false
