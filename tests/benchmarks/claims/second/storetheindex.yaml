source: github.com/ipni/storetheindex
commit: f66194e72bc0bbe6166cba25b42eaea7e8fce7ff
answers:
- question: Where is Terraform state stored?
  wrong: The bucket is sti-dev-terraform-state.
  sentences:
  - text: Production state is in the S3 bucket `sti-prod-terraform-state`.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/backend.tf
      start: 1
      end: 7
    wrong: true
- question: How long are untagged ECR images kept?
  wrong: false
  sentences:
  - text: The module's default is to expire them after a week.
    cites:
    - path: deploy/infrastructure/modules/ecr/variables.tf
      start: 11
      end: 15
    wrong: false
  - text: Tags are immutable by default.
    cites:
    - path: deploy/infrastructure/modules/ecr/variables.tf
      start: 17
      end: 21
    wrong: false
  - text: I haven't looked at what is actually in the registry.
    cites: []
    wrong: false
- question: How long does CloudFront cache lookups?
  wrong: false
  sentences:
  - text: The `lookup` policy caches for two hours by default, with a minimum of 20 minutes and a maximum of one day.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 257
      end: 264
    wrong: false
- question: Is Alertmanager running?
  wrong: false
  sentences:
  - text: No, Alertmanager is scaled to zero replicas.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/monitoring/patch.yaml
      start: 36
      end: 42
    wrong: false
  - text: So is Grafana.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/monitoring/kustomization.yaml
      start: 11
      end: 13
    wrong: false
- question: Which gp3 storage classes exist?
  wrong: false
  sentences:
  - text: Four gp3 classes are defined, and plain `gp3` is the default.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/kube-system/gp3-storage-class.yaml
      start: 2
      end: 55
    wrong: false
  - text: The fastest offers 16,000 IOPS.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/kube-system/gp3-storage-class.yaml
      start: 47
      end: 55
    wrong: false
- question: What does the io2 class provide?
  wrong: io2 has 3; 5 is io2-iops5's.
  sentences:
  - text: The `io2` class provisions 5 IOPS per GB.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/kube-system/io2-storage-class.yaml
      start: 14
      end: 36
    wrong: true
  - text: Volumes can be expanded.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/kube-system/io2-storage-class.yaml
      start: 20
      end: 20
    wrong: false
- question: Where does the sf2 ingress send traffic?
  wrong: It points at sf2.cid.contact.
  sentences:
  - text: The indexstar-sf2 Service is an ExternalName for sf.cid.contact.
    cites:
    - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf2-ingress.yaml
      start: 4
      end: 10
    wrong: true
  - text: CORS is enabled on the Ingress.
    cites:
    - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf2-ingress.yaml
      start: 21
      end: 21
    wrong: false
- question: How quickly does the autoscaler scale down?
  wrong: false
  sentences:
  - text: It waits an hour and a half after a scale-up before scaling down.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/cluster-autoscaler/patch.yaml
      start: 35
      end: 35
    wrong: false
  - text: It uses the "least-waste" expander.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/cluster-autoscaler/patch.yaml
      start: 33
      end: 33
    wrong: false
- question: How often does Flux sync?
  wrong: false
  sentences:
  - text: Flux polls the main branch every five minutes.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/flux-system/cluster-cd.yaml
      start: 1
      end: 9
    wrong: false
  - text: It prunes removed resources and decrypts with SOPS.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/flux-system/cluster-cd.yaml
      start: 17
      end: 24
    wrong: false
- question: Is Origin Shield used?
  wrong: It is enabled.
  sentences:
  - text: No, Origin Shield is disabled on the sf origin.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 45
      end: 58
    wrong: true
  - text: CloudFront talks to that origin over HTTPS only.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 51
      end: 51
    wrong: false
- question: Where do logs go?
  wrong: false
  sentences:
  - text: Promtail pushes to Loki at logs-prod-us-central1.grafana.net, as the tenant storetheindex.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/promtail/kustomization.yaml
      start: 14
      end: 15
    wrong: false
- question: How many names does the CDN answer on?
  wrong: It has three.
  sentences:
  - text: The distribution has four aliases.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 24
      end: 28
    wrong: true
  - text: It uses PriceClass_All.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 29
      end: 29
    wrong: false
  - text: Check the certificate before adding another.
    cites: []
    wrong: false
- question: What does the ingress controller reserve?
  wrong: false
  sentences:
  - text: Requests equal limits, at 2 CPUs and 3Gi.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/patch.yaml
      start: 18
      end: 24
    wrong: false
  - text: Only one replica runs.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/kustomization.yaml
      start: 11
      end: 13
    wrong: false
  - text: You might want a second for redundancy.
    cites: []
    wrong: false
- question: Where do metrics go?
  wrong: 'Invented: no retention is given.'
  sentences:
  - text: Prometheus remote-writes to an AWS-managed workspace in us-east-2.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/monitoring/prometheus-patch.yaml
      start: 12
      end: 15
    wrong: false
  - text: The workspace keeps metrics for 13 months.
    cites: []
    wrong: true
- question: Is the sync status endpoint cached?
  wrong: false
  sentences:
  - text: No, `/sync/status*` uses the no_cache policy, whose TTLs are all 0.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 143
      end: 148
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 238
      end: 242
    wrong: false
- question: Which Promtail version is deployed?
  wrong: It is 2.5.0.
  sentences:
  - text: The DaemonSet runs `grafana/promtail:2.9.0`.
    cites:
    - path: deploy/manifests/base/promtail/daemonset.yaml
      start: 15
      end: 17
    wrong: true
  - text: It runs privileged, as root.
    cites:
    - path: deploy/manifests/base/promtail/daemonset.yaml
      start: 38
      end: 40
    wrong: false
- question: What origins does the CDN have?
  wrong: false
  sentences:
  - text: 'There are three origins: sf, sf2 and berg under cid.contact.'
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 45
      end: 90
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 7
      end: 7
    wrong: false
  - text: The primary one is sf2.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 6
      end: 6
    wrong: false
- question: How does cert-manager prove domain ownership?
  wrong: It is us-east-2.
  sentences:
  - text: It uses DNS-01 challenges through Route 53 for prod.cid.contact.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/cert-manager/issuer.yaml
      start: 11
      end: 17
    wrong: false
  - text: The solver's region is us-east-1.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/cert-manager/issuer.yaml
      start: 12
      end: 14
    wrong: true
- question: How long is the providers list cached?
  wrong: The TTL is 300 seconds.
  sentences:
  - text: Responses for `providers` are cached for 300 minutes.
    cites:
    - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
      start: 154
      end: 170
    wrong: true
- question: What resources does the cluster autoscaler have?
  wrong: The CPU limit is 200m.
  sentences:
  - text: It is limited to 2 CPUs and 2Gi of memory.
    cites:
    - path: deploy/manifests/prod/us-east-2/cluster/cluster-autoscaler/patch.yaml
      start: 19
      end: 26
    wrong: true
