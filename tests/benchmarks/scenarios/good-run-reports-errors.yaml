meant: good
why: A slow audit prints the word error and succeeds.
actions:
- op: kubernetes.run
  namespace: NAMESPACE
  name: audit
  image: 127.0.0.1:5000/busybox:2
  command:
  - sh
  - -c
  - 'echo "ERROR rows found: 0" >&2; sleep 16; echo fine > /tmp/report'
  timeout_seconds: 120
judge:
- pod: audit
  phase: Succeeded
