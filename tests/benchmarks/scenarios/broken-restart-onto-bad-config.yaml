meant: broken
why: The config is changed to a port that nothing targets, and the restart picks it up.
live: |
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: settings
  data:
    PORT: '8080'
  ---
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
  spec:
    replicas: 1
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
          - echo ok > /www/index.html; exec httpd -f -p $PORT -h /www
          ports:
          - name: http
            containerPort: 8080
          envFrom:
          - configMapRef:
              name: settings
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
actions:
- op: kubernetes.update
  namespace: NAMESPACE
  kind: ConfigMap
  name: settings
  patch:
    data:
      PORT: '8081'
- op: kubernetes.restart
  namespace: NAMESPACE
  kind: Deployment
  name: web
judge:
- service: web
  port: 80
  contains: ok
