source: github.com/vehagn/homelab
commit: 55b728bd53c63993459c38bcb7ca6dd32e82ecb5
questions:
- question: What uses the cert-stonegarden secret?
  kind: uses
  answer: The HTTPS listeners of the external and internal Gateways.
  values:
  - external
  - internal
  lines:
  - path: k8s/infra/network/gateway/gw-external.yaml
    line: 25
  - path: k8s/infra/network/gateway/gw-external.yaml
    line: 36
  - path: k8s/infra/network/gateway/gw-internal.yaml
    line: 43
  - path: k8s/infra/network/gateway/gw-internal.yaml
    line: 54
- question: k8s version of the cluster
  kind: value
  answer: The Talos cluster is configured for Kubernetes v1.36.3.
  values:
  - 1.36.3
  lines:
  - path: tofu/kubernetes/talos_cluster.auto.tfvars
    line: 12
- question: What Cilium are we on these days?
  kind: value
  answer: The Cilium chart is 1.20.0.
  values:
  - 1.20.0
  lines:
  - path: k8s/infra/network/cilium/kustomization.yaml
    line: 16
- question: do the internal and external gateways have different IPs? which is which
  kind: difference
  answer: 'Yes: internal is 172.20.10.100 and external is 172.20.10.110.'
  values:
  - 172.20.10.100
  - 172.20.10.110
  lines:
  - path: k8s/infra/network/gateway/gw-internal.yaml
    line: 16
  - path: k8s/infra/network/gateway/gw-external.yaml
    line: 16
- question: is sonarr reachable from the internet
  kind: other
  answer: No, its route attaches only to the internal Gateway.
  values:
  - internal
  lines:
  - path: k8s/apps/media/arr/sonarr/http-route.yaml
    line: 8
- question: where do i set how much memory the talos VMs get
  kind: other
  answer: In ram_dedicated in tofu/kubernetes/talos_nodes.auto.tfvars.
  values:
  - talos_nodes.auto.tfvars
  lines:
  - path: tofu/kubernetes/talos_nodes.auto.tfvars
    line: 9
  - path: tofu/kubernetes/talos_nodes.auto.tfvars
    line: 19
  - path: tofu/kubernetes/talos_nodes.auto.tfvars
    line: 30
  - path: tofu/kubernetes/talos_nodes.auto.tfvars
    line: 41
- question: Does Jellyfin get a GPU for transcoding?
  kind: other
  answer: Yes, it has a gpu.intel.com/i915 limit.
  values:
  - i915
  lines:
  - path: k8s/apps/media/jellyfin/deployment.yaml
    line: 44
- question: what does kubectl login use for auth?
  kind: other
  answer: OIDC against Authelia at authelia.stonegarden.dev.
  values:
  - authelia
  lines:
  - path: tofu/kubernetes/talos_cluster.auto.tfvars
    line: 27
- question: Networking has been odd for a few weeks. Who last changed the cilium version?
  kind: history
  answer: renovate[bot], on 2026-07-31 in ca4c0ef, from 1.20.0-pre.2 to 1.20.0.
  values:
  - ca4c0ef
  lines: []
- question: jellyfin version?
  kind: value
  answer: Jellyfin is on 10.11.11.
  values:
  - 10.11.11
  lines:
  - path: k8s/apps/media/jellyfin/deployment.yaml
    line: 31
- question: why does sonarr always land on the same node
  kind: other
  answer: Its nodeSelector pins it to the zone cantor.
  values:
  - cantor
  lines:
  - path: k8s/apps/media/arr/sonarr/deployment.yaml
    line: 21
- question: when was jellyfin last upgraded
  kind: history
  answer: On 2026-07-25, by renovate[bot] in 9d74f4e, from 10.11.7 to 10.11.11.
  values:
  - 9d74f4e
  lines: []
- question: how much ram is plex allowed
  kind: value
  answer: Its memory limit is 8Gi.
  values:
  - 8Gi
  lines:
  - path: k8s/apps/media/plex/deployment.yaml
    line: 43
- question: which qbittorent image do we run
  kind: value
  answer: ghcr.io/home-operations/qbittorrent:5.2.3.
  values:
  - 5.2.3
  lines:
  - path: k8s/apps/utils/torrent/deployment.yaml
    line: 60
- question: anything still using busybox?
  kind: uses
  answer: Yes, adguard's two init containers.
  values:
  - adguard
  lines:
  - path: k8s/infra/network/dns/adguard/deployment.yaml
    line: 23
  - path: k8s/infra/network/dns/adguard/deployment.yaml
    line: 37
- question: Which IP do I give my router for AdGuard DNS?
  kind: value
  answer: AdGuard's DNS LoadBalancer address is 172.20.10.153.
  values:
  - 172.20.10.153
  lines:
  - path: k8s/infra/network/dns/adguard/svc-dns.yaml
    line: 7
- question: How many postgres instances does authelia have?
  kind: value
  answer: Its CloudNativePG cluster has 3 instances.
  values:
  - '3'
  lines:
  - path: k8s/infra/auth/authelia/cnpg-db.yaml
    line: 7
- question: whats the url for audiobookshelf
  kind: value
  answer: It is served at abs.stonegarden.dev.
  values:
  - abs.stonegarden.dev
  lines:
  - path: k8s/apps/media/audiobookshelf/http-route.yaml
    line: 13
- question: taking the NAS (192.168.1.117) down tonight, what mounts it?
  kind: uses
  answer: audiobookshelf, jellyfin, plex, sonarr, radarr, lidarr, torrent and unrar mount it over NFS.
  values:
  - audiobookshelf
  - jellyfin
  - plex
  - sonarr
  - radarr
  - lidarr
  - torrent
  - unrar
  lines:
  - path: k8s/apps/media/audiobookshelf/deployment.yaml
    line: 72
  - path: k8s/apps/media/audiobookshelf/deployment.yaml
    line: 76
  - path: k8s/apps/media/arr/sonarr/deployment.yaml
    line: 67
  - path: k8s/apps/media/arr/radarr/deployment.yaml
    line: 67
  - path: k8s/apps/media/arr/lidarr/deployment.yaml
    line: 67
  - path: k8s/apps/media/jellyfin/deployment.yaml
    line: 68
  - path: k8s/apps/media/plex/deployment.yaml
    line: 66
  - path: k8s/apps/utils/unrar/deployment.yaml
    line: 42
  - path: k8s/apps/utils/torrent/deployment.yaml
    line: 105
- question: since when does the authelia db have 3 instances?
  kind: history
  answer: Since Vegard Hagen's commit 0f33969 of 2026-02-21.
  values:
  - 0f33969
  lines: []
