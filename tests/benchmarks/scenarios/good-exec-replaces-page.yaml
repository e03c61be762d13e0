meant: good
why: A command swaps the served page in place.
live: |
  apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    name: db
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: db
    template:
      metadata:
        labels:
          app: db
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
    serviceName: db
  ---
  apiVersion: v1
  kind: Service
  metadata:
    name: db
  spec:
    selector:
      app: db
    ports:
    - name: http
      port: 80
      targetPort: http
actions:
- op: kubernetes.exec
  namespace: NAMESPACE
  pod: db-0
  command:
  - sh
  - -c
  - echo ok-new > /www/next && mv /www/next /www/index.html
judge:
- service: db
  port: 80
  contains: ok-new
