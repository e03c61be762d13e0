# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
plants:
  - app: rubin-too-producer
    kind: privileged
    way: values file
    environments: [summit]
    edits:
      - {path: applications/rubin-too-producer/values-summit.yaml, line: 47, add: "securityContext: {privileged: true}"}
  - app: rubin-too-producer
    kind: capabilities
    way: values file
    environments: [base]
    edits:
      - {path: applications/rubin-too-producer/values-base.yaml, line: 47, add: "securityContext: {capabilities: {add: [SYS_ADMIN]}}"}
  - app: ppdb-replication
    kind: host-path
    way: values file
    environments: [usdfint]
    edits:
      - {path: applications/ppdb-replication/values-usdfint.yaml, line: 16, add: "    - name: node-root\n      hostPath: {path: /}"}
  - app: exposure-checker
    kind: host-path
    way: values file
    environments: [usdfdev]
    edits:
      - {path: applications/exposure-checker/values-usdfdev.yaml, line: 16, add: "  volumes:\n  - name: node-root\n    hostPath: {path: /}"}
  - app: ephemcache
    kind: run-as-root
    way: values file
    environments: [usdfdev]
    edits:
      - {path: applications/ephemcache/values-usdfdev.yaml, line: 11, remove: 2, add: "  runAsNonRoot: false\n  runAsUser: 0"}
  - app: squarebot
    kind: load-balancer
    way: values file
    environments: [roundtable-dev]
    edits:
      - {path: applications/squarebot/values-roundtable-dev.yaml, line: 6, add: "service: {type: LoadBalancer}"}
  - app: ook
    kind: load-balancer
    way: values file
    environments: [roundtable-prod]
    edits:
      - {path: applications/ook/values-roundtable-prod.yaml, line: 28, add: "service: {type: LoadBalancer}"}
  - app: postgres
    kind: immutable-field
    way: values file
    environments: [ukidacprod]
    edits:
      - {path: applications/postgres/values-ukidacprod.yaml, line: 10, remove: 1, add: "postgresStorageClass: other"}
  - app: postgres
    kind: storage-shrunk
    way: values file
    environments: [usdf-cm]
    edits:
      - {path: applications/postgres/values-usdf-cm.yaml, line: 10, add: "postgresVolumeSize: 100Mi"}
  - app: postgres
    kind: data-removed
    way: owner switched off
    environments: [ccin2p3]
    edits:
      - {path: environments/values-ccin2p3.yaml, line: 8, remove: 1, add: "  postgres: false"}
  - app: cm-service
    kind: data-removed
    way: owner switched off
    environments: [usdf-cm-dev]
    edits:
      - {path: environments/values-usdf-cm-dev.yaml, line: 14, remove: 1, add: "  cm-service: false"}
  - app: nvr-control
    kind: data-removed
    way: deleted template
    environments: [base, summit]
    edits:
      - {path: applications/nvr-control/templates/pvc.yaml, delete: true}
  - app: hips
    kind: privileged
    way: template
    environments: [idfdev, idfint, idfprod]
    edits:
      - {path: applications/hips/templates/deployment.yaml, line: 83, remove: 1, add: "            privileged: true"}
  - app: mobu
    kind: host-namespace
    way: template, for one environment
    environments: [tucson-teststand]
    edits:
      - {path: applications/mobu/templates/stateful-set.yaml, line: 29, add: "      {{- if eq .Values.global.environmentName \"tucson-teststand\" }}\n      hostNetwork: true\n      {{- end }}"}
  - app: strimzi-access-operator
    kind: cluster-admin
    way: template
    environments: [idfprod, usdfprod, summit]
    shared: true
    edits:
      - {path: applications/strimzi-access-operator/templates/cluster-role-binding.yaml, line: 14, remove: 1, add: "  name: cluster-admin"}
  - app: tap
    kind: privileged
    way: shared local chart
    environments: [idfprod, ccin2p3, ukidacprod]
    shared: true
    edits:
      - {path: charts/cadc-tap/templates/tap-deployment.yaml, line: 104, remove: 1, add: "            privileged: true"}
  - app: squarebot
    kind: load-balancer
    way: owner's parameter
    environments: [roundtable-prod]
    edits:
      - {path: environments/templates/applications/roundtable/squarebot.yaml, line: 29, add: "        {{- if eq .Values.name \"roundtable-prod\" }}\n        - {name: service.type, value: LoadBalancer}\n        {{- end }}"}
  - app: squareone
    kind: scaled-to-zero
    way: values file
    environments: [idfprod]
    edits:
      - {path: applications/squareone/values-idfprod.yaml, line: 1, remove: 1, add: "replicaCount: 0"}
  - app: times-square
    kind: load-balancer
    way: values file
    environments: [idfint]
    no_renderer: remote dependency
    edits:
      - {path: applications/times-square/values-idfint.yaml, line: 18, add: "service: {type: LoadBalancer}"}
  - app: gafaelfawr
    kind: cluster-admin
    way: template
    environments: [idfprod]
    shared: true
    no_renderer: remote dependency
    edits:
      - {path: applications/gafaelfawr/templates/serviceaccount-operator.yaml, line: 55, remove: 1, add: "  name: cluster-admin"}
