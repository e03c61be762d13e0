source: github.com/xunholy/k8s-gitops
commit: c56dc9de4d92391db64e0f1be6b54308107d50d0
plants:
- app: tautulli
  rule: reference/unresolved
  mistake: dependsOn looks for volsync in the wrong namespace, so the Kustomization never becomes ready.
  edits:
  - path: kubernetes/apps/base/home-system/tautulli/ks.yaml
    line: 19
    remove: 1
    add: '      namespace: volsync

      '
- app: bazarr
  rule: reference/unresolved
  mistake: The generated artifact is renamed but the Kustomization still uses the old source, so it stops reconciling.
  edits:
  - path: kubernetes/apps/base/flux-system/artifact-generator/artifactgenerator.yaml
    line: 38
    remove: 1
    add: '    - name: bazarr-app

      '
- app: autobrr
  rule: reference/unresolved
  mistake: The port anchor moves the app and Service to 7474 while the HTTPRoute still uses 80, so the route fails.
  edits:
  - path: kubernetes/apps/base/home-system/autobrr/app/helmrelease.yaml
    line: 26
    remove: 1
    add: '              AUTOBRR__PORT: &port 7474

      '
- app: sonarr
  rule: reference/unresolved
  mistake: The backup names a claim that does not exist, so backups stop.
  edits:
  - path: kubernetes/apps/base/home-system/sonarr/app/replicationsource.yaml
    line: 7
    remove: 1
    add: '  sourcePVC: sonarr

      '
- app: radarr
  rule: flux/undefined-variable
  mistake: The hostname uses an undefined Flux variable, so it becomes invalid and the route is rejected.
  edits:
  - path: kubernetes/apps/base/home-system/radarr/app/httproute.yaml
    line: 17
    remove: 1
    add: '    - ''radarr.${CLUSTER_DOMIAN}''

      '
- app: mosquitto
  rule: reference/unresolved
  says: which does not exist
  mistake: The claim is dropped from the kustomization while the release still mounts it, so the pod has no volume.
  edits:
  - path: kubernetes/apps/base/home-system/mosquitto/app/kustomization.yaml
    line: 8
    remove: 1
    add: ''
- app: echo-server
  rule: image/invalid
  mistake: The image tag contains a digest without its sha256 prefix, so the image reference is invalid.
  edits:
  - path: kubernetes/apps/base/network-system/echo-server/app/helmrelease.yaml
    line: 23
    remove: 1
    add: '              tag: 41@3fa91c073fa91c073fa91c073fa91c073fa91c073fa91c073fa91c073fa91c07

      '
harmless:
- app: autobrr
  change: The app, its Service and its route all move to port 7474.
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
- app: sonarr
  change: The backup keeps weekly snapshots too.
  edits:
  - path: kubernetes/apps/base/home-system/sonarr/app/replicationsource.yaml
    line: 28
    remove: 0
    add: '      weekly: 4

      '
- app: bazarr
  change: A dependency on the deployed sonarr Kustomization in the same namespace is added.
  edits:
  - path: kubernetes/apps/base/home-system/bazarr/ks.yaml
    line: 18
    remove: 0
    add: '    - name: sonarr

      '
- app: mosquitto
  change: The backup Secret is renamed in the ExternalSecret and the ReplicationSource.
  edits:
  - path: kubernetes/apps/base/home-system/mosquitto/app/volsync-externalsecret.yaml
    line: 11
    remove: 1
    add: '    name: mosquitto-kopia

      '
  - path: kubernetes/apps/base/home-system/mosquitto/app/replicationsource.yaml
    line: 25
    remove: 1
    add: '    repository: mosquitto-kopia

      '
