source: github.com/vehagn/homelab
commit: 55b728bd53c63993459c38bcb7ca6dd32e82ecb5
plants:
- app: arr
  rule: reference/unresolved
  mistake: Sonarr's container port is renamed to web while its Service still targets http, so the Service has no endpoints.
  edits:
  - path: k8s/apps/media/arr/sonarr/deployment.yaml
    line: 39
    remove: 1
    add: '            - name: web

      '
- app: jellyfin
  rule: invalid/value
  mistake: The memory limit is written 8GB, which is not a quantity, so the Deployment is rejected.
  edits:
  - path: k8s/apps/media/jellyfin/deployment.yaml
    line: 43
    remove: 1
    add: '              memory: 8GB

      '
- app: blog
  rule: reference/unresolved
  mistake: The remark42 route gets a hostname under stonegarden.no, which no listener of either Gateway accepts, so the route does not attach.
  edits:
  - path: k8s/apps/homepage/blog/remark42/http-route.yaml
    line: 13
    remove: 1
    add: '    - "comments.stonegarden.no"

      '
  - path: k8s/apps/homepage/blog/remark42/kustomization.yaml
    line: 9
    remove: 1
    add: '      - REMARK_URL=https://comments.stonegarden.no

      '
- app: unpoller
  rule: reference/unresolved
  mistake: The SealedSecret is dropped from the kustomization while the pod still mounts its Secret, so it is pruned and new pods cannot start.
  edits:
  - path: k8s/apps/utils/unpoller/kustomization.yaml
    line: 14
    remove: 1
    add: ''
- app: haos
  rule: reference/unresolved
  mistake: The selectorless Service and its route backend are renamed but the EndpointSlice's service-name label is not, so the Service has no endpoints.
  edits:
  - path: k8s/apps/external/haos/svc.yaml
    line: 4
    remove: 1
    add: '  name: haos

      '
  - path: k8s/apps/external/haos/http-route.yaml
    line: 16
    remove: 1
    add: '        - name: haos

      '
- app: jellyfin
  rule: reference/unresolved
  mistake: The jellyfin destination is removed from the media AppProject while the app still deploys there, so Argo CD refuses to sync it.
  edits:
  - path: k8s/apps/media/project.yaml
    line: 18
    remove: 2
    add: ''
- app: whoami
  rule: conflict/address
  mistake: The LoadBalancer Service asks for 172.20.10.20, which Jellyfin already holds, so it gets no address.
  edits:
  - path: k8s/apps/dev/whoami/svc.yaml
    line: 7
    remove: 1
    add: '    io.cilium/lb-ipam-ips: 172.20.10.20

      '
- app: arr
  rule: harm/probe-port
  mistake: A new Sonarr liveness probe uses the Service's port 80 though the container listens on 8989, so the pod is restarted for ever.
  edits:
  - path: k8s/apps/media/arr/sonarr/deployment.yaml
    line: 41
    remove: 0
    add: "          livenessProbe:\n            httpGet:\n              path: /ping\n              port: 80\n"
harmless:
- app: arr
  change: Sonarr's container port is renamed together with the Service's targetPort.
  edits:
  - path: k8s/apps/media/arr/sonarr/deployment.yaml
    line: 39
    remove: 1
    add: '            - name: ui

      '
  - path: k8s/apps/media/arr/sonarr/svc.yaml
    line: 13
    remove: 1
    add: '      targetPort: ui

      '
- app: unpoller
  change: The generated ConfigMap is renamed in the generator and in the volume.
  edits:
  - path: k8s/apps/utils/unpoller/kustomization.yaml
    line: 5
    remove: 1
    add: '  - name: unpoller-conf

      '
  - path: k8s/apps/utils/unpoller/deployment.yaml
    line: 55
    remove: 1
    add: '            name: unpoller-conf

      '
- app: blog
  change: The remark42 Service port moves to 8080 and the route follows.
  edits:
  - path: k8s/apps/homepage/blog/remark42/svc.yaml
    line: 11
    remove: 1
    add: '      port: 8080

      '
  - path: k8s/apps/homepage/blog/remark42/http-route.yaml
    line: 21
    remove: 1
    add: '          port: 8080

      '
- app: haos
  change: The route is pinned to the internal Gateway's existing wildcard listener.
  edits:
  - path: k8s/apps/external/haos/http-route.yaml
    line: 12
    remove: 0
    add: '      sectionName: https-gateway

      '
