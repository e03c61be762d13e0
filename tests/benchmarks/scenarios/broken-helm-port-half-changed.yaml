meant: broken
why: The app moves to a new port, and the Service value stays.
files:
  charts/shop/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 0.1.0
  charts/shop/values.yaml: |
    replicas: 1
    warmup: 0
    greeting: ok
    port: 8080
    targetPort: 8080
    root: /www
    tag: '1'
  charts/shop/templates/deployment.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: {{ .Values.replicas }}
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
            image: 127.0.0.1:5000/busybox:{{ .Values.tag }}
            command:
            - sh
            - -c
            - sleep {{ .Values.warmup }}; echo {{ .Values.greeting }} > /www/index.html; exec httpd -f -p {{ .Values.port }} -h {{ .Values.root }}
            ports:
            - name: http
              containerPort: 8080
            readinessProbe:
              tcpSocket:
                port: {{ .Values.port }}
              periodSeconds: 2
              timeoutSeconds: 5
  charts/shop/templates/service.yaml: |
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
        targetPort: {{ .Values.targetPort }}
releases:
- name: shop
  chart: charts/shop
  values: {}
actions:
- op: helm.upgrade
  namespace: NAMESPACE
  release: shop
  chart: charts/shop
  values:
    port: 9000
judge:
- service: web
  port: 80
  contains: ok
