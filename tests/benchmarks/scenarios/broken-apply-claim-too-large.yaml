meant: broken
why: The claim asks for more than the only volume has.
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
actions:
- op: kubernetes.apply
  namespace: NAMESPACE
  manifest: |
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
          storage: 5Gi
    ---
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
            volumeMounts:
            - name: d
              mountPath: /data
          volumes:
          - name: d
            persistentVolumeClaim:
              claimName: data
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
judge:
- claim: data
  phase: Bound
- service: web
  port: 80
  contains: ok
