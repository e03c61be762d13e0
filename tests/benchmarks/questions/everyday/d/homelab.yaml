source: github.com/vehagn/homelab
commit: 55b728bd53c63993459c38bcb7ca6dd32e82ecb5
questions:
- question: What's the first thing to change when upgrading Talos?
  kind: other
  answer: Set update_version in talos_image.auto.tfvars, then update the nodes one by one.
  values:
  - update_version
  lines:
  - path: tofu/kubernetes/README.md
    line: 65
- question: how much RAM does ctrl-02 have
  kind: state
  answer: 6144 MB.
  values:
  - '6144'
  lines:
  - path: tofu/kubernetes/talos_nodes.auto.tfvars
    line: 30
- question: the TLS passthrough listeners on the internal gateway are commented out, who did that?
  kind: history
  answer: Vegard Hagen, on 2026-08-18 in 55b728b, in hopes of fixing gateway issues.
  values:
  - Vegard Hagen
  lines: []
- question: grafana jumped to 13, was that a person or a bot?
  kind: history
  answer: 'A bot: renovate[bot], on 2026-07-25 in a4c427e.'
  values:
  - renovate
  lines: []
- question: how do I get the kubeconfig out of tofu again
  kind: other
  answer: tofu output -raw kube_config.
  values:
  - kube_config
  lines:
  - path: tofu/kubernetes/README.md
    line: 49
- question: where does the home assistant service actually forward to?
  kind: state
  answer: 192.168.1.186, port 8123.
  values:
  - 192.168.1.186
  lines:
  - path: k8s/apps/external/haos/endpoint-slice.yaml
    line: 16
  - path: k8s/apps/external/haos/endpoint-slice.yaml
    line: 13
- question: internal vs external gateway, what are the two IPs
  kind: difference
  answer: Internal is 172.20.10.100, external 172.20.10.110.
  values:
  - 172.20.10.100
  - 172.20.10.110
  lines:
  - path: k8s/infra/network/gateway/gw-internal.yaml
    line: 16
  - path: k8s/infra/network/gateway/gw-external.yaml
    line: 16
- question: which commit bumped audiobookshelf to 2.36.0
  kind: history
  answer: 98f0186, by renovate[bot] on 2026-07-31.
  values:
  - 98f0186
  lines: []
- question: Need to point the router's DNS at adguard, which IP is it on?
  kind: state
  answer: 172.20.10.153.
  values:
  - 172.20.10.153
  lines:
  - path: k8s/infra/network/dns/adguard/svc-dns.yaml
    line: 7
- question: do plex and jellyfin run on the same box?
  kind: difference
  answer: 'No: Plex is pinned to abel and Jellyfin to euclid.'
  values:
  - abel
  - euclid
  lines:
  - path: k8s/apps/media/plex/deployment.yaml
    line: 19
  - path: k8s/apps/media/jellyfin/deployment.yaml
    line: 19
- question: radarr keeps getting killed, whats its memory limit
  kind: state
  answer: 256Mi.
  values:
  - 256Mi
  lines:
  - path: k8s/apps/media/arr/radarr/deployment.yaml
    line: 58
- question: is the lldap-postgres-app secret read by anything?
  kind: uses
  answer: Yes, the lldap Deployment takes LLDAP_DATABASE_URL from it.
  values:
  - LLDAP_DATABASE_URL
  lines:
  - path: k8s/infra/auth/lldap/deployment.yaml
    line: 39
  - path: k8s/infra/auth/lldap/deployment.yaml
    line: 41
- question: what's using the intel gpu
  kind: uses
  answer: Jellyfin and Plex.
  values:
  - jellyfin
  - plex
  lines:
  - path: k8s/apps/media/jellyfin/deployment.yaml
    line: 44
  - path: k8s/apps/media/plex/deployment.yaml
    line: 44
- question: what kubernetes version is the cluster set to
  kind: state
  answer: v1.36.3.
  values:
  - 1.36.3
  lines:
  - path: tofu/kubernetes/talos_cluster.auto.tfvars
    line: 12
- question: how am i meant to pass the proxmox api token to tofu?
  kind: other
  answer: Export it as TF_VAR_proxmox_api_token.
  values:
  - TF_VAR_proxmox_api_token
  lines:
  - path: tofu/kubernetes/README.md
    line: 23
- question: Which SMTP server does lldap send password resets through?
  kind: state
  answer: smtp.mailersend.net.
  values:
  - smtp.mailersend.net
  lines:
  - path: k8s/infra/auth/lldap/kustomization.yaml
    line: 17
- question: which argocd helm chart verison
  kind: state
  answer: 9.2.2.
  values:
  - 9.2.2
  lines:
  - path: k8s/infra/controllers/argocd/kustomization.yaml
    line: 25
- question: Rebooting the NAS (192.168.1.117) tonight. Which apps mount from it?
  kind: uses
  answer: lidarr, radarr, sonarr, audiobookshelf, jellyfin, plex, torrent and unrar.
  values:
  - lidarr
  - radarr
  - sonarr
  - audiobookshelf
  - jellyfin
  - plex
  - torrent
  - unrar
  lines:
  - path: k8s/apps/media/arr/lidarr/deployment.yaml
    line: 67
  - path: k8s/apps/media/arr/radarr/deployment.yaml
    line: 67
  - path: k8s/apps/media/arr/sonarr/deployment.yaml
    line: 67
  - path: k8s/apps/media/audiobookshelf/deployment.yaml
    line: 72
  - path: k8s/apps/media/jellyfin/deployment.yaml
    line: 68
  - path: k8s/apps/media/plex/deployment.yaml
    line: 66
  - path: k8s/apps/utils/torrent/deployment.yaml
    line: 105
  - path: k8s/apps/utils/unrar/deployment.yaml
    line: 42
- question: jellyfin version?
  kind: state
  answer: 10.11.11.
  values:
  - 10.11.11
  lines:
  - path: k8s/apps/media/jellyfin/deployment.yaml
    line: 31
- question: Is the lldap bootstrap job on the same image tag as lldap itself?
  kind: difference
  answer: 'No: the job uses 2025-07-10-alpine-rootless, the Deployment v0.6.3-alpine-rootless.'
  values:
  - '2025-07-10'
  - v0.6.3
  lines:
  - path: k8s/infra/auth/lldap/bootstrap.yaml
    line: 23
  - path: k8s/infra/auth/lldap/deployment.yaml
    line: 27
