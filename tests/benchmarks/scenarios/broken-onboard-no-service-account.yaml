meant: broken
why: The new app names a ServiceAccount that nobody made, so it has no pods.
files:
  new/shop/deployment.yaml: |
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
          serviceAccountName: shop
  new/shop/service.yaml: |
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
- op: argocd.onboard
  namespace: NAMESPACE
  app: NAMESPACE-new
  repository: REPOSITORY
  path: new/shop
  target_revision: main
  project: default
  create_project: false
  register_repository: false
  auto_sync: true
judge:
- service: web
  port: 80
  contains: ok
