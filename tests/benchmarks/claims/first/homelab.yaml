source: github.com/vehagn/homelab
commit: 55b728bd53c63993459c38bcb7ca6dd32e82ecb5
answers:
- question: Which port does the torrent client use?
  wrong: false
  sentences:
  - text: It listens on port 10011 over both TCP and UDP.
    cites:
    - path: k8s/apps/utils/torrent/svc-torrent.yaml
      start: 16
      end: 24
    wrong: false
  - text: The LoadBalancer address is 172.20.10.250.
    cites:
    - path: k8s/apps/utils/torrent/svc-torrent.yaml
      start: 6
      end: 12
    wrong: false
  - text: Make sure your router forwards that port if you want incoming peers.
    cites: []
    wrong: false
- question: Where does Home Assistant traffic go?
  wrong: false
  sentences:
  - text: Requests for haos.stonegarden.dev go to the `home-assistant` Service on port 8123.
    cites:
    - path: k8s/apps/external/haos/http-route.yaml
      start: 12
      end: 17
    wrong: false
  - text: That Service is backed by a manual endpoint at 192.168.1.186.
    cites:
    - path: k8s/apps/external/haos/endpoint-slice.yaml
      start: 1
      end: 16
    wrong: false
- question: What does Jellyfin run and with what limits?
  wrong: false
  sentences:
  - text: Jellyfin runs `ghcr.io/jellyfin/jellyfin:10.11.11`.
    cites:
    - path: k8s/apps/media/jellyfin/deployment.yaml
      start: 30
      end: 31
    wrong: false
  - text: It is limited to six cores and 6 GiB of memory.
    cites:
    - path: k8s/apps/media/jellyfin/deployment.yaml
      start: 41
      end: 43
    wrong: false
- question: What URL is Audiobookshelf on?
  wrong: The host is abs.stonegarden.dev.
  sentences:
  - text: It is served at audiobookshelf.stonegarden.dev.
    cites:
    - path: k8s/apps/media/audiobookshelf/http-route.yaml
      start: 12
      end: 13
    wrong: true
  - text: The route attaches to both the external and internal gateways.
    cites:
    - path: k8s/apps/media/audiobookshelf/http-route.yaml
      start: 7
      end: 11
    wrong: false
- question: How many nodes does the cluster have?
  wrong: false
  sentences:
  - text: 'Four Talos nodes are defined: three control-plane nodes and one worker.'
    cites:
    - path: tofu/kubernetes/talos_nodes.auto.tfvars
      start: 1
      end: 44
    wrong: false
  - text: The largest, ctrl-00, has 8 CPUs and 28 GiB of RAM.
    cites:
    - path: tofu/kubernetes/talos_nodes.auto.tfvars
      start: 2
      end: 11
    wrong: false
- question: What are remark42's memory settings?
  wrong: It requests 64Mi; 128Mi is the limit.
  sentences:
  - text: Remark42 requests 128Mi of memory.
    cites:
    - path: k8s/apps/homepage/blog/remark42/deployment.yaml
      start: 54
      end: 60
    wrong: true
  - text: Its CPU limit is one core.
    cites:
    - path: k8s/apps/homepage/blog/remark42/deployment.yaml
      start: 58
      end: 59
    wrong: false
- question: How is cloudflared deployed?
  wrong: false
  sentences:
  - text: It runs as a DaemonSet with image tag 2026.7.3.
    cites:
    - path: k8s/infra/network/cloudflared/daemon-set.yaml
      start: 1
      end: 19
    wrong: false
  - text: The tunnel is named gauss-k8s, and auto-update is turned off.
    cites:
    - path: k8s/infra/network/cloudflared/config.yaml
      start: 1
      end: 4
    wrong: false
  - text: Anything that matches no hostname gets a 404.
    cites:
    - path: k8s/infra/network/cloudflared/config.yaml
      start: 9
      end: 28
    wrong: false
- question: How large are the NetBird volumes?
  wrong: They are 512M.
  sentences:
  - text: The signal and management volumes are 512G each.
    cites:
    - path: tofu/kubernetes/kubernetes_volumes.auto.tfvars
      start: 38
      end: 45
    wrong: true
  - text: Both live on the node abel.
    cites:
    - path: tofu/kubernetes/kubernetes_volumes.auto.tfvars
      start: 38
      end: 45
    wrong: false
- question: How is the Authelia database set up?
  wrong: It has three.
  sentences:
  - text: Authelia's Postgres cluster has two instances.
    cites:
    - path: k8s/infra/auth/authelia/cnpg-db.yaml
      start: 1
      end: 7
    wrong: true
  - text: Each has 5G of storage.
    cites:
    - path: k8s/infra/auth/authelia/cnpg-db.yaml
      start: 31
      end: 32
    wrong: false
  - text: Consider checking free space before a large import.
    cites: []
    wrong: false
- question: Can Jellyfin write to its root filesystem?
  wrong: readOnlyRootFilesystem is true.
  sentences:
  - text: Yes, Jellyfin's root filesystem is writable.
    cites:
    - path: k8s/apps/media/jellyfin/deployment.yaml
      start: 32
      end: 36
    wrong: true
  - text: All capabilities are dropped.
    cites:
    - path: k8s/apps/media/jellyfin/deployment.yaml
      start: 35
      end: 36
    wrong: false
- question: Does Plex get more memory than Jellyfin?
  wrong: false
  sentences:
  - text: Yes, Plex's limit is 8Gi, 2Gi more than Jellyfin's 6Gi.
    cites:
    - path: k8s/apps/media/plex/deployment.yaml
      start: 41
      end: 43
    - path: k8s/apps/media/jellyfin/deployment.yaml
      start: 41
      end: 43
    wrong: false
- question: What does audiobookshelf request?
  wrong: false
  sentences:
  - text: It requests 50 millicores and 384 MiB.
    cites:
    - path: k8s/apps/media/audiobookshelf/deployment.yaml
      start: 59
      end: 62
    wrong: false
  - text: Memory is capped at half a GiB.
    cites:
    - path: k8s/apps/media/audiobookshelf/deployment.yaml
      start: 63
      end: 65
    wrong: false
  - text: I haven't checked actual usage.
    cites: []
    wrong: false
- question: How big is Jellyfin's config volume?
  wrong: 'Invented: no snapshot schedule exists.'
  sentences:
  - text: The `jellyfin-config` claim asks for 12G on the proxmox-csi class.
    cites:
    - path: k8s/apps/media/jellyfin/pvc.yaml
      start: 4
      end: 13
    wrong: false
  - text: It is snapshotted to TrueNAS every six hours.
    cites: []
    wrong: true
- question: What is the external gateway's address?
  wrong: It is 172.20.10.110; .100 is the internal one.
  sentences:
  - text: The external gateway is at 172.20.10.100.
    cites:
    - path: k8s/infra/network/gateway/gw-external.yaml
      start: 14
      end: 16
    wrong: true
  - text: It has three HTTPS listeners on port 443.
    cites:
    - path: k8s/infra/network/gateway/gw-external.yaml
      start: 17
      end: 50
    wrong: false
- question: How often is VueTorrent updated?
  wrong: false
  sentences:
  - text: A git-sync sidecar pulls the "latest-release" ref twice a day.
    cites:
    - path: k8s/apps/utils/torrent/deployment.yaml
      start: 32
      end: 46
    wrong: false
- question: Which AdGuard version is deployed?
  wrong: The version is v0.107.78.
  sentences:
  - text: AdGuard Home is on v0.107.87.
    cites:
    - path: k8s/infra/network/dns/adguard/deployment.yaml
      start: 51
      end: 52
    wrong: true
  - text: It runs as a single replica.
    cites:
    - path: k8s/infra/network/dns/adguard/deployment.yaml
      start: 6
      end: 7
    wrong: false
- question: Where is Sonarr scheduled?
  wrong: It is pinned to cantor.
  sentences:
  - text: Sonarr is pinned to the `euclid` zone.
    cites:
    - path: k8s/apps/media/arr/sonarr/deployment.yaml
      start: 20
      end: 21
    wrong: true
  - text: It runs as user 2501.
    cites:
    - path: k8s/apps/media/arr/sonarr/deployment.yaml
      start: 22
      end: 25
    wrong: false
- question: Is Sonarr exposed externally?
  wrong: false
  sentences:
  - text: No, its HTTPRoute attaches only to the `internal` gateway.
    cites:
    - path: k8s/apps/media/arr/sonarr/http-route.yaml
      start: 7
      end: 9
    wrong: false
  - text: The hostname is sonarr.stonegarden.dev.
    cites:
    - path: k8s/apps/media/arr/sonarr/http-route.yaml
      start: 10
      end: 11
    wrong: false
- question: Which secrets does remark42 need?
  wrong: false
  sentences:
  - text: 'It loads three Secrets: `remark42-secret`, `remark42-github` and `remark42-google`.'
    cites:
    - path: k8s/apps/homepage/blog/remark42/deployment.yaml
      start: 42
      end: 50
    wrong: false
- question: Which cert-manager chart is used?
  wrong: cert-manager is v1.21.1; v0.24.0 is trust-manager's.
  sentences:
  - text: The cert-manager chart is at v0.24.0.
    cites:
    - path: k8s/infra/controllers/cert-manager/kustomization.yaml
      start: 16
      end: 27
    wrong: true
