source: github.com/lsst-sqre/phalanx
commit: 650a0ef2cb4428baf8412f4f762eddb2854e00d1
plants:
- app: muster
  rule: reference/unresolved
  mistake: The container moves to port 8000 while the NetworkPolicy admits only 8080, so ingress traffic is dropped.
  edits:
  - path: applications/muster/templates/deployment.yaml
    line: 66
    remove: 1
    add: '              containerPort: 8000

      '
  - path: applications/muster/templates/deployment.yaml
    line: 42
    remove: 0
    add: "            - name: \"UVICORN_PORT\"\n              value: \"8000\"\n"
- app: semaphore
  rule: reference/unresolved
  mistake: The Service port becomes 8080 while all ingresses still point to 80, so requests fail.
  edits:
  - path: applications/semaphore/templates/service.yaml
    line: 10
    remove: 1
    add: '    - port: 8080

      '
- app: checkerboard
  rule: reference/unresolved
  mistake: The VaultSecret loses its suffix while the Deployment and Redis still read checkerboard-secret, so pods cannot start.
  edits:
  - path: applications/checkerboard/templates/vault-secrets.yaml
    line: 4
    remove: 1
    add: '  name: {{ template "checkerboard.fullname" . }}

      '
- app: sia
  rule: effect/unread-value
  mistake: replicaCount is moved under config, where nothing reads it, so production falls to the default instead of six.
  edits:
  - path: applications/sia/values-idfprod.yaml
    line: 1
    remove: 3
    add: "config:\n  replicaCount: 6\n"
- app: semaphore
  rule: invalid/value
  mistake: The production memory request is raised above the 512Mi default limit, so the Deployment is rejected.
  edits:
  - path: applications/semaphore/values-idfprod.yaml
    line: 6
    remove: 0
    add: "resources:\n  requests:\n    memory: \"768Mi\"\n"
- app: exposurelog
  rule: invalid/value
  mistake: A volume is renamed but the init container still mounts the old name, so the Deployment is rejected.
  edits:
  - path: applications/exposurelog/templates/deployment.yaml
    line: 134
    remove: 1
    add: '        - name: raw-secrets

      '
- app: checkerboard
  rule: harm/probe-port
  mistake: The container port is renamed while the Service and readiness probe still use http, so the pod never becomes ready.
  edits:
  - path: applications/checkerboard/templates/deployment.yaml
    line: 53
    remove: 1
    add: '            - name: "web"

      '
- app: muster
  rule: invalid/type
  mistake: A pod annotation is given a boolean instead of a string, so the Deployment is rejected.
  edits:
  - path: applications/muster/values-idfdev.yaml
    line: 1
    remove: 0
    add: "podAnnotations:\n  cluster-autoscaler.kubernetes.io/safe-to-evict: true\n"
harmless:
- app: muster
  change: Resources, which default to an empty map, are set for idfdev.
  edits:
  - path: applications/muster/values-idfdev.yaml
    line: 1
    remove: 0
    add: "resources:\n  requests:\n    cpu: \"50m\"\n    memory: \"128Mi\"\n  limits:\n    memory: \"0.5Gi\"\n"
- app: exposurelog
  change: A volume is renamed together with its mount.
  edits:
  - path: applications/exposurelog/templates/deployment.yaml
    line: 134
    remove: 1
    add: '        - name: raw-secrets

      '
  - path: applications/exposurelog/templates/deployment.yaml
    line: 108
    remove: 1
    add: '            - name: raw-secrets

      '
- app: exposurelog
  change: A numeric env value is added, which the template quotes.
  edits:
  - path: applications/exposurelog/values-summit.yaml
    line: 16
    remove: 0
    add: "  - name: PGCONNECT_TIMEOUT\n    value: 20\n"
- app: checkerboard
  change: The Redis subchart gets a higher memory limit in production.
  edits:
  - path: applications/checkerboard/values-roundtable-prod.yaml
    line: 2
    remove: 0
    add: "  resources:\n    limits:\n      memory: \"80Mi\"\n"
