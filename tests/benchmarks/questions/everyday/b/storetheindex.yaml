source: github.com/ipni/storetheindex
commit: f66194e72bc0bbe6166cba25b42eaea7e8fce7ff
questions:
- question: Will external-dns delete a record if I remove an ingress?
  kind: other
  answer: No, its policy is upsert-only.
  values:
  - upsert-only
  lines:
  - path: deploy/manifests/prod/us-east-2/cluster/external-dns/deploy-patch.yaml
    line: 24
- question: ingress-nginx replicas
  kind: value
  answer: The controller has 1 replica.
  values:
  - '1'
  lines:
  - path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/kustomization.yaml
    line: 13
- question: who switched the cloudfront primary origin to the direct sf2 connection?
  kind: history
  answer: Bartłomiej Święcki, on 2026-04-13 in 685b50c.
  values:
  - 685b50c
  lines: []
- question: How much memory does the nginx ingress controller get?
  kind: value
  answer: 3Gi, as both request and limit.
  values:
  - 3Gi
  lines:
  - path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/patch.yaml
    line: 21
  - path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/patch.yaml
    line: 24
- question: why is replicaExternalLabelName empty in prometheus?
  kind: other
  answer: To leave out the prometheus_replica label, which would duplicate metrics with more than one replica.
  values:
  - duplicate
  lines:
  - path: deploy/manifests/prod/us-east-2/cluster/monitoring/prometheus-patch.yaml
    line: 9
  - path: deploy/manifests/prod/us-east-2/cluster/monitoring/prometheus-patch.yaml
    line: 10
- question: How long does cloudfront cache 404s for?
  kind: value
  answer: For 1200 seconds, 20 minutes.
  values:
  - '1200'
  lines:
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 94
- question: We're decommissioning berg.cid.contact. What still points to it?
  kind: uses
  answer: The indexstar-berg ExternalName Service and an origin of the CloudFront distribution.
  values:
  - indexstar-berg
  - CloudFront
  lines:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/berg-ingress.yaml
    line: 8
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 78
- question: promtail version in prod?
  kind: value
  answer: It runs grafana/promtail:2.5.0.
  values:
  - 2.5.0
  lines:
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 17
- question: which flux release is the cluster bootstrapped with
  kind: value
  answer: Flux v0.28.5.
  values:
  - 0.28.5
  lines:
  - path: deploy/manifests/base/flux-system/kustomization.yaml
    line: 7
- question: which ingresses depend on the letsencrypt cluster issuer
  kind: uses
  answer: indexstar-berg, indexstar-sf and indexstar-sf2.
  values:
  - indexstar-berg
  - indexstar-sf
  - indexstar-sf2
  lines:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/berg-ingress.yaml
    line: 19
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf-ingress.yaml
    line: 19
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf2-ingress.yaml
    line: 19
- question: what's PROMTAIL_URL in prod
  kind: value
  answer: It is https://logs-prod-us-central1.grafana.net/loki/api/v1/push.
  values:
  - logs-prod-us-central1.grafana.net
  lines:
  - path: deploy/manifests/prod/us-east-2/cluster/promtail/kustomization.yaml
    line: 14
- question: why is the cid.contact cert created in us-east-1 when everything else is us-east-2
  kind: other
  answer: CloudFront requires its certificate to be in us-east-1.
  values:
  - CloudFront
  lines:
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 348
- question: what needs the promtail-auth secret?
  kind: uses
  answer: The promtail DaemonSet, through envFrom.
  values:
  - promtail
  lines:
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 30
- question: what email are the letsencrypt expiry notices going to?
  kind: value
  answer: They go to bedrock@protocol.ai.
  values:
  - bedrock@protocol.ai
  lines:
  - path: deploy/manifests/prod/us-east-2/cluster/cert-manager/issuer.yaml
    line: 8
- question: which storage class do i get if i dont specify one
  kind: other
  answer: gp3 is marked as the default.
  values:
  - gp3
  lines:
  - path: deploy/manifests/prod/us-east-2/cluster/kube-system/gp3-storage-class.yaml
    line: 5
  - path: deploy/manifests/prod/us-east-2/cluster/kube-system/gp3-storage-class.yaml
    line: 7
- question: certmanager version?
  kind: value
  answer: cert-manager is at v1.7.2.
  values:
  - 1.7.2
  lines:
  - path: deploy/manifests/base/cert-manager/kustomization.yaml
    line: 5
- question: is grafana running in the cluster?
  kind: other
  answer: No, it is scaled to 0 replicas.
  values: []
  lines:
  - path: deploy/manifests/prod/us-east-2/cluster/monitoring/kustomization.yaml
    line: 13
- question: where's the terraform state kept
  kind: other
  answer: In the S3 bucket sti-dev-terraform-state.
  values:
  - sti-dev-terraform-state
  lines:
  - path: deploy/infrastructure/prod/us-east-2/backend.tf
    line: 3
  - path: deploy/infrastructure/common/backend.tf
    line: 3
- question: How is the ACM certificate validated?
  kind: other
  answer: By hand, with CNAME records in Cloudflare.
  values:
  - CNAME
  lines:
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 355
- question: When did the ingress-nginx replica count last change?
  kind: history
  answer: On 2024-12-25, by Masih H. Derkani in 71b4313, from 0 to 1.
  values:
  - 71b4313
  lines: []
