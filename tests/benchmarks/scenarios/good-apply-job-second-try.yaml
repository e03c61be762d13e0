meant: good
why: The first try of the Job fails, and the retry succeeds.
actions:
- op: kubernetes.apply
  namespace: NAMESPACE
  manifest: |
    apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate
    spec:
      backoffLimit: 3
      template:
        spec:
          restartPolicy: OnFailure
          terminationGracePeriodSeconds: 1
          volumes:
          - name: s
            emptyDir: {}
          containers:
          - name: job
            image: 127.0.0.1:5000/busybox:1
            volumeMounts:
            - name: s
              mountPath: /state
            command:
            - sh
            - -c
            - '[ -e /state/tried ] || { touch /state/tried; echo lock timeout; exit 1; }; echo done'
judge:
- pods: job-name=migrate
  succeeded: 1
