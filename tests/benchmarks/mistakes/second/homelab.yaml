source: github.com/vehagn/homelab
commit: 55b728bd53c63993459c38bcb7ca6dd32e82ecb5
plants:
- app: lldap
  rule: reference/unresolved
  mistake: The web Service and its route are renamed but the bootstrap job still calls http://lldap-web, so bootstrap fails.
  edits:
  - path: k8s/infra/auth/lldap/svc-web.yaml
    line: 4
    remove: 1
    add: '  name: lldap-ui

      '
  - path: k8s/infra/auth/lldap/http-route.yaml
    line: 13
    remove: 1
    add: '        - name: lldap-ui

      '
- app: hugo
  rule: harm/moved-port
  mistake: The server is moved to port 8000 while the container port that the Service targets stays 8080, so the blog refuses connections.
  edits:
  - path: k8s/apps/homepage/blog/hugo/kustomization.yaml
    line: 10
    remove: 1
    add: '      - SERVER_PORT=8000

      '
- app: unbound
  rule: reference/unresolved
  mistake: The config file that the volume picks by key is dropped from the ConfigMap, so the pod cannot mount it.
  edits:
  - path: k8s/infra/network/dns/unbound/kustomization.yaml
    line: 9
    remove: 2
    add: ''
- app: jellyfin
  rule: reference/unresolved
  mistake: The media project no longer allows the jellyfin namespace, so Argo CD refuses to sync jellyfin.
  edits:
  - path: k8s/apps/media/project.yaml
    line: 18
    remove: 1
    add: '    - namespace: ''jellyseerr''

      '
- app: gateway
  rule: reference/unresolved
  mistake: The Certificate writes a renamed Secret while both Gateways still use the old one, which is no longer renewed.
  edits:
  - path: k8s/infra/network/gateway/cert-stonegarden.yaml
    line: 14
    remove: 1
    add: '  secretName: stonegarden-tls

      '
- app: whoami
  rule: reference/unresolved
  mistake: The new hostname matches no listener of either Gateway, so the route is not accepted.
  edits:
  - path: k8s/apps/dev/whoami/http-route.yaml
    line: 10
    remove: 1
    add: '  hostnames: [ "whoami.s9n.no" ]

      '
- app: radarr
  rule: conflict/route
  mistake: The route takes the hostname and path that jellyfin has on the same Gateway, so one of the two is unreachable.
  edits:
  - path: k8s/apps/media/arr/radarr/http-route.yaml
    line: 11
    remove: 1
    add: '    - "jellyfin.stonegarden.dev"

      '
- app: jellyfin
  rule: invalid/value
  mistake: A rollingUpdate block is added beside type Recreate, which the API server rejects.
  edits:
  - path: k8s/apps/media/jellyfin/deployment.yaml
    line: 10
    remove: 0
    add: "    rollingUpdate:\n      maxUnavailable: 1\n"
harmless:
- app: lldap
  change: The web Service is renamed, with its route and the bootstrap URL.
  edits:
  - path: k8s/infra/auth/lldap/svc-web.yaml
    line: 4
    remove: 1
    add: '  name: lldap-ui

      '
  - path: k8s/infra/auth/lldap/http-route.yaml
    line: 13
    remove: 1
    add: '        - name: lldap-ui

      '
  - path: k8s/infra/auth/lldap/kustomization.yaml
    line: 25
    remove: 1
    add: '      - LLDAP_URL="http://lldap-ui:80"

      '
- app: hugo
  change: The server port and the named container port both move to 8000.
  edits:
  - path: k8s/apps/homepage/blog/hugo/kustomization.yaml
    line: 10
    remove: 1
    add: '      - SERVER_PORT=8000

      '
  - path: k8s/apps/homepage/blog/hugo/deployment.yaml
    line: 41
    remove: 1
    add: '              containerPort: 8000

      '
- app: jellyfin
  change: An optional Secret of overrides is added to envFrom.
  edits:
  - path: k8s/apps/media/jellyfin/deployment.yaml
    line: 48
    remove: 0
    add: "            - secretRef:\n                name: jellyfin-overrides\n                optional: true\n"
- app: radarr
  change: The route is pinned to the wildcard listener that already serves it.
  edits:
  - path: k8s/apps/media/arr/radarr/http-route.yaml
    line: 10
    remove: 0
    add: '      sectionName: https-gateway

      '
