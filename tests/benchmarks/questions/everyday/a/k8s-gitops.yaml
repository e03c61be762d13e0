source: github.com/xunholy/k8s-gitops
commit: c56dc9de4d92391db64e0f1be6b54308107d50d0
questions:
- question: cert-manager chart version?
  kind: value
  answer: It is v1.20.2.
  values:
  - 1.20.2
  lines:
  - path: kubernetes/apps/base/network-system/cert-manager/app/ocirepository.yaml
    line: 14
- question: what timezone does sonarr run in
  kind: value
  answer: Australia/Melbourne, through CLUSTER_TIMEZONE.
  values:
  - Australia/Melbourne
  lines:
  - path: kubernetes/clusters/cluster-00/secrets/cluster-config.yaml
    line: 8
- question: How do I get a preview environment for my PR?
  kind: other
  answer: Put the deploy/preview label on the pull request.
  values:
  - deploy/preview
  lines:
  - path: kubernetes/apps/base/preview-system/app/resourcesetinputprovider.yaml
    line: 15
- question: Setting up a new sensor, what IP is the MQTT broker on?
  kind: value
  answer: Mosquitto's LoadBalancer address is 192.168.50.195.
  values:
  - 192.168.50.195
  lines:
  - path: kubernetes/clusters/cluster-00/secrets/cluster-config.yaml
    line: 26
- question: what sends mail through smtp-relay?
  kind: uses
  answer: Grafana and Alertmanager point at smtp-relay.home-system.svc.cluster.local:25.
  values:
  - Grafana
  - Alertmanager
  lines:
  - path: kubernetes/apps/base/observability/grafana/instance/grafana.yaml
    line: 50
  - path: kubernetes/apps/base/observability/kube-prometheus-stack/app/alertmanagerconfig.yaml
    line: 118
- question: how big is grafanas volume
  kind: value
  answer: Grafana's claim is 10Gi.
  values:
  - 10Gi
  lines:
  - path: kubernetes/apps/base/observability/grafana/instance/grafana.yaml
    line: 88
- question: when did kube-prometheus-stack go to 88.1.5
  kind: history
  answer: On 2026-08-06, by unholy-bot[bot] in 0e0f77f.
  values:
  - 0e0f77f
  lines: []
- question: can i delete radarr-secret or does something need it
  kind: uses
  answer: The radarr HelmRelease loads it with envFrom, so it is needed.
  values:
  - radarr
  lines:
  - path: kubernetes/apps/base/home-system/radarr/app/helmrelease.yaml
    line: 33
- question: Where does Sonarr's API key come from?
  kind: other
  answer: From the onepassword ClusterSecretStore, through an ExternalSecret that fills sonarr-secret.
  values:
  - onepassword
  lines:
  - path: kubernetes/apps/base/home-system/sonarr/app/externalsecret.yaml
    line: 10
- question: Who did the last envoy gateway version bump?
  kind: history
  answer: unholy-bot[bot], on 2026-07-25 in f0a392f, from 1.8.2 to 1.8.3.
  values:
  - f0a392f
  lines: []
- question: what version of loki is running?
  kind: other
  answer: 'None: Loki is commented out of the cluster overlay, although its files pin chart 6.30.0.'
  values: []
  lines:
  - path: kubernetes/apps/overlays/cluster-00/kustomization.yaml
    line: 101
- question: is home assistant's config backed up?
  kind: other
  answer: Yes, a VolSync ReplicationSource backs up home-assistant-ceph every hour with Kopia.
  values:
  - home-assistant-ceph
  lines:
  - path: kubernetes/apps/base/home-system/home-assistant/app/replicationsource.yaml
    line: 7
- question: why is tetragon disabled
  kind: other
  answer: It requires debugfs/tracefs on Talos.
  values:
  - debugfs
  lines:
  - path: kubernetes/apps/overlays/cluster-00/kustomization.yaml
    line: 82
- question: is the rook cluster chart lagging the operator chart?
  kind: difference
  answer: No, both are at v1.19.5.
  values:
  - 1.19.5
  lines:
  - path: kubernetes/apps/base/rook-ceph/rook-ceph/app/ocirepository.yaml
    line: 13
  - path: kubernetes/apps/base/rook-ceph/rook-ceph/cluster/ocirepository.yaml
    line: 13
- question: How long does Prometheus keep metrics?
  kind: value
  answer: For 14d, capped at 50GB.
  values:
  - '14'
  lines:
  - path: kubernetes/apps/base/observability/kube-prometheus-stack/app/helmrelease.yaml
    line: 137
- question: what happened to the witherstorm minecraft server
  kind: other
  answer: It is disabled because of a corrupted EXT4 filesystem on its TrueNAS iSCSI volume.
  values:
  - EXT4
  lines:
  - path: kubernetes/apps/overlays/cluster-00/kustomization.yaml
    line: 43
- question: Which version of the bjw-s app-template chart do the apps use?
  kind: value
  answer: The shared app-template OCIRepository is at 5.0.1.
  values:
  - 5.0.1
  lines:
  - path: kubernetes/apps/base/flux-system/repositories/oci/bjw-charts.yaml
    line: 14
- question: sonar memory limit
  kind: value
  answer: Sonarr's memory limit is 4Gi.
  values:
  - 4Gi
  lines:
  - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
    line: 61
- question: Who consumes the grafana-admin-credentials Secret?
  kind: uses
  answer: The Grafana instance reads GF_SECURITY_ADMIN_PASSWORD from it.
  values:
  - GF_SECURITY_ADMIN_PASSWORD
  lines:
  - path: kubernetes/apps/base/observability/grafana/instance/grafana.yaml
    line: 66
  - path: kubernetes/apps/base/observability/grafana/instance/grafana.yaml
    line: 67
- question: what version of home assistant is deployed
  kind: value
  answer: Home Assistant is on 2026.5.3.
  values:
  - 2026.5.3
  lines:
  - path: kubernetes/apps/base/home-system/home-assistant/app/helmrelease.yaml
    line: 21
