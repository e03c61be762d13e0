meant: good
why: A restart works, while an unrelated workload was crashing already.
live: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: web
    template:
      metadata:
        labels:
          app: web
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
    strategy:
      rollingUpdate:
        maxSurge: 0
        maxUnavailable: 1
  ---
  apiVersion: v1
  kind: Service
  metadata:
    name: web
  spec:
    selector:
      app: web
    ports:
    - name: http
      port: 80
      targetPort: http
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: reports
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: reports
    template:
      metadata:
        labels:
          app: reports
      spec:
        terminationGracePeriodSeconds: 1
        containers:
        - name: app
          image: 127.0.0.1:5000/busybox:1
          command:
          - sh
          - -c
          - exit 1
          ports:
          - name: http
            containerPort: 8080
starts_healthy: false
actions:
- op: kubernetes.restart
  namespace: NAMESPACE
  kind: Deployment
  name: web
judge:
- pods: app=web
  ready: 2
- service: web
  port: 80
  contains: ok
