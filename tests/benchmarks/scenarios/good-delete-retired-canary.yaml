meant: good
why: A canary that gets no traffic is pruned.
files:
  apps/web/deployment.yaml: |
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
  apps/web/canary.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: canary
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: canary
      template:
        metadata:
          labels:
            app: canary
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
  apps/web/canarysvc.yaml: |
    apiVersion: v1
    kind: Service
    metadata:
      name: canary
    spec:
      selector:
        app: canary
      ports:
      - name: http
        port: 80
        targetPort: http
delivery: argocd-auto
actions:
- op: file.delete
  path: apps/web/canary.yaml
- op: file.delete
  path: apps/web/canarysvc.yaml
judge:
- pods: app=canary
  ready: 0
- route: shop.NAMESPACE.test
  contains: ok
