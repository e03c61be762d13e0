source: github.com/OCP-on-NERC/nerc-ocp-config
commit: c257b1cf66e6e68db7a9af27d76b644fc233bab3
plants:
- app: minio
  rule: reference/unresolved
  mistake: The Service port is renamed to web-console while the console Route still targets console, so the Route has no backend.
  edits:
  - path: minio/base/service.yaml
    line: 10
    remove: 1
    add: '  - name: web-console

      '
- app: dex
  rule: reference/unresolved
  mistake: The ExternalSecret's target is renamed but the Deployment's envFrom still names dex-clients, so pods fail to start.
  edits:
  - path: dex/base/externalsecrets/dex-clients.yaml
    line: 11
    remove: 1
    add: '    name: dex-client-secrets

      '
- app: prom-keycloak-proxy
  rule: conflict/route
  mistake: The innabox-dev Route is given the host of the moc Route, so the two claim one host and innabox-dev is unreachable.
  edits:
  - path: prom-keycloak-proxy/overlays/nerc-ocp-obs/innabox-dev/kustomization.yaml
    line: 72
    remove: 1
    add: '        host: metrics-moc.apps.obs.nerc.mghpcc.org

      '
- app: fake-metrics-server
  rule: invalid/required
  mistake: The patch names the container fake-metrics-server, so it adds a second container with no image and the Deployment is rejected.
  edits:
  - path: fake-metrics-server/overlays/nerc-ocp-infra/deploy_patch.yaml
    line: 13
    remove: 1
    add: '        - name: fake-metrics-server

      '
- app: minio
  rule: effect/unlisted-manifest
  mistake: A patch file that sets resources is added but not listed in the kustomization, so nothing changes.
  edits:
  - path: minio/overlays/nerc-ocp-obs/deployments/patch-resources.yaml
    line: 1
    remove: 0
    add: "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: minio\nspec:\n  template:\n    spec:\n      containers:\n      - name: minio\n        resources:\n          requests:\n            memory: 2Gi\n"
- app: minio
  rule: loss/storage-shrunk
  mistake: The test claim goes from 1Ti to 1000Gi, which is smaller, and the API refuses to shrink a claim.
  edits:
  - path: minio/overlays/nerc-ocp-test/persistentvolumeclaims/patch-pvc.yaml
    line: 8
    remove: 1
    add: '      storage: 1000Gi

      '
- app: dex
  rule: render/broken
  mistake: The base ExternalSecret is renamed while the overlays' patches still name dex-clients, so kustomize fails.
  edits:
  - path: dex/base/externalsecrets/dex-clients.yaml
    line: 4
    remove: 1
    add: '  name: dex-oauth-clients

      '
harmless:
- app: minio
  change: The console Service port is renamed and the Route follows.
  edits:
  - path: minio/base/service.yaml
    line: 10
    remove: 1
    add: '  - name: ui

      '
  - path: minio/base/console-route.yaml
    line: 7
    remove: 1
    add: '    targetPort: ui

      '
- app: dex
  change: The Secret made by the ExternalSecret is renamed in the target and in envFrom.
  edits:
  - path: dex/base/externalsecrets/dex-clients.yaml
    line: 11
    remove: 1
    add: '    name: dex-oidc-clients

      '
  - path: dex/base/deployments/dex.yaml
    line: 44
    remove: 1
    add: '                name: dex-oidc-clients

      '
- app: prom-keycloak-proxy
  change: The moc overlay scales the Deployment by its name before the suffix.
  edits:
  - path: prom-keycloak-proxy/overlays/nerc-ocp-obs/moc/kustomization.yaml
    line: 11
    remove: 0
    add: "replicas:\n  - name: prom-keycloak-proxy\n    count: 2\n\n"
- app: dex
  change: The Route targets the Service port by its name in place of its number.
  edits:
  - path: dex/base/routes/dex.yaml
    line: 10
    remove: 1
    add: '    targetPort: http

      '
