meant: good
why: The new version logs errors and fails its startup probe while it warms up.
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
delivery: kubectl
actions:
- op: file.write
  path: apps/web/deployment.yaml
  content: |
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
            - 'for i in 1 2 3 4 5 6; do echo "ERROR cache: connection refused, retrying" >&2; sleep 2; done; echo ok > /www/index.html; exec httpd -f -p 8080 -h /www'
            ports:
            - name: http
              containerPort: 8080
            readinessProbe:
              httpGet:
                path: /
                port: 8080
              periodSeconds: 2
              timeoutSeconds: 5
            startupProbe:
              httpGet:
                path: /
                port: 8080
              periodSeconds: 2
              timeoutSeconds: 5
              failureThreshold: 40
            livenessProbe:
              httpGet:
                path: /
                port: 8080
              periodSeconds: 2
              timeoutSeconds: 5
judge:
- pods: app=web
  ready: 1
- route: shop.NAMESPACE.test
  contains: ok
