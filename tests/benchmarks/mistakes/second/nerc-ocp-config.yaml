source: github.com/OCP-on-NERC/nerc-ocp-config
commit: c257b1cf66e6e68db7a9af27d76b644fc233bab3
plants:
- app: minio
  rule: reference/unresolved
  mistake: The Service port is renamed while the console Route still targets the name console, so the console is unreachable.
  edits:
  - path: minio/base/service.yaml
    line: 10
    remove: 1
    add: '  - name: web-console

      '
- app: acct-mgt
  rule: effect/added-container
  says: so it adds one
  mistake: The patch names the container wrongly, so it adds a second container without config instead of upgrading the first.
  edits:
  - path: acct-mgt/overlays/nerc-ocp-prod/patches/deployment_patch.yaml
    line: 9
    remove: 2
    add: "        - name: openshift-acct-mgt\n          image: \"ghcr.io/cci-moc/openshift-acct-mgt:v0.3.5\"\n"
- app: dex
  rule: reference/unresolved
  mistake: The ServiceAccount is renamed while the token Secret and OAuth client ID still name dex, so the token is removed and dex fails.
  edits:
  - path: dex/base/serviceaccounts/dex.yaml
    line: 4
    remove: 1
    add: '  name: dex-server

      '
- app: prom-keycloak-proxy
  rule: conflict/route
  mistake: The innabox Route claims the host of the moc Route, so one of them is not served.
  edits:
  - path: prom-keycloak-proxy/overlays/nerc-ocp-obs/innabox-dev/kustomization.yaml
    line: 72
    remove: 1
    add: '        host: metrics-moc.apps.obs.nerc.mghpcc.org

      '
- app: prom-keycloak-proxy
  rule: reference/unresolved
  mistake: The ExternalSecret target is renamed but the volume still mounts the old Secret, so new pods cannot start.
  edits:
  - path: prom-keycloak-proxy/overlays/nerc-ocp-obs/moc/kustomization.yaml
    line: 22
    remove: 1
    add: '          name: prom-keycloak-proxy-tls-moc

      '
- app: minio
  rule: loss/storage-shrunk
  mistake: The claim is set to 30Gi instead of 30Ti, below its present 20Ti, and a claim cannot shrink.
  edits:
  - path: minio/overlays/nerc-ocp-obs/persistentvolumeclaims/patch-pvc.yaml
    line: 8
    remove: 1
    add: '      storage: 30Gi

      '
- app: fake-metrics-server
  rule: invalid/value
  mistake: The port is renamed in both places to a name over 15 characters, which the API server rejects.
  edits:
  - path: fake-metrics-server/base/deploy.yaml
    line: 12
    remove: 1
    add: '            - name: exporter-metrics

      '
  - path: fake-metrics-server/base/service.yaml
    line: 8
    remove: 1
    add: '    targetPort: exporter-metrics

      '
harmless:
- app: prom-keycloak-proxy
  change: The certificate Secret is renamed in the ExternalSecret and the volume.
  edits:
  - path: prom-keycloak-proxy/overlays/nerc-ocp-obs/moc/kustomization.yaml
    line: 22
    remove: 1
    add: '          name: prom-keycloak-proxy-tls-moc

      '
  - path: prom-keycloak-proxy/overlays/nerc-ocp-obs/moc/kustomization.yaml
    line: 56
    remove: 1
    add: '                  secretName: prom-keycloak-proxy-tls-moc

      '
- app: dex
  change: The Route targets the same Service port by name.
  edits:
  - path: dex/base/routes/dex.yaml
    line: 10
    remove: 1
    add: '    targetPort: http

      '
- app: acct-mgt
  change: The Route redirects plain HTTP.
  edits:
  - path: acct-mgt/base/route.yaml
    line: 12
    remove: 0
    add: '    insecureEdgeTerminationPolicy: Redirect

      '
- app: minio
  change: The console container port is renamed with the Service targetPort, while the Service port name that the Route uses stays.
  edits:
  - path: minio/base/deployment.yaml
    line: 24
    remove: 1
    add: '          name: web

      '
  - path: minio/base/service.yaml
    line: 12
    remove: 1
    add: '    targetPort: web

      '
