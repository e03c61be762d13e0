source: github.com/vehagn/homelab
commit: 55b728bd53c63993459c38bcb7ca6dd32e82ecb5
plants:
- app: radarr
  rule: invalid/value
  mistake: The memory request was raised to 512Mi while the limit stays 256Mi, so the Deployment is rejected.
  edits:
  - path: k8s/apps/media/arr/radarr/deployment.yaml
    line: 55
    remove: 1
    add: '              memory: 512Mi

      '
- app: remark42
  rule: reference/unresolved
  mistake: The route's backend port was set to the container's 8080, but the Service exposes only 80, so the route has no valid backend.
  edits:
  - path: k8s/apps/homepage/blog/remark42/http-route.yaml
    line: 21
    remove: 1
    add: '          port: 8080

      '
- app: jellyfin
  rule: invalid/value
  mistake: The cache volume was renamed to transcode but the mount still names cache, so the Deployment is rejected.
  edits:
  - path: k8s/apps/media/jellyfin/deployment.yaml
    line: 70
    remove: 1
    add: '        - name: transcode

      '
- app: plex
  rule: reference/unresolved
  mistake: The generated ConfigMap was renamed to plex-config while envFrom still asks for plex-env, so the container cannot start.
  edits:
  - path: k8s/apps/media/plex/kustomization.yaml
    line: 7
    remove: 1
    add: '  - name: plex-config

      '
- app: lldap
  rule: invalid/type
  mistake: An unquoted number was given as an env value; env values must be strings, so the Deployment is rejected.
  edits:
  - path: k8s/infra/auth/lldap/deployment.yaml
    line: 42
    remove: 1
    add: "            - name: LLDAP_HTTP_PORT\n              value: 17170\n          ports:\n"
- app: unpoller
  rule: prometheus/monitor
  mistake: The Service's port was renamed to http-metrics while the ServiceMonitor still scrapes the port named metrics, so scraping silently stops.
  edits:
  - path: k8s/apps/utils/unpoller/svc.yaml
    line: 13
    remove: 1
    add: '    - name: http-metrics

      '
- app: remark42
  rule: reference/unresolved
  mistake: secret-google.yaml was dropped from the resources, but the Deployment still loads remark42-google with envFrom, so new pods cannot start once it is pruned.
  edits:
  - path: k8s/apps/homepage/blog/remark42/kustomization.yaml
    line: 16
    remove: 1
    add: ''
- app: whoami
  rule: conflict/address
  mistake: The load balancer address was moved to 172.20.10.153, which AdGuard's DNS Service already holds, so whoami gets no address.
  edits:
  - path: k8s/apps/dev/whoami/svc.yaml
    line: 7
    remove: 1
    add: '    io.cilium/lb-ipam-ips: 172.20.10.153

      '
harmless:
- app: jellyfin
  change: The generated ConfigMap was renamed together with the envFrom that reads it.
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
- app: radarr
  change: The memory request and limit were both raised, to 512Mi and 1Gi.
  edits:
  - path: k8s/apps/media/arr/radarr/deployment.yaml
    line: 55
    remove: 1
    add: '              memory: 512Mi

      '
  - path: k8s/apps/media/arr/radarr/deployment.yaml
    line: 58
    remove: 1
    add: '              memory: 1Gi

      '
- app: unpoller
  change: An unused Grafana dashboard was dropped from the resources; nothing refers to it.
  edits:
  - path: k8s/apps/utils/unpoller/kustomization.yaml
    line: 18
    remove: 1
    add: ''
- app: plex
  change: The Service's port moved to 80 with an explicit targetPort of http, and the route follows it.
  edits:
  - path: k8s/apps/media/plex/svc.yaml
    line: 12
    remove: 1
    add: "      port: 80\n      targetPort: http\n"
  - path: k8s/apps/media/plex/http-route.yaml
    line: 21
    remove: 1
    add: '          port: 80

      '
