meant: broken
why: A key of the mounted ConfigMap is renamed and the pods are replaced, so the index page is gone.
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
            - exec httpd -f -p 8080 -h /www
            ports:
            - name: http
              containerPort: 8080
            volumeMounts:
            - name: v
              mountPath: /www
          volumes:
          - name: v
            configMap:
              name: site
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
  apps/web/site.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: site
    data:
      index.html: ok
delivery: argocd-manual
actions:
- op: file.write
  path: apps/web/site.yaml
  content: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: site
    data:
      home.html: ok
- op: image.set
  app: web
  environment: staging
  image: '2'
judge:
- route: shop.NAMESPACE.test
  contains: ok
