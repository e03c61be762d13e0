meant: broken
why: The one-off task writes where its user may not.
actions:
- op: kubernetes.run
  namespace: NAMESPACE
  name: export
  image: 127.0.0.1:5000/busybox:1
  command:
  - sh
  - -c
  - sleep 3; echo rows > /export.csv
judge:
- pod: export
  phase: Succeeded
