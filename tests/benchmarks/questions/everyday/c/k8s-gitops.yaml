source: github.com/xunholy/k8s-gitops
commit: c56dc9de4d92391db64e0f1be6b54308107d50d0
questions:
- question: when did n8n get a volsync backup? link the commit pls
  kind: history
  answer: On 2026-08-03, in 637c407 by Michael Fornaro.
  values:
  - 637c407
  lines: []
- question: what uses CLUSTER_LB_MEDIAMTX
  kind: uses
  answer: The mediamtx HelmRelease, for its load balancer address.
  values:
  - mediamtx
  lines:
  - path: kubernetes/apps/base/home-system/mediamtx/app/helmrelease.yaml
    line: 52
- question: how do I opt a HelmRelease out of the global install/upgrade defaults?
  kind: other
  answer: 'Label it gitops.owncloud.ai/defaults: disabled.'
  values:
  - gitops.owncloud.ai/defaults
  lines:
  - path: kubernetes/clusters/cluster-00/ks.yaml
    line: 80
- question: which cilium chart are we on?
  kind: state
  answer: 1.19.4.
  values:
  - 1.19.4
  lines:
  - path: kubernetes/apps/base/kube-system/cilium/app/ocirepository.yaml
    line: 14
- question: which commit moved sonarr's backup to 46 past the hour, and why?
  kind: history
  answer: 923a54b, by Michael Fornaro on 2026-08-04, staggering backups to prevent a snapshot thundering herd.
  values:
  - 923a54b
  lines: []
- question: What happened to the witherstorm minecraft server
  kind: other
  answer: It was disabled because of corrupted EXT4 on its TrueNAS iSCSI PVC; it needs fsck or a new PVC.
  values:
  - EXT4
  lines:
  - path: kubernetes/apps/overlays/cluster-00/kustomization.yaml
    line: 43
- question: is mosquitto's volume the same size as tautulli's?
  kind: difference
  answer: 'No: 1Gi for mosquitto and 5Gi for tautulli.'
  values:
  - 1Gi
  - 5Gi
  lines:
  - path: kubernetes/apps/base/home-system/mosquitto/app/pvc-ceph.yaml
    line: 12
  - path: kubernetes/apps/base/home-system/tautulli/app/pvc-ceph.yaml
    line: 12
- question: What's the actual URL for tautulli, with the domain filled in?
  kind: state
  answer: tautulli.owncloud.ai.
  values:
  - owncloud.ai
  lines:
  - path: kubernetes/apps/base/home-system/tautulli/app/httproute.yaml
    line: 17
  - path: kubernetes/clusters/cluster-00/secrets/cluster-config.yaml
    line: 14
- question: if I take smtp-relay down for a bit what loses email?
  kind: uses
  answer: Grafana and Alertmanager both send through it.
  values:
  - grafana
  - alertmanager
  lines:
  - path: kubernetes/apps/base/observability/grafana/instance/grafana.yaml
    line: 50
  - path: kubernetes/apps/base/observability/kube-prometheus-stack/app/alertmanagerconfig.yaml
    line: 118
- question: sonarr mem limit?
  kind: state
  answer: 4Gi.
  values:
  - 4Gi
  lines:
  - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
    line: 61
- question: who added the kguardian callback to dex's redirect URIs
  kind: history
  answer: Michael Fornaro, on 2026-07-30 in 1df6c0d.
  values:
  - Michael Fornaro
  lines: []
- question: how long does prometheus keep metrics for
  kind: state
  answer: 14 days, capped at 50GB.
  values:
  - '14'
  lines:
  - path: kubernetes/apps/base/observability/kube-prometheus-stack/app/helmrelease.yaml
    line: 137
  - path: kubernetes/apps/base/observability/kube-prometheus-stack/app/helmrelease.yaml
    line: 138
- question: why is tetragon not running?? the folder's there
  kind: other
  answer: It is commented out of the cluster overlay because it requires debugfs/tracefs on Talos.
  values:
  - debugfs
  lines:
  - path: kubernetes/apps/overlays/cluster-00/kustomization.yaml
    line: 82
- question: how many cloudflare tunnel pods do we run
  kind: state
  answer: '2.'
  values:
  - '2'
  lines:
  - path: kubernetes/apps/base/network-system/cloudflare-tunnel/app/helmrelease.yaml
    line: 17
- question: Setting up a new sensor, what IP is the mosquitto broker on
  kind: state
  answer: 192.168.50.195, from CLUSTER_LB_MOSQUITTO.
  values:
  - 192.168.50.195
  lines:
  - path: kubernetes/clusters/cluster-00/secrets/cluster-config.yaml
    line: 26
  - path: kubernetes/apps/base/home-system/mosquitto/app/helmrelease.yaml
    line: 46
- question: new laptop, whats the task to get my talosconfig back
  kind: other
  answer: task talos:config.
  values:
  - talos:config
  lines:
  - path: CLAUDE.md
    line: 69
- question: which gateways is echo-server attached to?
  kind: uses
  answer: envoy-external and envoy-internal.
  values:
  - envoy-external
  - envoy-internal
  lines:
  - path: kubernetes/apps/base/network-system/echo-server/app/httproute.yaml
    line: 10
  - path: kubernetes/apps/base/network-system/echo-server/app/httproute.yaml
    line: 13
- question: what NFS server does sonar mount its media from?
  kind: state
  answer: expanse.internal, path /mnt/tank/media.
  values:
  - expanse.internal
  lines:
  - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
    line: 83
  - path: kubernetes/clusters/cluster-00/secrets/cluster-config.yaml
    line: 9
- question: home assistant version?
  kind: state
  answer: 2026.5.3.
  values:
  - 2026.5.3
  lines:
  - path: kubernetes/apps/base/home-system/home-assistant/app/helmrelease.yaml
    line: 21
- question: do the radarr and sonarr backups fire at the same minute?
  kind: difference
  answer: 'No: radarr at minute 39 and sonarr at minute 46 of each hour.'
  values:
  - '39'
  - '46'
  lines:
  - path: kubernetes/apps/base/home-system/radarr/app/replicationsource.yaml
    line: 9
  - path: kubernetes/apps/base/home-system/sonarr/app/replicationsource.yaml
    line: 9
