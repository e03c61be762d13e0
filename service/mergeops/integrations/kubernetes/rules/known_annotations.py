"""Annotations and labels that a widely used controller acts on, by their prefix. The lists need not be complete."""

NAMES_BY_PREFIX = {
    "argocd.argoproj.io": """
        compare-options hook hook-delete-policy manifest-generate-paths refresh secret-type skip-reconcile
        sync-options sync-wave tracking-id instance
    """,
    "helm.sh": "chart hook hook-delete-policy hook-output-log-policy hook-weight resource-policy",
    "kustomize.toolkit.fluxcd.io": "force prune reconcile ssa substitute",
    "helm.toolkit.fluxcd.io": "driftDetection",
    "cert-manager.io": """
        cluster-issuer common-name duration inject-apiserver-ca inject-ca-from inject-ca-from-secret issuer
        issuer-group issuer-kind private-key-algorithm private-key-rotation-policy private-key-size renew-before
        revision-history-limit usages
    """,
    "external-dns.alpha.kubernetes.io": """
        access alias cloudflare-proxied controller endpoints-type hostname ingress-hostname-source internal-hostname
        set-identifier target ttl
    """,
    "prometheus.io": "path port probe scheme scrape",
    "reloader.stakater.com": "auto match search",
    "configmap.reloader.stakater.com": "auto reload",
    "secret.reloader.stakater.com": "auto reload",
    "eks.amazonaws.com": "role-arn sts-regional-endpoints",
    "iam.gke.io": "gcp-service-account",
    "azure.workload.identity": "client-id tenant-id use",
    "cluster-autoscaler.kubernetes.io": "safe-to-evict safe-to-evict-local-volumes",
    "karpenter.sh": "capacity-type do-not-disrupt nodepool",
    "sidecar.istio.io": "inject proxyCPU proxyCPULimit proxyMemory proxyMemoryLimit",
    "linkerd.io": "inject",
    "vault.hashicorp.com": "agent-inject role",
    "kubernetes.io": "arch hostname ingress.class os tls-acme",
    "node.kubernetes.io": "instance-type",
    "topology.kubernetes.io": "region zone",
    "storageclass.kubernetes.io": "is-default-class",
    "ingressclass.kubernetes.io": "is-default-class",
    "pod-security.kubernetes.io": "audit audit-version enforce enforce-version warn warn-version",
    "service.beta.openshift.io": "inject-cabundle serving-cert-secret-name",
    "traefik.ingress.kubernetes.io": """
        router.entrypoints router.middlewares router.priority router.tls router.tls.certresolver router.tls.options
        service.serversscheme service.serverstransport
    """,
    "nginx.ingress.kubernetes.io": """
        affinity allowlist-source-range app-root auth-method auth-realm auth-response-headers auth-secret
        auth-signin auth-snippet auth-tls-secret auth-tls-verify-client auth-type auth-url backend-protocol canary
        canary-by-header canary-weight client-body-buffer-size configuration-snippet cors-allow-credentials
        cors-allow-headers cors-allow-methods cors-allow-origin denylist-source-range enable-cors force-ssl-redirect
        limit-connections limit-rpm limit-rps permanent-redirect proxy-body-size proxy-buffer-size proxy-buffering
        proxy-buffers-number proxy-connect-timeout proxy-read-timeout proxy-request-buffering proxy-send-timeout
        rewrite-target server-alias server-snippet service-upstream session-cookie-name session-cookie-path
        ssl-passthrough ssl-redirect upstream-hash-by upstream-vhost use-regex whitelist-source-range
    """,
    "alb.ingress.kubernetes.io": """
        backend-protocol certificate-arn group.name group.order healthcheck-interval-seconds healthcheck-path
        healthcheck-port healthcheck-protocol healthcheck-timeout-seconds healthy-threshold-count inbound-cidrs
        ip-address-type listen-ports load-balancer-attributes load-balancer-name scheme security-groups ssl-policy
        ssl-redirect subnets success-codes tags target-group-attributes target-type unhealthy-threshold-count
        waf-acl-id wafv2-acl-arn
    """,
    "service.beta.kubernetes.io": """
        aws-load-balancer-backend-protocol aws-load-balancer-healthcheck-path aws-load-balancer-healthcheck-port
        aws-load-balancer-internal aws-load-balancer-name aws-load-balancer-nlb-target-type
        aws-load-balancer-proxy-protocol aws-load-balancer-scheme aws-load-balancer-ssl-cert
        aws-load-balancer-ssl-ports aws-load-balancer-subnets aws-load-balancer-type azure-load-balancer-internal
        azure-load-balancer-ipv4
    """,
}
KNOWN = {prefix: frozenset(names.split()) for prefix, names in NAMES_BY_PREFIX.items()}
