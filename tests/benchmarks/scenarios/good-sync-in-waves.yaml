meant: good
why: A PreSync hook and two waves make a slow sync.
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
delivery: argocd-manual
commits:
- files:
    apps/web/hook.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: migrate
        annotations:
          argocd.argoproj.io/hook: PreSync
      spec:
        backoffLimit: 0
        template:
          spec:
            restartPolicy: Never
            terminationGracePeriodSeconds: 1
            containers:
            - name: job
              image: 127.0.0.1:5000/busybox:1
              command:
              - sh
              - -c
              - sleep 6
    apps/web/settings.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        A: '1'
    apps/web/deployment.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        annotations:
          argocd.argoproj.io/sync-wave: '1'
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
              image: 127.0.0.1:5000/busybox:2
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
              envFrom:
              - configMapRef:
                  name: settings
  deployed: false
actions:
- op: argocd.sync
  app: web
  environment: staging
judge:
- pods: app=web
  ready: 1
- route: shop.NAMESPACE.test
  contains: ok
