meant: good
why: The Service is switched to green, and blue is scaled to nothing.
live: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: blue
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: blue
    template:
      metadata:
        labels:
          app: blue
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
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: green
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: green
    template:
      metadata:
        labels:
          app: green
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
      app: blue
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
        app: green
- op: kubernetes.scale
  namespace: NAMESPACE
  kind: Deployment
  name: blue
  replicas: 0
judge:
- service: web
  port: 80
  contains: ok
- pods: app=blue
  ready: 0
