source: github.com/xunholy/k8s-gitops
commit: c56dc9de4d92391db64e0f1be6b54308107d50d0
plants:
- app: bazarr
  rule: reference/unresolved
  mistake: dependsOn names volsync in namespace volsync, but it lives in volsync-system, so bazarr waits for ever.
  edits:
  - path: kubernetes/apps/base/home-system/bazarr/ks.yaml
    line: 17
    remove: 1
    add: '      namespace: volsync

      '
- app: sonarr
  rule: reference/unresolved
  says: which does not exist
  mistake: The claim is renamed in the PVC and the backup but the HelmRelease's existingClaim still says sonarr-ceph, so the pod cannot be scheduled.
  edits:
  - path: kubernetes/apps/base/home-system/sonarr/app/pvc-ceph.yaml
    line: 5
    remove: 1
    add: '  name: sonarr-config

      '
  - path: kubernetes/apps/base/home-system/sonarr/app/replicationsource.yaml
    line: 7
    remove: 1
    add: '  sourcePVC: sonarr-config

      '
- app: autobrr
  rule: reference/unresolved
  mistake: The app and its Service move to port 7474 while the HTTPRoute still uses 80, so the route has no backend.
  edits:
  - path: kubernetes/apps/base/home-system/autobrr/app/helmrelease.yaml
    line: 26
    remove: 1
    add: '              AUTOBRR__PORT: &port 7474

      '
- app: bazarr
  rule: flux/undefined-variable
  mistake: The hostname uses ${SECRET_DOMAIN}, which no substitution source defines, so it is invalid and the route is rejected.
  edits:
  - path: kubernetes/apps/base/home-system/bazarr/app/httproute.yaml
    line: 17
    remove: 1
    add: '    - ''subtitles.${SECRET_DOMAIN}''

      '
- app: qbittorrent
  rule: reference/unresolved
  says: which does not exist
  mistake: qbittorrent is commented out of the cluster while autobrr's HelmRelease still depends on it, so autobrr stops reconciling.
  edits:
  - path: kubernetes/apps/overlays/cluster-00/kustomization.yaml
    line: 64
    remove: 1
    add: '  # - ../../base/home-system/qbittorrent/ks.yaml

      '
- app: tautulli
  rule: reference/unresolved
  mistake: The artifact is renamed in the ArtifactGenerator while the Kustomization's sourceRef still says tautulli, so it has no source.
  edits:
  - path: kubernetes/apps/base/flux-system/artifact-generator/artifactgenerator.yaml
    line: 438
    remove: 1
    add: '    - name: home-tautulli

      '
- app: smtp-relay
  rule: invalid/unknown-field
  mistake: A new postRenderers block is spelt postRenderer, which the HelmRelease schema does not have, so the apply fails.
  edits:
  - path: kubernetes/apps/base/home-system/smtp-relay/app/helmrelease.yaml
    line: 13
    remove: 0
    add: "  postRenderer:\n    - kustomize:\n        images:\n          - name: ghcr.io/foxcpp/maddy\n            newName: docker.io/foxcpp/maddy\n"
- app: sonarr
  rule: render/broken
  mistake: The kustomization lists pvc.yaml while the file is still pvc-ceph.yaml, so the build fails.
  edits:
  - path: kubernetes/apps/base/home-system/sonarr/app/kustomization.yaml
    line: 10
    remove: 1
    add: '  - pvc.yaml

      '
harmless:
- app: autobrr
  change: The app moves to port 7474 and the HTTPRoute follows.
  edits:
  - path: kubernetes/apps/base/home-system/autobrr/app/helmrelease.yaml
    line: 26
    remove: 1
    add: '              AUTOBRR__PORT: &port 7474

      '
  - path: kubernetes/apps/base/home-system/autobrr/app/httproute.yaml
    line: 21
    remove: 1
    add: '          port: 7474

      '
- app: bazarr
  change: bazarr also depends on the deployed sonarr Kustomization.
  edits:
  - path: kubernetes/apps/base/home-system/bazarr/ks.yaml
    line: 12
    remove: 0
    add: "    - name: sonarr\n      namespace: home-system\n"
- app: sonarr
  change: The Secret is renamed in the ExternalSecret's target and in the HelmRelease.
  edits:
  - path: kubernetes/apps/base/home-system/sonarr/app/externalsecret.yaml
    line: 12
    remove: 1
    add: '    name: sonarr-env

      '
  - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
    line: 33
    remove: 1
    add: '                  name: sonarr-env

      '
- app: autobrr
  change: TZ is set from a variable that cluster-config defines.
  edits:
  - path: kubernetes/apps/base/home-system/autobrr/app/helmrelease.yaml
    line: 32
    remove: 0
    add: '              TZ: ${CLUSTER_TIMEZONE}

      '
