meant: broken
why: The app takes a lock on its shared volume, so the second replica keeps exiting.
live: |
  apiVersion: v1
  kind: PersistentVolume
  metadata:
    name: NAMESPACE-data
  spec:
    capacity:
      storage: 1Gi
    accessModes:
    - ReadWriteOnce
    storageClassName: NAMESPACE-local
    hostPath:
      path: /tmp/NAMESPACE/data
      type: DirectoryOrCreate
  ---
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    name: data
  spec:
    accessModes:
    - ReadWriteOnce
    storageClassName: NAMESPACE-local
    resources:
      requests:
        storage: 1Gi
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
            - '[ -s /data/lock ] || hostname > /data/lock; [ "$(cat /data/lock)" = "$(hostname)" ] || { echo database is locked; exit 1; }; echo ok > /www/index.html; exec httpd -f -p 8080 -h /www'
            ports:
            - name: http
              containerPort: 8080
            readinessProbe:
              httpGet:
                path: /
                port: 8080
              periodSeconds: 2
              timeoutSeconds: 5
            volumeMounts:
            - name: d
              mountPath: /data
          volumes:
          - name: d
            persistentVolumeClaim:
              claimName: data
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
- op: scale
  app: web
  environment: staging
  replicas: 2
judge:
- pods: app=web
  ready: 2
