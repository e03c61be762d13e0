source: github.com/xunholy/k8s-gitops
commit: c56dc9de4d92391db64e0f1be6b54308107d50d0
answers:
- question: What is Home Assistant's address?
  wrong: false
  sentences:
  - text: It is served at hass.owncloud.ai.
    cites:
    - path: kubernetes/apps/base/home-system/home-assistant/app/httproute.yaml
      start: 18
      end: 19
    - path: kubernetes/clusters/cluster-00/secrets/cluster-config.yaml
      start: 14
      end: 14
    wrong: false
- question: How long does Prometheus keep data?
  wrong: false
  sentences:
  - text: Prometheus keeps two weeks of data, up to 50GB.
    cites:
    - path: kubernetes/apps/base/observability/kube-prometheus-stack/app/helmrelease.yaml
      start: 137
      end: 138
    wrong: false
  - text: It sits on a 50Gi `ceph-block` volume.
    cites:
    - path: kubernetes/apps/base/observability/kube-prometheus-stack/app/helmrelease.yaml
      start: 139
      end: 145
    wrong: false
- question: What defaults do child Kustomizations get?
  wrong: false
  sentences:
  - text: They reconcile every half hour, retry after a minute and time out after three minutes.
    cites:
    - path: kubernetes/clusters/cluster-00/ks.yaml
      start: 38
      end: 40
    wrong: false
  - text: Pruning is on.
    cites:
    - path: kubernetes/clusters/cluster-00/ks.yaml
      start: 41
      end: 41
    wrong: false
  - text: Check the individual app in case it opts out.
    cites: []
    wrong: false
- question: How often does Kopia maintenance run?
  wrong: false
  sentences:
  - text: It runs three times a day, at 03:45, 11:45 and 19:45.
    cites:
    - path: kubernetes/apps/base/volsync-system/volsync/maintenance/kopiamaintenance.yaml
      start: 13
      end: 14
    wrong: false
  - text: A run may last up to six hours.
    cites:
    - path: kubernetes/apps/base/volsync-system/volsync/maintenance/kopiamaintenance.yaml
      start: 12
      end: 12
    wrong: false
- question: What are Home Assistant's memory limits?
  wrong: Its limit is 2Gi; 512Mi is the request.
  sentences:
  - text: The Home Assistant container is limited to 512Mi.
    cites:
    - path: kubernetes/apps/base/home-system/home-assistant/app/helmrelease.yaml
      start: 55
      end: 60
    wrong: true
  - text: The code-server sidecar is limited to 512Mi.
    cites:
    - path: kubernetes/apps/base/home-system/home-assistant/app/helmrelease.yaml
      start: 66
      end: 70
    wrong: false
- question: Which Cilium version is in use?
  wrong: It is 1.19.4.
  sentences:
  - text: The Cilium chart is pinned to 1.19.5.
    cites:
    - path: kubernetes/apps/base/kube-system/cilium/app/ocirepository.yaml
      start: 10
      end: 15
    wrong: true
- question: How big is Home Assistant's volume?
  wrong: It is 5Gi; 10Gi is the backup cache.
  sentences:
  - text: The `home-assistant-ceph` claim is 10Gi.
    cites:
    - path: kubernetes/apps/base/home-system/home-assistant/app/pvc-ceph.yaml
      start: 4
      end: 13
    wrong: true
  - text: It is mounted at /config.
    cites:
    - path: kubernetes/apps/base/home-system/home-assistant/app/helmrelease.yaml
      start: 87
      end: 91
    wrong: false
- question: What IP does Mosquitto use?
  wrong: It is 192.168.50.195; .194 is CLUSTER_LB_QB.
  sentences:
  - text: Mosquitto takes its address from `CLUSTER_LB_MOSQUITTO`.
    cites:
    - path: kubernetes/apps/base/home-system/mosquitto/app/helmrelease.yaml
      start: 46
      end: 46
    wrong: false
  - text: That variable is 192.168.50.194.
    cites:
    - path: kubernetes/clusters/cluster-00/secrets/cluster-config.yaml
      start: 24
      end: 27
    wrong: true
- question: Is Tetragon running?
  wrong: false
  sentences:
  - text: No, it is commented out of the cluster overlay because it needs debugfs/tracefs on Talos.
    cites:
    - path: kubernetes/apps/overlays/cluster-00/kustomization.yaml
      start: 82
      end: 82
    wrong: false
- question: How do people log in to Grafana?
  wrong: false
  sentences:
  - text: The login form is disabled and users are sent automatically to "GitHub SSO".
    cites:
    - path: kubernetes/apps/base/observability/grafana/instance/grafana.yaml
      start: 16
      end: 22
    wrong: false
  - text: The OAuth endpoints are on Dex.
    cites:
    - path: kubernetes/apps/base/observability/grafana/instance/grafana.yaml
      start: 31
      end: 33
    wrong: false
- question: Which controllers does the Flux PodMonitor scrape?
  wrong: Four are listed.
  sentences:
  - text: It scrapes five Flux controllers.
    cites:
    - path: kubernetes/apps/base/flux-system/flux-instance/extras/podmonitor.yaml
      start: 14
      end: 22
    wrong: true
  - text: It uses the `http-prom` port.
    cites:
    - path: kubernetes/apps/base/flux-system/flux-instance/extras/podmonitor.yaml
      start: 11
      end: 13
    wrong: false
- question: How many previews can exist at once?
  wrong: false
  sentences:
  - text: At most three pull requests labelled `deploy/preview` get a preview.
    cites:
    - path: kubernetes/apps/base/preview-system/app/resourcesetinputprovider.yaml
      start: 13
      end: 16
    wrong: false
  - text: Each namespace is capped at ten pods and half a CPU of requests.
    cites:
    - path: kubernetes/apps/base/preview-system/app/resourceset.yaml
      start: 24
      end: 34
    wrong: false
- question: How is the echo server configured?
  wrong: 'Invented: no such rate limit is configured.'
  sentences:
  - text: It runs one replica of `ghcr.io/mendhak/http-https-echo` at tag 41.
    cites:
    - path: kubernetes/apps/base/network-system/echo-server/app/helmrelease.yaml
      start: 17
      end: 23
    wrong: false
  - text: It listens on port 80.
    cites:
    - path: kubernetes/apps/base/network-system/echo-server/app/helmrelease.yaml
      start: 25
      end: 25
    wrong: false
  - text: Requests to it are rate-limited by Cloudflare per client address.
    cites: []
    wrong: true
- question: When does the FluxInstanceNotReady alert fire?
  wrong: It is 30 minutes.
  sentences:
  - text: It fires after Flux has been not ready for 30 seconds.
    cites:
    - path: kubernetes/apps/base/flux-system/flux-instance/extras/prometheusrule.yaml
      start: 21
      end: 24
    wrong: true
  - text: Its severity is critical.
    cites:
    - path: kubernetes/apps/base/flux-system/flux-instance/extras/prometheusrule.yaml
      start: 28
      end: 29
    wrong: false
- question: Can Grafana send email?
  wrong: smtp.enabled is "true".
  sentences:
  - text: No, SMTP is turned off in Grafana.
    cites:
    - path: kubernetes/apps/base/observability/grafana/instance/grafana.yaml
      start: 48
      end: 53
    wrong: true
  - text: The from address is set to noreply@owncloud.ai.
    cites:
    - path: kubernetes/apps/base/observability/grafana/instance/grafana.yaml
      start: 51
      end: 51
    wrong: false
- question: Which Home Assistant version is deployed?
  wrong: false
  sentences:
  - text: Home Assistant is on 2026.5.3, pinned by digest.
    cites:
    - path: kubernetes/apps/base/home-system/home-assistant/app/helmrelease.yaml
      start: 19
      end: 21
    wrong: false
  - text: A code-server sidecar runs version 4.121.0.
    cites:
    - path: kubernetes/apps/base/home-system/home-assistant/app/helmrelease.yaml
      start: 61
      end: 64
    wrong: false
- question: What does Sonarr wait for?
  wrong: false
  sentences:
  - text: 'Its Kustomization depends on four others: democratic-csi, onepassword, rook-ceph-cluster and volsync.'
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/ks.yaml
      start: 11
      end: 19
    wrong: false
- question: Where is the media library mounted from?
  wrong: The server is expanse.internal.
  sentences:
  - text: Sonarr mounts it over NFS at `/media`.
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
      start: 81
      end: 86
    wrong: false
  - text: The export is `/mnt/tank/media` on truenas.internal.
    cites:
    - path: kubernetes/clusters/cluster-00/secrets/cluster-config.yaml
      start: 9
      end: 10
    wrong: true
- question: What update branch does Sonarr follow?
  wrong: SONARR__UPDATE__BRANCH is develop.
  sentences:
  - text: Sonarr follows the "main" branch.
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
      start: 21
      end: 30
    wrong: true
  - text: Its log level is info.
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
      start: 27
      end: 27
    wrong: false
  - text: You can change either in the HelmRelease.
    cites: []
    wrong: false
- question: How is Sonarr backed up?
  wrong: false
  sentences:
  - text: VolSync snapshots the `sonarr-ceph` volume every hour at minute 46.
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/app/replicationsource.yaml
      start: 6
      end: 18
    wrong: false
  - text: Three daily backups are retained.
    cites:
    - path: kubernetes/apps/base/home-system/sonarr/app/replicationsource.yaml
      start: 26
      end: 27
    wrong: false
  - text: A test restore would be a good way to confirm it works.
    cites: []
    wrong: false
