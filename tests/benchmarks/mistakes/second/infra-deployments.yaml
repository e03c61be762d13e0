source: github.com/redhat-appstudio/infra-deployments
commit: e952b7605e4f38dd6ae222177fb26dfb56405528
plants:
- app: smee-client
  rule: effect/shifted-index
  mistake: A flag is inserted into args, so the overlays replace the wrong index and the client keeps TBA as its URL.
  edits:
  - path: components/smee-client/base/deployment.yaml
    line: 25
    remove: 0
    add: "            - \"--saveDir\"\n            - \"/shared/replays\"\n"
- app: smee-client
  rule: effect/unmatched-image
  mistake: The images entry matches no image, so staging runs the placeholder tag and cannot pull it.
  edits:
  - path: components/smee-client/staging/kustomization.yaml
    line: 7
    remove: 1
    add: '- name: quay.io/konflux-ci/smee-side-car

      '
- app: namespace-lister
  rule: reference/unresolved
  mistake: The Service selects app instead of apps, so it has no endpoints.
  edits:
  - path: components/namespace-lister/base/service.yaml
    line: 12
    remove: 1
    add: '    app: namespace-lister

      '
- app: namespace-lister
  rule: reference/path
  mistake: A cluster is added to the ApplicationSet with no folder for it, so its Application cannot render.
  edits:
  - path: argo-cd-apps/base/member/infra-deployments/namespace-lister/namespace-lister.yaml
    line: 44
    remove: 0
    add: "                - nameNormalized: kflux-lw-p01\n                  values.clusterDir: kflux-lw-p01\n"
- app: konflux-kite
  rule: reference/unresolved
  mistake: The ExternalSecret key is renamed while the Deployment still reads DB_USER, so pods cannot start.
  edits:
  - path: components/konflux-kite/base/external-secrets/database-secret.yaml
    line: 23
    remove: 1
    add: '        DB_USERNAME: ''{{ index . "db.user" }}''

      '
- app: konflux-kite
  rule: invalid/value
  mistake: minReplicas is raised above maxReplicas, so the autoscaler is rejected.
  edits:
  - path: components/konflux-kite/base/scale.yaml
    line: 11
    remove: 1
    add: '  minReplicas: 6

      '
- app: konflux-kite
  rule: effect/unmatched-patch
  mistake: The patch target uses an old API version and matches nothing, so the secret path stays empty.
  edits:
  - path: components/konflux-kite/staging/stone-stg-rh01/kustomization.yaml
    line: 11
    remove: 1
    add: '      version: v1beta1

      '
- app: has
  rule: invalid/value
  mistake: The ExternalSecret has refreshInterval 1d, which is not a Go duration, so it is rejected.
  edits:
  - path: components/has/base/external-secrets/has-github-token.yaml
    line: 12
    remove: 1
    add: '  refreshInterval: 1d

      '
harmless:
- app: namespace-lister
  change: The serving certificate Secret is renamed in the Service annotation and the volume.
  edits:
  - path: components/namespace-lister/base/service.yaml
    line: 5
    remove: 1
    add: '    service.beta.openshift.io/serving-cert-secret-name: namespace-lister-cert

      '
  - path: components/namespace-lister/base/deployment.yaml
    line: 80
    remove: 1
    add: '          secretName: namespace-lister-cert

      '
- app: konflux-kite
  change: The autoscaler gets a scale-down window.
  edits:
  - path: components/konflux-kite/base/scale.yaml
    line: 13
    remove: 0
    add: "  behavior:\n    scaleDown:\n      stabilizationWindowSeconds: 600\n"
- app: smee-client
  change: The downstream URL is written as the full name of the same Service.
  edits:
  - path: components/smee-client/base/deployment.yaml
    line: 69
    remove: 1
    add: '            value: "http://pipelines-as-code-controller.openshift-pipelines.svc.cluster.local:8080"

      '
- app: konflux-kite
  change: A staging cluster overrides one more setting of the base ConfigMap.
  edits:
  - path: components/konflux-kite/staging/stone-stg-rh01/kustomization.yaml
    line: 32
    remove: 0
    add: '      - KITE_READ_TIMEOUT=45s

      '
