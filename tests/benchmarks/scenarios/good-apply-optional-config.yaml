meant: good
why: The pod names a ConfigMap that is absent but optional, after a slow init container.
files:
  new/shop/all.yaml: |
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
            envFrom:
            - configMapRef:
                name: overrides
                optional: true
          initContainers:
          - name: prepare
            image: 127.0.0.1:5000/busybox:1
            command:
            - sleep
            - '14'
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
- op: kubernetes.apply
  namespace: NAMESPACE
  path: new/shop/all.yaml
judge:
- pods: app=web
  ready: 1
- service: web
  port: 80
  contains: ok
