source: github.com/xunholy/k8s-gitops
commit: c56dc9de4d92391db64e0f1be6b54308107d50d0
plants:
- app: adminer
  rule: reference/unresolved
  mistake: The route attaches to listener websecure, which the Gateway does not have, so it is not accepted.
  edits:
  - path: kubernetes/apps/base/game-servers/adminer/app/httproute.yaml
    line: 11
    remove: 1
    add: '      sectionName: websecure

      '
- app: cert-manager
  rule: reference/unresolved
  mistake: The onepassword dependency loses its namespace, so Flux waits for a Kustomization that is not in network-system.
  edits:
  - path: kubernetes/apps/base/network-system/cert-manager/ks.yaml
    line: 24
    remove: 1
    add: ''
- app: kguardian
  rule: reference/unresolved
  mistake: The generated artifact is renamed while the Kustomization still uses ExternalArtifact kguardian, so it has no source.
  edits:
  - path: kubernetes/apps/base/flux-system/artifact-generator/artifactgenerator.yaml
    line: 223
    remove: 1
    add: '    - name: kguardian-app

      '
- app: sonarr
  rule: reference/unresolved
  mistake: The backup names PVC sonarr while the claim is sonarr-ceph, so backups stop.
  edits:
  - path: kubernetes/apps/base/home-system/sonarr/app/replicationsource.yaml
    line: 7
    remove: 1
    add: '  sourcePVC: sonarr

      '
- app: n8n
  rule: reference/unresolved
  says: which does not exist
  mistake: The name reference configuration is dropped, so valuesFrom names miss the hash suffix and the HelmRelease cannot find its values.
  edits:
  - path: kubernetes/apps/base/ai-system/n8n/app/kustomization.yaml
    line: 26
    remove: 2
    add: ''
- app: autobrr
  rule: reference/unresolved
  mistake: The ExternalSecret names store onepassword-connect, which does not exist, so it stops syncing.
  edits:
  - path: kubernetes/apps/base/home-system/autobrr/app/externalsecret.yaml
    line: 10
    remove: 1
    add: '    name: onepassword-connect

      '
- app: volsync
  rule: prometheus/rule
  mistake: An alert uses the duration 6hrs, which is invalid, so the PrometheusRule is rejected.
  edits:
  - path: kubernetes/apps/base/volsync-system/volsync/app/prometheusrule.yaml
    line: 27
    remove: 1
    add: '          for: 6hrs

      '
- app: silence-operator
  rule: render/broken
  mistake: A resource is listed as ocirepository.yml although the file ends in .yaml, so the build fails.
  edits:
  - path: kubernetes/apps/base/observability/silence-operator/app/kustomization.yaml
    line: 8
    remove: 1
    add: '  - ocirepository.yml

      '
harmless:
- app: autobrr
  change: A new ExternalSecret makes a Secret that the release then reads.
  edits:
  - path: kubernetes/apps/base/home-system/autobrr/app/session-externalsecret.yaml
    line: 1
    remove: 0
    add: "---\napiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata:\n  name: autobrr-extra\nspec:\n  secretStoreRef:\n    kind: ClusterSecretStore\n    name: onepassword\n  dataFrom:\n  \
      \  - extract:\n        key: autobrr\n"
  - path: kubernetes/apps/base/home-system/autobrr/app/kustomization.yaml
    line: 12
    remove: 0
    add: '  - session-externalsecret.yaml

      '
  - path: kubernetes/apps/base/home-system/autobrr/app/helmrelease.yaml
    line: 35
    remove: 0
    add: "              - secretRef:\n                  name: autobrr-extra\n"
- app: kguardian
  change: The generated artifact and the sourceRef are renamed together.
  edits:
  - path: kubernetes/apps/base/flux-system/artifact-generator/artifactgenerator.yaml
    line: 223
    remove: 1
    add: '    - name: kguardian-app

      '
  - path: kubernetes/apps/base/kguardian/kguardian/ks.yaml
    line: 14
    remove: 1
    add: '    name: kguardian-app

      '
- app: silence-operator
  change: It now depends on a real Kustomization in another namespace.
  edits:
  - path: kubernetes/apps/base/observability/silence-operator/ks.yaml
    line: 11
    remove: 0
    add: "  dependsOn:\n    - name: cert-manager\n      namespace: network-system\n"
- app: sonarr
  change: The backup keeps two weekly snapshots as well.
  edits:
  - path: kubernetes/apps/base/home-system/sonarr/app/replicationsource.yaml
    line: 28
    remove: 0
    add: '      weekly: 2

      '
