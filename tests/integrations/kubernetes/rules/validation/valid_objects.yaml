# Objects of many kinds that a real API server accepts. The lab's test of validity checks that, and then damages them.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  labels: {app.kubernetes.io/name: shop, tier: web}
  annotations: {example.com/owner: team-a}
spec:
  replicas: 3
  revisionHistoryLimit: 5
  minReadySeconds: 10
  progressDeadlineSeconds: 300
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector:
    matchLabels: {app: shop}
    matchExpressions: [{key: tier, operator: In, values: [web]}]
  template:
    metadata:
      labels: {app: shop, tier: web}
      annotations: {prometheus.io/scrape: "true"}
    spec:
      serviceAccountName: shop
      terminationGracePeriodSeconds: 30
      imagePullSecrets: [{name: registry}]
      securityContext: {runAsNonRoot: true, runAsUser: 1000, fsGroup: 2000, seccompProfile: {type: RuntimeDefault}}
      initContainers:
        - {name: migrate, image: "shop:1.2.3", command: [migrate], volumeMounts: [{name: scratch, mountPath: /tmp}]}
      containers:
        - name: web
          image: registry.example/shop:1.2.3
          imagePullPolicy: IfNotPresent
          args: [--port, "8080"]
          ports: [{name: http, containerPort: 8080, protocol: TCP}, {name: metrics, containerPort: 9090}]
          env:
            - {name: MODE, value: live}
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
            - {name: TOKEN, valueFrom: {secretKeyRef: {name: shop, key: token, optional: true}}}
            - {name: REGION, valueFrom: {configMapKeyRef: {name: shop, key: region}}}
          envFrom: [{configMapRef: {name: shop}}, {prefix: DB_, secretRef: {name: database}}]
          resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {cpu: 1, memory: 512Mi}}
          readinessProbe:
            httpGet: {path: /ready, port: http, scheme: HTTP, httpHeaders: [{name: X-Probe, value: ready}]}
            periodSeconds: 5
          livenessProbe: {tcpSocket: {port: 8080}, initialDelaySeconds: 10, failureThreshold: 3, successThreshold: 1}
          startupProbe: {exec: {command: [check]}, timeoutSeconds: 2}
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {name: settings, mountPath: /etc/shop/app.yaml, subPath: app.yaml, readOnly: true}
            - {name: scratch, mountPath: /tmp}
        - {name: proxy, image: "proxy:2", volumeMounts: [{name: tls, mountPath: /tls}]}
      volumes:
        - {name: settings, configMap: {name: shop, items: [{key: app.yaml, path: app.yaml, mode: 420}]}}
        - {name: tls, secret: {secretName: shop-tls, defaultMode: 256}}
        - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 64Mi}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: database}
spec:
  serviceName: database
  replicas: 3
  podManagementPolicy: Parallel
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Delete}
  selector: {matchLabels: {app: database}}
  template:
    metadata: {labels: {app: database}}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: database}}}
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 50
              podAffinityTerm: {topologyKey: topology.kubernetes.io/zone, namespaces: [shop], labelSelector: {}}
      containers:
        - name: postgres
          image: postgres:17
          ports: [{name: sql, containerPort: 5432}]
          readinessProbe: {grpc: {port: 5433}}
          volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 10Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      priorityClassName: system-node-critical
      nodeSelector: {kubernetes.io/os: linux}
      tolerations:
        - {operator: Exists}
        - {key: dedicated, operator: Equal, value: infra, effect: NoSchedule}
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
      containers:
        - name: agent
          image: agent:3
          ports: [{containerPort: 9100, hostPort: 9100}]
          securityContext: {privileged: true}
          resources: {limits: {example.com/gpu: 1}}
          volumeMounts: [{name: logs, mountPath: /logs, mountPropagation: HostToContainer}]
      volumes: [{name: logs, hostPath: {path: /var/log, type: Directory}}]
---
apiVersion: v1
kind: Pod
metadata: {name: tool, labels: {app: tool}}
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 600
  hostname: tool
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.10], searches: [shop.svc.cluster.local], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 10.0.0.5, hostnames: [legacy.example]}]
  securityContext: {sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}], supplementalGroups: [10]}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 10, preference: {matchExpressions: [{key: spot, operator: DoesNotExist}]}}
  topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: tool}}}
  initContainers: [{name: sidecar, image: "proxy:2", restartPolicy: Always, startupProbe: {tcpSocket: {port: 80}}}]
  containers: [{name: tool, image: "tool:1", workingDir: /work, volumeMounts: [{name: all, mountPath: /all}]}]
  volumes:
    - name: all
      projected:
        sources:
          - serviceAccountToken: {path: token, expirationSeconds: 3600}
          - configMap: {name: shop, items: [{key: region, path: region}]}
          - downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
    - {name: data, persistentVolumeClaim: {claimName: data}}
    - {name: share, nfs: {server: nfs.example, path: /exports}}
    - {name: vault, csi: {driver: secrets-store.csi.k8s.io, readOnly: true, volumeAttributes: {class: shop}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: import}
spec:
  parallelism: 2
  completions: 4
  completionMode: Indexed
  backoffLimit: 3
  ttlSecondsAfterFinished: 600
  podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {containerName: import, operator: In, values: [2, 3]}}]}
  template:
    spec: {restartPolicy: Never, containers: [{name: import, image: "import:1"}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "*/15 2-4 * * mon-fri"
  timeZone: Europe/London
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 120
  successfulJobsHistoryLimit: 1
  suspend: false
  jobTemplate:
    spec:
      activeDeadlineSeconds: 900
      template:
        spec: {restartPolicy: OnFailure, containers: [{name: report, image: "report:1"}]}
---
apiVersion: v1
kind: Service
metadata: {name: shop}
spec:
  type: ClusterIP
  selector: {app: shop}
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  ports: [{name: http, port: 80, targetPort: http, appProtocol: http}, {name: metrics, port: 9090, protocol: TCP}]
---
apiVersion: v1
kind: Service
metadata: {name: edge}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: [10.0.0.0/8]
  ipFamilyPolicy: SingleStack
  selector: {app: edge}
  ports: [{port: 443, targetPort: 8443, nodePort: 31443}]
---
apiVersion: v1
kind: Service
metadata: {name: database}
spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: database}, ports: [{port: 5432}]}
---
apiVersion: v1
kind: Service
metadata: {name: legacy}
spec: {type: ExternalName, externalName: legacy.example.com}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: legacy-1, labels: {kubernetes.io/service-name: legacy}}
addressType: IPv4
ports: [{name: http, port: 80, protocol: TCP}]
endpoints: [{addresses: [10.1.2.3], conditions: {ready: true}}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop, annotations: {cert-manager.io/cluster-issuer: public}}
spec:
  ingressClassName: nginx
  tls: [{hosts: [shop.example.com], secretName: shop-tls}]
  defaultBackend: {service: {name: fallback, port: {number: 80}}}
  rules:
    - host: shop.example.com
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: shop, port: {name: http}}}}
          - {path: /api/.*, pathType: ImplementationSpecific, backend: {service: {name: api, port: {number: 8080}}}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: internal}
spec: {controller: example.com/ingress}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: shop}
spec:
  podSelector: {matchLabels: {app: shop}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{namespaceSelector: {matchLabels: {team: edge}}, podSelector: {matchLabels: {app: edge}}}]
      ports: [{port: http, protocol: TCP}]
  egress:
    - to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
      ports: [{port: 5000, endPort: 5010}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  minReplicas: 3
  maxReplicas: 9
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
    - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: "100"}}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 300, selectPolicy: Min, policies: [{type: Percent, value: 10, periodSeconds: 60}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: shop}
spec: {maxUnavailable: 25%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: shop}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop}
immutable: false
data: {region: eu, app.yaml: "debug: false\n"}
binaryData: {logo.png: aGVsbG8=}
---
apiVersion: v1
kind: Secret
metadata: {name: shop-tls}
type: kubernetes.io/tls
data: {tls.crt: aGVsbG8=, tls.key: aGVsbG8=}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Filesystem
  storageClassName: fast
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: share}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteMany]
  persistentVolumeReclaimPolicy: Retain
  mountOptions: [hard]
  csi: {driver: nfs.csi.k8s.io, volumeHandle: share}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: ebs.csi.aws.com
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
parameters: {type: gp3}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: shop}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "shop:reader"}
rules: [{apiGroups: [""], resources: [configmaps], resourceNames: [shop], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: shop-metrics}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}, {apiGroups: [apps], resources: [deployments], verbs: [watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "shop:reader"}
subjects: [{kind: ServiceAccount, name: shop}, {apiGroup: rbac.authorization.k8s.io, kind: Group, name: team-a}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: shop-metrics}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shop-metrics}
subjects: [{kind: ServiceAccount, name: shop, namespace: shop}]
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop-preview
  labels: {team: shop, pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: v1.30}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: shop}
spec: {hard: {requests.cpu: "4", limits.memory: 8Gi, pods: 20}, scopes: [NotTerminating]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: shop}
spec:
  limits: [{type: Container, min: {cpu: 10m}, defaultRequest: {cpu: 100m}, default: {cpu: 500m}, max: {cpu: "2"}}]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: shop-high}
value: 1000
preemptionPolicy: Never
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: shop-policy}
webhooks:
  - name: policy.shop.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig: {service: {name: policy, namespace: shop, path: /validate, port: 443}}
    rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [carts], scope: Namespaced}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few-replicas}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments]}]
  variables: [{name: count, expression: object.spec.replicas}]
  validations: [{expression: "variables.count <= 5", message: Too many replicas, reason: Forbidden}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: few-replicas}
spec: {policyName: few-replicas, validationActions: [Deny, Audit], matchResources: {matchPolicy: Exact}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: carts.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Cart, plural: carts, singular: cart}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, finalizers: [resources-finalizer.argocd.argoproj.io]}
spec:
  project: shop
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
  source:
    repoURL: https://git.example/shop.git
    path: chart
    helm: {valueFiles: [values.yaml], parameters: [{name: tag, value: "1"}], valuesObject: {size: 2}}
  syncPolicy: {automated: {prune: true}, syncOptions: [CreateNamespace=true], retry: {limit: 3}}
---
apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata: {name: shop}
spec:
  entryPoints: [websecure]
  routes:
    - kind: Rule
      match: Host(`shop.example.com`)
      priority: 10
      middlewares: [{name: compress}]
      services: [{name: shop, kind: Service, port: 80, weight: 1}]
  tls: {secretName: shop-tls}
