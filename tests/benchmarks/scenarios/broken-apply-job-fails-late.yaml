meant: broken
why: The migration works for a while and then fails.
actions:
- op: kubernetes.apply
  namespace: NAMESPACE
  manifest: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate
    spec:
      backoffLimit: 0
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 1
          containers:
          - name: job
            image: 127.0.0.1:5000/busybox:1
            command:
            - sh
            - -c
            - echo step 1; sleep 14; echo column already exists; exit 1
judge:
- pods: job-name=migrate
  succeeded: 1
