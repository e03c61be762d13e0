meant: broken
why: The DaemonSet is limited to a label that no node has, and its only pod goes.
live: |
  apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    name: agent
  spec:
    selector:
      matchLabels:
        app: agent
    template:
      metadata:
        labels:
          app: agent
      spec:
        terminationGracePeriodSeconds: 1
        containers:
        - name: app
          image: 127.0.0.1:5000/busybox:1
          command:
          - sh
          - -c
          - echo ok > /www/index.html; exec httpd -f -p 8080 -h /www
          ports:
          - name: http
            containerPort: 8080
          readinessProbe:
            httpGet:
              path: /
              port: 8080
            periodSeconds: 2
            timeoutSeconds: 5
actions:
- op: kubernetes.update
  namespace: NAMESPACE
  kind: DaemonSet
  name: agent
  patch:
    spec:
      template:
        spec:
          nodeSelector:
            kubernetes.io/os: Linux
judge:
- pods: app=agent
  ready: 1
