source: github.com/vehagn/homelab
commit: 55b728bd53c63993459c38bcb7ca6dd32e82ecb5
answers:
- question: How is BGP set up?
  wrong: false
  sentences:
  - text: Cilium speaks as AS 65200 and peers with 172.20.10.1 in AS 65100.
    cites:
    - path: k8s/infra/network/cilium/bgp-cluster-config.yaml
      start: 9
      end: 15
    wrong: false
  - text: Only control plane nodes take part.
    cites:
    - path: k8s/infra/network/cilium/bgp-cluster-config.yaml
      start: 6
      end: 8
    wrong: false
- question: What resources does Plex get?
  wrong: false
  sentences:
  - text: Plex requests half a core and 2Gi, and can use up to six cores and 8Gi.
    cites:
    - path: k8s/apps/media/plex/deployment.yaml
      start: 37
      end: 43
    wrong: false
- question: Which pool do load balancers draw from?
  wrong: It says "default-lb-ip-pool" where the cited lines give "default-bgp-ip-pool".
  sentences:
  - text: The pool `default-lb-ip-pool` hands out addresses from 172.20.10.0/24.
    cites:
    - path: k8s/infra/network/cilium/bgp-ip-pool.yaml
      start: 1
      end: 7
    wrong: true
- question: Is LLDAP highly available?
  wrong: false
  sentences:
  - text: The Deployment runs two replicas.
    cites:
    - path: k8s/infra/auth/lldap/deployment.yaml
      start: 1
      end: 10
    wrong: false
  - text: Its Postgres cluster, however, is a single instance pinned to `euclid`.
    cites:
    - path: k8s/infra/auth/lldap/cnpg-db.yaml
      start: 6
      end: 10
    wrong: false
- question: How does kubectl authenticate?
  wrong: false
  sentences:
  - text: The API server trusts Authelia at authelia.stonegarden.dev as its OIDC issuer, with client ID `kubectl`, and prefixes users and groups with `authelia:`.
    cites:
    - path: tofu/kubernetes/talos_cluster.auto.tfvars
      start: 25
      end: 33
    wrong: false
- question: What happens to unknown hostnames at the tunnel?
  wrong: false
  sentences:
  - text: Anything that matches no rule gets a 404 from cloudflared's final catch-all.
    cites:
    - path: k8s/infra/network/cloudflared/config.yaml
      start: 9
      end: 28
    wrong: false
- question: Which Cilium chart is installed?
  wrong: false
  sentences:
  - text: Cilium's chart is pinned to 1.20.0.
    cites:
    - path: k8s/infra/network/cilium/kustomization.yaml
      start: 13
      end: 16
    wrong: false
- question: Where does Unbound listen?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: Its load balancer address is 172.20.10.150, on port 53 over TCP and UDP.
    cites:
    - path: k8s/infra/network/dns/unbound/svc.yaml
      start: 6
      end: 22
    wrong: false
  - text: A standby copy on a Raspberry Pi takes over when the cluster is down.
    cites: []
    wrong: true
- question: Do media apps sync automatically?
  wrong: false
  sentences:
  - text: Yes, every directory under `k8s/apps/media` becomes an Application with self-heal and pruning enabled.
    cites:
    - path: k8s/apps/media/application-set.yaml
      start: 9
      end: 14
    - path: k8s/apps/media/application-set.yaml
      start: 31
      end: 34
    wrong: false
- question: Which Sonarr version runs?
  wrong: It says "4.0.16" where the cited lines give "4.0.18".
  sentences:
  - text: Sonarr is on 4.0.16, from the home-operations image.
    cites:
    - path: k8s/apps/media/arr/sonarr/deployment.yaml
      start: 31
      end: 32
    wrong: true
- question: How big is Plex's config volume?
  wrong: It says "20G" where the cited lines give "12G".
  sentences:
  - text: The claim asks for 20G on `proxmox-csi`.
    cites:
    - path: k8s/apps/media/plex/pvc.yaml
      start: 6
      end: 13
    wrong: true
  - text: It is bound to `pv-plex-config`.
    cites:
    - path: k8s/apps/media/plex/pvc.yaml
      start: 8
      end: 8
    wrong: false
- question: Which port does unpoller serve metrics on?
  wrong: It says "9103" where the cited lines give "9130".
  sentences:
  - text: It exposes them on port 9103.
    cites:
    - path: k8s/apps/utils/unpoller/deployment.yaml
      start: 38
      end: 40
    wrong: true
  - text: A ServiceMonitor scrapes `/metrics`.
    cites:
    - path: k8s/apps/utils/unpoller/serviceMonitor.yaml
      start: 1
      end: 9
    wrong: false
- question: How many cores does ctrl-01 have?
  wrong: It says "eight" where the cited lines give "four".
  sentences:
  - text: '`ctrl-01` has eight cores and runs on `euclid`.'
    cites:
    - path: tofu/kubernetes/talos_nodes.auto.tfvars
      start: 12
      end: 20
    wrong: true
- question: Where is the comment server?
  wrong: It says "comments.stonegarden.dev" where the cited lines give "remark42.stonegarden.dev".
  sentences:
  - text: Remark42 is served at comments.stonegarden.dev through both gateways.
    cites:
    - path: k8s/apps/homepage/blog/remark42/http-route.yaml
      start: 7
      end: 13
    wrong: true
- question: Is Radarr exposed to the internet?
  wrong: false
  sentences:
  - text: Its route attaches only to the `internal` gateway, at radarr.stonegarden.dev.
    cites:
    - path: k8s/apps/media/arr/radarr/http-route.yaml
      start: 6
      end: 11
    wrong: false
  - text: If you want it public, you'd need to add the other gateway as a parent.
    cites: []
    wrong: false
- question: Is WARP routing on for the tunnel?
  wrong: It says "disabled" where the cited lines give "enabled".
  sentences:
  - text: WARP routing is disabled for the `gauss-k8s` tunnel.
    cites:
    - path: k8s/infra/network/cloudflared/config.yaml
      start: 1
      end: 7
    wrong: true
- question: What is the control plane VIP?
  wrong: It says "192.168.1.90" where the cited lines give "192.168.1.99".
  sentences:
  - text: The VIP is 192.168.1.90, and the gateway is 192.168.1.1.
    cites:
    - path: tofu/kubernetes/talos_cluster.auto.tfvars
      start: 1
      end: 6
    wrong: true
- question: How many nodes are there?
  wrong: false
  sentences:
  - text: 'Four are defined: three control plane nodes, `ctrl-00` to `ctrl-02`, and one worker, `work-00`.'
    cites:
    - path: tofu/kubernetes/talos_nodes.auto.tfvars
      start: 1
      end: 44
    wrong: false
- question: Does Jellyfin's cache survive a restart?
  wrong: false
  sentences:
  - text: It won't outlive the pod, since the cache is a memory-backed `emptyDir`.
    cites:
    - path: k8s/apps/media/jellyfin/deployment.yaml
      start: 70
      end: 72
    wrong: false
- question: Which Authelia version runs?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: The Authelia image tag is 4.39.20.
    cites:
    - path: k8s/infra/auth/authelia/values.yaml
      start: 1
      end: 5
    wrong: false
  - text: Every login also needs a Duo push approval.
    cites: []
    wrong: true
