source: github.com/vehagn/homelab
commit: 55b728bd53c63993459c38bcb7ca6dd32e82ecb5
plants:
- app: audiobookshelf
  rule: reference/unresolved
  mistake: The Service port moves to 8080 while the HTTPRoute still sends to port 80, so the site returns errors.
  edits:
  - path: k8s/apps/media/audiobookshelf/svc.yaml
    line: 12
    remove: 1
    add: '      port: 8080

      '
- app: cloudflared
  rule: harm/moved-port
  mistake: The metrics listener moves to 2001 while the liveness probe stays on 2000, so the tunnel pods are killed repeatedly.
  edits:
  - path: k8s/infra/network/cloudflared/config.yaml
    line: 3
    remove: 1
    add: 'metrics: 0.0.0.0:2001

      '
- app: lldap
  rule: reference/unresolved
  mistake: The bootstrap Job reads key LLDAP_LDAP_USER_PASSWORD, which the SealedSecret does not hold, so its container never starts.
  edits:
  - path: k8s/infra/auth/lldap/bootstrap.yaml
    line: 38
    remove: 1
    add: '                secretKeyRef: { name: lldap-credentials, key: LLDAP_LDAP_USER_PASSWORD }

      '
- app: jellyfin
  rule: invalid/value
  mistake: The memory request is raised to 8Gi, above the 6Gi limit, so the Deployment is rejected.
  edits:
  - path: k8s/apps/media/jellyfin/deployment.yaml
    line: 40
    remove: 1
    add: '              memory: 8Gi

      '
- app: haos
  rule: reference/unresolved
  mistake: The Service port is renamed to web but the hand-written EndpointSlice port is still http, so the Service has no endpoints for it.
  edits:
  - path: k8s/apps/external/haos/svc.yaml
    line: 8
    remove: 1
    add: '    - name: web

      '
- app: cilium
  rule: reference/unresolved
  mistake: The BGP peer config is renamed while the cluster config still refers to ucg-max, so the peering loses its config and advertisements.
  edits:
  - path: k8s/infra/network/cilium/bgp-peer-ucg-max-config.yaml
    line: 4
    remove: 1
    add: '  name: ucg-max-peer

      '
- app: argocd
  rule: reference/unresolved
  mistake: The HTTPRoute parent loses its namespace, so it looks for a Gateway in argocd and is never attached.
  edits:
  - path: k8s/infra/controllers/argocd/http-route.yaml
    line: 8
    remove: 1
    add: '    - { name: internal }

      '
- app: unrar
  rule: invalid/value
  mistake: The data volume is renamed but its mount is not, so the Deployment is rejected.
  edits:
  - path: k8s/apps/utils/unrar/deployment.yaml
    line: 40
    remove: 1
    add: '        - name: nas-data

      '
harmless:
- app: lldap
  change: The web Service is renamed together with its route and the bootstrap URL.
  edits:
  - path: k8s/infra/auth/lldap/svc-web.yaml
    line: 4
    remove: 1
    add: '  name: lldap-http

      '
  - path: k8s/infra/auth/lldap/http-route.yaml
    line: 13
    remove: 1
    add: '        - name: lldap-http

      '
  - path: k8s/infra/auth/lldap/kustomization.yaml
    line: 25
    remove: 1
    add: '      - LLDAP_URL="http://lldap-http:80"

      '
- app: audiobookshelf
  change: The Service port is given a new name that nothing refers to; the route uses the number.
  edits:
  - path: k8s/apps/media/audiobookshelf/svc.yaml
    line: 11
    remove: 1
    add: '    - name: http-web

      '
- app: cloudflared
  change: The metrics port and the liveness probe move together.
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
- app: gateway
  change: The Certificate gains a valid private key rotation policy.
  edits:
  - path: k8s/infra/network/gateway/cert-stonegarden.yaml
    line: 15
    remove: 0
    add: "  privateKey:\n    rotationPolicy: Always\n"
