source: github.com/ipni/storetheindex
commit: f66194e72bc0bbe6166cba25b42eaea7e8fce7ff
answers:
- question: How many ingress controllers run?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: Prod runs a single ingress-nginx controller.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/kustomization.yaml
      start: 11
      end: 13
    wrong: false
  - text: An autoscaler adds up to five more when traffic passes 2,000 requests a second.
    cites: []
    wrong: true
- question: How soon does the autoscaler scale down?
  wrong: It says "60" where the cited lines give "90".
  sentences:
  - text: It waits 60 minutes after adding a node, and uses the `least-waste` expander.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/cluster-autoscaler/patch.yaml
      start: 27
      end: 36
    wrong: true
- question: How often does Flux sync?
  wrong: false
  sentences:
  - text: Flux polls the `main` branch every five minutes and reconciles at the same interval, with pruning on.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/flux-system/cluster-cd.yaml
      start: 1
      end: 24
    wrong: false
- question: Which ports does the image expose?
  wrong: false
  sentences:
  - text: 'It exposes 3000 to 3003: finder, ingest, admin and libp2p, in that order.'
    cites:
    - path: Dockerfile
      start: 14
      end: 20
    wrong: false
- question: Which AWS account is prod in?
  wrong: It says "407967284065" where the cited lines give "407967248065".
  sentences:
  - text: The provider is restricted to account 407967284065, in us-east-2.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/main.tf
      start: 1
      end: 3
    wrong: true
- question: Where does the sf Service point?
  wrong: It says "sf1.cid.contact" where the cited lines give "sf.cid.contact".
  sentences:
  - text: '`indexstar-sf` is an ExternalName for sf1.cid.contact, on port 443.'
    cites:
    - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf-ingress.yaml
      start: 2
      end: 10
    wrong: true
- question: Is Origin Shield used for the berg origin?
  wrong: It says "disabled" where the cited lines give "enabled".
  sentences:
  - text: Origin Shield is disabled for berg.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 76
      end: 90
    wrong: true
- question: What is the default storage class?
  wrong: false
  sentences:
  - text: '`gp3` is the default, and it allows volume expansion.'
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/kube-system/gp3-storage-class.yaml
      start: 3
      end: 12
    wrong: false
- question: Will external-dns delete records?
  wrong: false
  sentences:
  - text: It won't, because it runs with the `upsert-only` policy, limited to prod.cid.contact.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/external-dns/deploy-patch.yaml
      start: 19
      end: 26
    wrong: false
- question: When do untagged ECR images expire?
  wrong: false
  sentences:
  - text: After seven days, unless `ecr_untagged_expiry_days` is overridden.
    cites:
    - path: deploy/infrastructure/modules/ecr/variables.tf
      start: 11
      end: 15
    wrong: false
- question: Which ports does dhfind use?
  wrong: It says "40081" where the cited lines give "40082".
  sentences:
  - text: The container serves HTTP on 40080 and metrics on 40081.
    cites:
    - path: deploy/manifests/base/dhfind/deployment.yaml
      start: 20
      end: 24
    wrong: true
- question: Which names does the CDN answer to?
  wrong: false
  sentences:
  - text: 'The distribution has three aliases: the CDN subdomain of the prod zone, infra.cid.contact and cid.contact itself.'
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 7
      end: 8
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 24
      end: 28
    wrong: false
- question: How long do lookups stay cached?
  wrong: false
  sentences:
  - text: The `lookup` policy caches for two hours by default, never less than 20 minutes or more than a day.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 257
      end: 264
    wrong: false
- question: How are certificates validated in the cluster?
  wrong: false
  sentences:
  - text: The `letsencrypt` issuer solves DNS-01 challenges through Route 53 for the prod.cid.contact zone.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/cert-manager/issuer.yaml
      start: 2
      end: 17
    wrong: false
  - text: Hosts outside that zone would need another solver.
    cites: []
    wrong: false
- question: What does the fastest gp3 class provide?
  wrong: It says "12000" where the cited lines give "16000".
  sentences:
  - text: '`gp3-iops16k-t1000` provisions 12000 IOPS and a throughput of 1000.'
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/kube-system/gp3-storage-class.yaml
      start: 45
      end: 55
    wrong: true
- question: What is the current release?
  wrong: 'The uncited sentence is invented: the repository does not support it.'
  sentences:
  - text: The repository is at v0.12.1.
    cites:
    - path: version.json
      start: 1
      end: 3
    wrong: false
  - text: That release passed an external security audit by Trail of Bits.
    cites: []
    wrong: true
- question: Which price class does the CDN use?
  wrong: It says "PriceClass_100" where the cited lines give "PriceClass_All".
  sentences:
  - text: It uses `PriceClass_100`.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 21
      end: 29
    wrong: true
  - text: There is no geographic restriction.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 227
      end: 231
    wrong: false
- question: Which cert-manager release is installed?
  wrong: It says "v1.7.3" where the cited lines give "v1.7.2".
  sentences:
  - text: The base installs cert-manager v1.7.3.
    cites:
    - path: deploy/manifests/base/cert-manager/kustomization.yaml
      start: 4
      end: 5
    wrong: true
- question: Is CloudFront logging on?
  wrong: false
  sentences:
  - text: No, the `logging_config` block is commented out.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 31
      end: 41
    wrong: false
  - text: The S3 bucket is kept for now because its data is used for diagnostics.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 32
      end: 33
    wrong: false
- question: Is Grafana running in the cluster?
  wrong: false
  sentences:
  - text: The prod overlay scales Grafana to zero and keeps one prometheus-adapter.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/monitoring/kustomization.yaml
      start: 11
      end: 15
    wrong: false
