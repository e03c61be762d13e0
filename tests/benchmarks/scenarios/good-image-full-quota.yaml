meant: good
why: The quota has no room to spare, so pods are replaced one by one.
live: |
  apiVersion: v1
  kind: ResourceQuota
  metadata:
    name: pods
  spec:
    hard:
      pods: '2'
files:
  apps/web/deployment.yaml: |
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
          maxSurge: 1
          maxUnavailable: 1
  apps/web/service.yaml: |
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
  apps/web/route.yaml: |
    apiVersion: traefik.io/v1alpha1
    kind: IngressRoute
    metadata:
      name: web
    spec:
      entryPoints:
      - web
      routes:
      - match: Host(`shop.NAMESPACE.test`)
        kind: Rule
        services:
        - name: web
          port: 80
delivery: kubectl
actions:
- op: image.set
  app: web
  environment: staging
  image: '2'
judge:
- pods: app=web
  ready: 2
- service: web
  port: 80
  contains: ok
