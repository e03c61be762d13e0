source: github.com/ipni/storetheindex
commit: f66194e72bc0bbe6166cba25b42eaea7e8fce7ff
questions:
- question: where did the EKS cluster terraform go?? which commit removed it
  kind: history
  answer: 5b92b97, by Bartłomiej Święcki on 2026-04-28.
  values:
  - 5b92b97
  lines: []
- question: anything in the k8s manifests pointing at berg.cid.contact?
  kind: uses
  answer: Yes, the ExternalName Service indexstar-berg.
  values:
  - indexstar-berg
  lines:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/berg-ingress.yaml
    line: 4
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/berg-ingress.yaml
    line: 8
- question: what go version does the docker image build with
  kind: state
  answer: Go 1.26.
  values:
  - '1.26'
  lines:
  - path: Dockerfile
    line: 1
- question: which paths use the lookup cache policy
  kind: uses
  answer: multihash/* and cid/*.
  values:
  - multihash/*
  - cid/*
  lines:
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 120
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 126
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 133
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 137
- question: promtail version in prod?
  kind: state
  answer: 2.5.0.
  values:
  - 2.5.0
  lines:
  - path: deploy/manifests/base/promtail/daemonset.yaml
    line: 17
- question: which commit stopped caching /sync/status on cloudfront?
  kind: history
  answer: f66194e, by Bartłomiej Święcki, authored on 2026-08-03.
  values:
  - f66194e
  lines: []
- question: whats the difference between the io2 and io2-iops5 storage classes
  kind: difference
  answer: iopsPerGB is 3 for io2 and 5 for io2-iops5.
  values:
  - iopsPerGB
  - '3'
  - '5'
  lines:
  - path: deploy/manifests/prod/us-east-2/cluster/kube-system/io2-storage-class.yaml
    line: 23
  - path: deploy/manifests/prod/us-east-2/cluster/kube-system/io2-storage-class.yaml
    line: 35
- question: where's the terraform state for prod kept
  kind: other
  answer: In the S3 bucket sti-dev-terraform-state, key sti/prod/us-east-2/terraform.tfstate.
  values:
  - sti-dev-terraform-state
  lines:
  - path: deploy/infrastructure/prod/us-east-2/backend.tf
    line: 3
  - path: deploy/infrastructure/prod/us-east-2/backend.tf
    line: 4
- question: where do the prod logs get shipped?
  kind: state
  answer: To Grafana's Loki at logs-prod-us-central1.grafana.net.
  values:
  - logs-prod-us-central1.grafana.net
  lines:
  - path: deploy/manifests/prod/us-east-2/cluster/promtail/kustomization.yaml
    line: 14
- question: how long does the CDN cache 404s?
  kind: state
  answer: 1200 seconds.
  values:
  - '1200'
  lines:
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 94
- question: which origin is cloudfront sending cid.contact traffic to right now
  kind: state
  answer: sf2 (sf2.cid.contact).
  values:
  - sf2
  lines:
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 6
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 62
- question: what's the memory limit on the nginx ingress controler
  kind: state
  answer: 3Gi.
  values:
  - 3Gi
  lines:
  - path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/patch.yaml
    line: 21
- question: who did the relayx v1.0.5 upgrade
  kind: history
  answer: Andrew Gillis, on 2026-08-06 in 47e1275.
  values:
  - Andrew Gillis
  lines: []
- question: is /providers cached for as long as the cid lookups are?
  kind: difference
  answer: 'No: providers has a default TTL of 300 seconds, lookups 7200.'
  values:
  - '300'
  - '7200'
  lines:
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 168
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 263
- question: Which flux release do the manifests install?
  kind: state
  answer: v0.28.5.
  values:
  - 0.28.5
  lines:
  - path: deploy/manifests/base/flux-system/kustomization.yaml
    line: 7
- question: how do I encrypt a secret file before commiting it
  kind: other
  answer: 'With SOPS, from the environment''s directory: sops -e my-secret.txt > my-secret.encrypted.'
  values:
  - sops -e
  lines:
  - path: deploy/manifests/README.md
    line: 35
- question: what ingresses depend on the letsencrypt cluster issuer?
  kind: uses
  answer: indexstar-berg, indexstar-sf and indexstar-sf2.
  values:
  - berg
  - sf
  - sf2
  lines:
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/berg-ingress.yaml
    line: 19
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf-ingress.yaml
    line: 19
  - path: deploy/manifests/prod/us-east-2/tenant/ipni/sf2-ingress.yaml
    line: 19
- question: Why is the cid.contact cert in us-east-1 when everything else is us-east-2?
  kind: other
  answer: CloudFront requires its certificate to be in us-east-1.
  values:
  - CloudFront
  lines:
  - path: deploy/infrastructure/prod/us-east-2/cloudfront.tf
    line: 348
- question: who gets the letsencrypt expiry emails
  kind: state
  answer: bedrock@protocol.ai.
  values:
  - bedrock@protocol.ai
  lines:
  - path: deploy/manifests/prod/us-east-2/cluster/cert-manager/issuer.yaml
    line: 8
- question: Do dhfind and indexstar use the same readiness path?
  kind: difference
  answer: 'No: dhfind uses /ready and indexstar /health.'
  values:
  - /ready
  - /health
  lines:
  - path: deploy/manifests/base/dhfind/deployment.yaml
    line: 28
  - path: deploy/manifests/base/indexstar/deployment.yaml
    line: 33
