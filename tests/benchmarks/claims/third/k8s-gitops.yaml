source: github.com/xunholy/k8s-gitops
commit: c56dc9de4d92391db64e0f1be6b54308107d50d0
answers:
- question: What does Sonarr wait for?
  wrong: false
  sentences:
  - text: 'Its Flux Kustomization depends on four others: democratic-csi, onepassword, rook-ceph-cluster and volsync.'
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/ks.yaml
      start: 11
      end: 19
    wrong: false
- question: What happens when a Helm upgrade fails?
  wrong: false
  sentences:
  - text: By default Flux retries three times and remediates by rolling back.
    cites:
    - path: kubernetes/clusters/cluster-00/ks.yaml
      start: 59
      end: 64
    wrong: false
- question: What address is the Zigbee controller on?
  wrong: It says "192.168.50.156" where the cited lines give "192.168.50.165".
  sentences:
  - text: The external Zigbee controller is at 192.168.50.156.
    cites:
    - path: kubernetes/clusters/cluster-00/secrets/cluster-config.yaml
      start: 34
      end: 34
    wrong: true
- question: Which Rook version is installed?
  wrong: false
  sentences:
  - text: Both the operator and the cluster chart are at v1.19.5.
    cites:
    - path: kubernetes/apps/base/rook-ceph/rook-ceph/app/ocirepository.yaml
      start: 12
      end: 13
    - path: kubernetes/apps/base/rook-ceph/rook-ceph/cluster/ocirepository.yaml
      start: 12
      end: 13
    wrong: false
- question: What timezone does the cluster use?
  wrong: It says "Australia/Sydney" where the cited lines give "Australia/Melbourne".
  sentences:
  - text: '`CLUSTER_TIMEZONE` is `Australia/Sydney`.'
    cites:
    - path: kubernetes/clusters/cluster-00/secrets/cluster-config.yaml
      start: 7
      end: 8
    wrong: true
  - text: Sonarr picks it up as `TZ`.
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
      start: 30
      end: 30
    wrong: false
- question: How often does the root Kustomization reconcile?
  wrong: false
  sentences:
  - text: Every half hour, from `./apps/overlays/cluster-00`, with pruning on.
    cites:
    - path: kubernetes/clusters/cluster-00/ks.yaml
      start: 12
      end: 15
    wrong: false
- question: What is the SMTP relay?
  wrong: false
  sentences:
  - text: It is maddy 0.9.4, run as two replicas and listening on port 25.
    cites:
    - path: kubernetes/apps/base/home-system/smtp-relay/app/helmrelease.yaml
      start: 15
      end: 24
    wrong: false
- question: Is Loki deployed?
  wrong: false
  sentences:
  - text: 'Not at the moment: its entry in the cluster overlay is commented out, as is the one for otel.'
    cites:
    - path: kubernetes/apps/overlays/cluster-00/kustomization.yaml
      start: 101
      end: 102
    wrong: false
- question: Which KEDA chart is installed?
  wrong: It says "2.18.0" where the cited lines give "2.19.0".
  sentences:
  - text: KEDA's chart is pinned to 2.18.0.
    cites:
    - path: kubernetes/apps/base/kube-system/keda/app/ocirepository.yaml
      start: 12
      end: 13
    wrong: true
- question: When does recyclarr run?
  wrong: false
  sentences:
  - text: Once a day, at midnight.
    cites:
    - path: kubernetes/apps/base/home-system/recyclarr/app/helmrelease.yaml
      start: 15
      end: 18
    wrong: false
- question: Does mosquitto need a password?
  wrong: false
  sentences:
  - text: No, the broker listens on 1883 and its config has `allow_anonymous true`.
    cites:
    - path: kubernetes/apps/base/home-system/mosquitto/app/helmrelease.yaml
      start: 53
      end: 57
    wrong: false
  - text: You may want to tighten that if untrusted devices share the network.
    cites: []
    wrong: false
- question: Which qBittorrent version runs?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: The image tag is 5.2.0.
    cites:
    - path: kubernetes/apps/base/home-system/qbittorrent/app/helmrelease.yaml
      start: 18
      end: 20
    wrong: false
  - text: Its traffic leaves through a Mullvad exit node in Singapore.
    cites: []
    wrong: true
- question: How is Tautulli health-checked?
  wrong: It says "30" where the cited lines give "10".
  sentences:
  - text: Liveness and readiness both call `/status` every 30 seconds.
    cites:
    - path: kubernetes/apps/base/home-system/tautulli/app/helmrelease.yaml
      start: 28
      end: 40
    wrong: true
- question: Where does Tautulli's API key come from?
  wrong: false
  sentences:
  - text: An ExternalSecret extracts the `tautulli` item from the `onepassword` store and writes `TAUTULLI_API_KEY` into `tautulli-secret`.
    cites:
    - path: kubernetes/apps/base/home-system/tautulli/app/externalsecret.yaml
      start: 8
      end: 18
    wrong: false
- question: Is drift detection on?
  wrong: It says "disabled" where the cited lines give "enabled".
  sentences:
  - text: Drift detection is disabled for HelmReleases by default, and three revisions of history are kept.
    cites:
    - path: kubernetes/clusters/cluster-00/ks.yaml
      start: 74
      end: 76
    wrong: true
- question: What are echo-server's resources?
  wrong: It says "256Mi" where the cited lines give "128Mi".
  sentences:
  - text: It requests 10m of CPU and is limited to 256Mi of memory.
    cites:
    - path: kubernetes/apps/base/network-system/echo-server/app/helmrelease.yaml
      start: 48
      end: 52
    wrong: true
- question: Which claim holds Sonarr's config?
  wrong: It says "sonarr-config" where the cited lines give "sonarr-ceph".
  sentences:
  - text: Sonarr keeps its config on the existing claim `sonarr-config`.
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
      start: 76
      end: 78
    wrong: true
- question: How many oauth2-proxy pods are there?
  wrong: It says "three" where the cited lines give "two".
  sentences:
  - text: oauth2-proxy runs three replicas.
    cites:
    - path: kubernetes/apps/base/network-system/oauth2-proxy/app/helmrelease.yaml
      start: 18
      end: 20
    wrong: true
  - text: The chart is at 10.4.3.
    cites:
    - path: kubernetes/apps/base/network-system/oauth2-proxy/app/ocirepository.yaml
      start: 13
      end: 14
    wrong: false
- question: What range do load balancers come from?
  wrong: false
  sentences:
  - text: '`CLUSTER_LB_ADDRESSES` spans 192.168.50.180 to 192.168.50.199.'
    cites:
    - path: kubernetes/clusters/cluster-00/secrets/cluster-config.yaml
      start: 33
      end: 33
    wrong: false
  - text: The control plane VIP, 192.168.50.200, sits just above it.
    cites:
    - path: kubernetes/clusters/cluster-00/secrets/cluster-config.yaml
      start: 12
      end: 12
    - path: kubernetes/clusters/cluster-00/secrets/cluster-config.yaml
      start: 33
      end: 33
    wrong: false
- question: Which Envoy Gateway version is used?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: The chart is pinned at 1.8.3.
    cites:
    - path: kubernetes/apps/base/network-system/envoy-gateway/app/ocirepository.yaml
      start: 12
      end: 13
    wrong: false
  - text: It was rolled back from 1.9.0 last week after a memory leak.
    cites: []
    wrong: true
