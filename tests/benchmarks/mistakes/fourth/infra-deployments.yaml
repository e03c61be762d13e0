source: github.com/redhat-appstudio/infra-deployments
commit: e952b7605e4f38dd6ae222177fb26dfb56405528
plants:
- app: smee-client
  rule: effect/shifted-index
  mistake: A flag was inserted into gosmee's base args, so the overlays' patch of args/3 now overwrites the buffer size and the server URL stays TBA.
  edits:
  - path: components/smee-client/base/deployment.yaml
    line: 25
    remove: 0
    add: '            - "--nocolor"

      '
- app: smee-client
  rule: effect/overridden
  mistake: The sidecar's tag was bumped in the base Deployment, but every overlay's images entry overrides it, so nothing changes.
  edits:
  - path: components/smee-client/base/deployment.yaml
    line: 57
    remove: 1
    add: '          image: quay.io/konflux-ci/smee-sidecar:ff9f8ccd3cedaf21827ac2ef86c49847c970bab9

      '
- app: namespace-lister
  rule: reference/unresolved
  mistake: The serving-cert annotation names a new Secret while the Deployment still mounts namespace-lister-tls, which is no longer issued.
  edits:
  - path: components/namespace-lister/production/base/service.yaml
    line: 5
    remove: 1
    add: '    service.beta.openshift.io/serving-cert-secret-name: namespace-lister-serving-cert

      '
- app: namespace-lister
  rule: reference/unresolved
  mistake: The label key apps was 'corrected' to app in the Service's selector only, so it selects no pod.
  edits:
  - path: components/namespace-lister/production/base/service.yaml
    line: 12
    remove: 1
    add: '    app: namespace-lister

      '
- app: etcd-shield
  rule: reference/unresolved
  mistake: The Service port was changed to 8443, but the fail-closed webhook still calls the default 443, so every PipelineRun creation in ring 3 fails.
  edits:
  - path: components/etcd-shield/rings/ring-3/base/base-snapshot/service.yaml
    line: 9
    remove: 1
    add: '  - port: 8443

      '
- app: etcd-shield
  says: No container has the image
  mistake: The images entry's name was changed to the full quay.io name, which matches no container, so ring 3 tries to pull etcd-shield:latest.
  edits:
  - path: components/etcd-shield/rings/ring-3/base/kustomization.yaml
    line: 7
    remove: 1
    add: '  - name: quay.io/konflux-ci/etcd-shield

      '
- app: konflux-kite
  rule: reference/unresolved
  mistake: The autoscaler's target was changed to the container's name kite-api, and there is no such Deployment, so scaling stops.
  edits:
  - path: components/konflux-kite/base/scale.yaml
    line: 9
    remove: 1
    add: '    name: kite-api

      '
- app: konflux-kite
  rule: reference/unresolved
  mistake: The ExternalSecret's template key DB_NAME was renamed to DB_DATABASE while the Deployment still reads DB_NAME, so new pods fail to start.
  edits:
  - path: components/konflux-kite/base/external-secrets/database-secret.yaml
    line: 27
    remove: 1
    add: '        DB_DATABASE: ''{{ index . "db.name" }}''

      '
harmless:
- app: etcd-shield
  change: The Service port moved to 8443 and the webhook was given the same port.
  edits:
  - path: components/etcd-shield/rings/ring-3/base/base-snapshot/service.yaml
    line: 9
    remove: 1
    add: '  - port: 8443

      '
  - path: components/etcd-shield/rings/ring-3/base/base-snapshot/webhook.yaml
    line: 15
    remove: 0
    add: '      port: 8443

      '
- app: namespace-lister
  change: The serving certificate's Secret was renamed in the annotation and in the volume.
  edits:
  - path: components/namespace-lister/production/base/service.yaml
    line: 5
    remove: 1
    add: '    service.beta.openshift.io/serving-cert-secret-name: namespace-lister-serving-cert

      '
  - path: components/namespace-lister/production/base/deployment.yaml
    line: 80
    remove: 1
    add: '          secretName: namespace-lister-serving-cert

      '
- app: konflux-kite
  change: The Service's port was renamed to https with the Route's targetPort; the container's port name and probes are separate.
  edits:
  - path: components/konflux-kite/base/service.yaml
    line: 20
    remove: 1
    add: '    name: https

      '
  - path: components/konflux-kite/base/routes.yaml
    line: 19
    remove: 1
    add: '    targetPort: https

      '
- app: smee-client
  change: A variable was appended at the end of the sidecar's env list, leaving the patched index in place.
  edits:
  - path: components/smee-client/base/deployment.yaml
    line: 74
    remove: 0
    add: "          - name: TZ\n            value: \"UTC\"\n"
