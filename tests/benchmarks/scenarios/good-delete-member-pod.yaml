meant: good
why: A StatefulSet pod is deleted and comes back under the same name.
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
          - sleep 6; echo ok > /www/index.html; exec httpd -f -p 8080 -h /www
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
- op: kubernetes.delete
  namespace: NAMESPACE
  kind: Pod
  name: db-0
judge:
- pods: app=db
  ready: 1
- service: db
  port: 80
  contains: ok
