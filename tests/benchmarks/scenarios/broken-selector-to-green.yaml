meant: broken
why: The Service is switched to a colour that no pod has.
live: |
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
          colour: blue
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
  ---
  apiVersion: v1
  kind: Service
  metadata:
    name: web
  spec:
    selector:
      app: web
      colour: blue
    ports:
    - name: http
      port: 80
      targetPort: http
actions:
- op: kubernetes.update
  namespace: NAMESPACE
  kind: Service
  name: web
  patch:
    spec:
      selector:
        colour: green
judge:
- service: web
  port: 80
  contains: ok
