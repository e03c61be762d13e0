source: github.com/xunholy/k8s-gitops
commit: c56dc9de4d92391db64e0f1be6b54308107d50d0
plants:
- app: tautulli
  rule: reference/unresolved
  mistake: The ExternalSecret's target was renamed to tautulli while the HelmRelease still loads tautulli-secret, so the pod cannot start.
  edits:
  - path: kubernetes/apps/base/home-system/tautulli/app/externalsecret.yaml
    line: 12
    remove: 1
    add: '    name: tautulli

      '
- app: sonarr
  rule: reference/unresolved
  mistake: Sonarr's port anchor was moved to 8989, which moves the Service too, but the HTTPRoute still sends to port 80.
  edits:
  - path: kubernetes/apps/base/home-system/sonarr/app/helmrelease.yaml
    line: 28
    remove: 1
    add: '              SONARR__SERVER__PORT: &port 8989

      '
- app: mosquitto
  rule: reference/unresolved
  mistake: A dependency on rook-ceph-cluster lost its namespace, so Flux looks for it in home-system and the Kustomization waits for ever.
  edits:
  - path: kubernetes/apps/base/home-system/mosquitto/ks.yaml
    line: 17
    remove: 1
    add: ''
- app: echo-server
  rule: flux/undefined-variable
  mistake: The new hostname uses ${CLUSTER_DOMAIN_NAME}, which is not defined; it becomes empty and leaves an invalid hostname.
  edits:
  - path: kubernetes/apps/base/network-system/echo-server/app/httproute.yaml
    line: 18
    remove: 1
    add: "    - 'whoami.${CLUSTER_DOMAIN_NAME}'\n  rules:\n"
- app: tautulli
  says: uses PersistentVolumeClaim/tautulli-ceph
  mistake: The claim was renamed to tautulli-config, along with its backup source, but the HelmRelease still mounts tautulli-ceph, which gets pruned.
  edits:
  - path: kubernetes/apps/base/home-system/tautulli/app/pvc-ceph.yaml
    line: 5
    remove: 1
    add: '  name: tautulli-config

      '
  - path: kubernetes/apps/base/home-system/tautulli/app/replicationsource.yaml
    line: 7
    remove: 1
    add: '  sourcePVC: tautulli-config

      '
- app: sonarr
  rule: loss/storage-shrunk
  mistake: The bound claim was shrunk from 5Gi to 2Gi; Kubernetes refuses to shrink a claim, so the apply fails.
  edits:
  - path: kubernetes/apps/base/home-system/sonarr/app/pvc-ceph.yaml
    line: 12
    remove: 1
    add: '      storage: 2Gi

      '
- app: smtp-relay
  mistake: The relay was moved to port 2525, Service included, but Grafana and Alertmanager still send to smtp-relay on port 25, so their mail stops.
  edits:
  - path: kubernetes/apps/base/home-system/smtp-relay/app/helmrelease.yaml
    line: 24
    remove: 1
    add: '              SMTP_RELAY_SMTP_PORT: &port 2525

      '
- app: mosquitto
  rule: reference/path
  mistake: The Flux Kustomization's path was given a kubernetes/ prefix; its artifact holds apps/... at the root, so the path is not found.
  edits:
  - path: kubernetes/apps/base/home-system/mosquitto/ks.yaml
    line: 9
    remove: 1
    add: '  path: "./kubernetes/apps/base/home-system/mosquitto/app"

      '
harmless:
- app: sonarr
  change: The claim was grown from 5Gi to 10Gi.
  edits:
  - path: kubernetes/apps/base/home-system/sonarr/app/pvc-ceph.yaml
    line: 12
    remove: 1
    add: '      storage: 10Gi

      '
- app: tautulli
  change: The Secret was renamed in both the ExternalSecret's target and the HelmRelease.
  edits:
  - path: kubernetes/apps/base/home-system/tautulli/app/externalsecret.yaml
    line: 12
    remove: 1
    add: '    name: tautulli-env

      '
  - path: kubernetes/apps/base/home-system/tautulli/app/helmrelease.yaml
    line: 27
    remove: 1
    add: '                  name: tautulli-env

      '
- app: echo-server
  change: The port anchor moved to 8080, taking the listener, probes and Service with it, and the route follows.
  edits:
  - path: kubernetes/apps/base/network-system/echo-server/app/helmrelease.yaml
    line: 25
    remove: 1
    add: '              HTTP_PORT: &port 8080

      '
  - path: kubernetes/apps/base/network-system/echo-server/app/httproute.yaml
    line: 21
    remove: 1
    add: '          port: 8080

      '
