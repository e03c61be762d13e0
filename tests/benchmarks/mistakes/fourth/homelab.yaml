source: github.com/vehagn/homelab
commit: 55b728bd53c63993459c38bcb7ca6dd32e82ecb5
plants:
- app: sonarr
  rule: reference/unresolved
  mistake: The route's hostname was moved to sonarr.s9n.no, but the internal Gateway listens only for s9n.no itself and stonegarden.dev names, so the route attaches nowhere.
  edits:
  - path: k8s/apps/media/arr/sonarr/http-route.yaml
    line: 11
    remove: 1
    add: '    - "sonarr.s9n.no"

      '
- app: haos
  rule: reference/unresolved
  mistake: The Service's port was renamed to web while the hand-written EndpointSlice still calls it http, so the Service has no endpoints for that port.
  edits:
  - path: k8s/apps/external/haos/svc.yaml
    line: 8
    remove: 1
    add: '    - name: web

      '
- app: audiobookshelf
  rule: harm/wrong-unit
  mistake: The memory limit was raised to 768m instead of 768Mi, less than one byte and below the request, so the Deployment is rejected.
  edits:
  - path: k8s/apps/media/audiobookshelf/deployment.yaml
    line: 65
    remove: 1
    add: '              memory: 768m

      '
- app: jellyfin
  rule: reference/unresolved
  mistake: The jellyfin destination was dropped from the media AppProject in a tidy-up, so Argo CD refuses to sync Jellyfin's resources into that namespace.
  edits:
  - path: k8s/apps/media/project.yaml
    line: 18
    remove: 2
    add: ''
- app: cloudflared
  rule: harm/moved-port
  mistake: The metrics listener was moved to port 2001 in config.yaml while the liveness probe still calls 2000, so the pods are restarted for ever.
  edits:
  - path: k8s/infra/network/cloudflared/config.yaml
    line: 3
    remove: 1
    add: 'metrics: 0.0.0.0:2001

      '
- app: dns
  rule: conflict/address
  mistake: Unbound's Service was given the LoadBalancer address that AdGuard's DNS Service already holds on the same port 53, so one of them gets no address.
  edits:
  - path: k8s/infra/network/dns/unbound/svc.yaml
    line: 7
    remove: 1
    add: '    io.cilium/lb-ipam-ips: 172.20.10.153

      '
- app: remark42
  rule: reference/unresolved
  mistake: secret-google.yaml was taken out of the kustomization but the Deployment still requires Secret remark42-google, so the pod cannot start once it is pruned.
  edits:
  - path: k8s/apps/homepage/blog/remark42/kustomization.yaml
    line: 16
    remove: 1
    add: ''
- app: torrent
  rule: harm/root-refused
  mistake: runAsUser was set to 0 to fix file permissions while runAsNonRoot stays true, so the kubelet refuses to start the containers.
  edits:
  - path: k8s/apps/utils/torrent/deployment.yaml
    line: 25
    remove: 1
    add: '        runAsUser: 0

      '
harmless:
- app: audiobookshelf
  change: The Service port moved to 8080 together with the route's backend port; the named targetPort is unchanged.
  edits:
  - path: k8s/apps/media/audiobookshelf/svc.yaml
    line: 12
    remove: 1
    add: '      port: 8080

      '
  - path: k8s/apps/media/audiobookshelf/http-route.yaml
    line: 21
    remove: 1
    add: '          port: 8080

      '
- app: jellyfin
  change: The generated ConfigMap was renamed in the generator and in envFrom.
  edits:
  - path: k8s/apps/media/jellyfin/kustomization.yaml
    line: 5
    remove: 1
    add: '  - name: jellyfin-settings

      '
  - path: k8s/apps/media/jellyfin/deployment.yaml
    line: 47
    remove: 1
    add: '                name: jellyfin-settings

      '
- app: cloudflared
  change: The metrics port moved to 2001 in the config and in the probe.
  edits:
  - path: k8s/infra/network/cloudflared/config.yaml
    line: 3
    remove: 1
    add: 'metrics: 0.0.0.0:2001

      '
  - path: k8s/infra/network/cloudflared/daemon-set.yaml
    line: 29
    remove: 1
    add: '              port: 2001

      '
- app: haos
  change: The port was renamed to web in both the Service and the EndpointSlice.
  edits:
  - path: k8s/apps/external/haos/svc.yaml
    line: 8
    remove: 1
    add: '    - name: web

      '
  - path: k8s/apps/external/haos/endpoint-slice.yaml
    line: 11
    remove: 1
    add: '  - name: web

      '
