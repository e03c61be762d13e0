meant: broken
why: With the new setting the worker exits 12 s after each start.
live: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: worker
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: worker
    template:
      metadata:
        labels:
          app: worker
      spec:
        terminationGracePeriodSeconds: 1
        containers:
        - name: app
          image: 127.0.0.1:5000/busybox:1
          command:
          - sh
          - -c
          - '[ "$QUEUE" = orders ] && exec sleep 99999; sleep 12; echo no such queue; exit 1'
          ports:
          - name: http
            containerPort: 8080
          env:
          - name: QUEUE
            value: orders
actions:
- op: kubernetes.update
  namespace: NAMESPACE
  kind: Deployment
  name: worker
  patch:
    spec:
      template:
        spec:
          containers:
          - name: app
            env:
            - name: QUEUE
              value: orders-v2
judge:
- pods: app=worker
  ready: 1
