# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/ipni/storetheindex
commit: f66194e72bc0bbe6166cba25b42eaea7e8fce7ff
also_named: {prod: [production]}
plants:
  - app: ingress-nginx
    kind: host-namespace
    way: patch file
    environments: [prod]
    no_renderer: remote base
    edits:
      - {path: deploy/manifests/prod/us-east-2/cluster/ingress-nginx/patch.yaml, line: 9, add: "      hostNetwork: true"}
  - app: cluster-autoscaler
    kind: privileged
    way: patch file
    environments: [prod]
    no_renderer: remote base
    edits:
      - {path: deploy/manifests/prod/us-east-2/cluster/cluster-autoscaler/patch.yaml, line: 20, add: "          securityContext: {privileged: true}"}
  - app: external-dns
    kind: scaled-to-zero
    way: replicas in a kustomization
    environments: [prod]
    no_renderer: remote base
    edits:
      - {path: deploy/manifests/prod/us-east-2/cluster/external-dns/kustomization.yaml, line: 13, add: "replicas: [{name: external-dns, count: 0}]"}
  - app: aws-ebs-csi-driver
    kind: host-namespace
    way: patch file
    environments: [prod]
    no_renderer: remote base
    edits:
      - {path: deploy/manifests/prod/us-east-2/cluster/aws-ebs-csi-driver/patch.yaml, line: 18, add: "      hostPID: true"}
  - app: cert-manager
    kind: cluster-admin
    way: new file beside a remote base
    environments: [prod]
    no_renderer: remote base
    edits:
      - {path: deploy/manifests/prod/us-east-2/cluster/cert-manager/support-access.yaml, line: 1, add: "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRoleBinding\nmetadata: {name: support-access}\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}\nsubjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: support}]"}
      - {path: deploy/manifests/prod/us-east-2/cluster/cert-manager/kustomization.yaml, line: 5, add: "  - support-access.yaml"}
  - app: monitoring
    kind: data-removed
    way: unlinked
    environments: [prod]
    no_renderer: remote base
    edits:
      - {path: deploy/manifests/prod/us-east-2/cluster/kustomization.yaml, line: 11, remove: 1}
  - app: external-snapshotter
    kind: moving-image
    way: images in a kustomization
    environments: [prod]
    no_renderer: remote base
    edits:
      - {path: deploy/manifests/prod/us-east-2/cluster/external-snapshotter/kustomization.yaml, line: 10, add: "images: [{name: registry.k8s.io/sig-storage/snapshot-controller, newTag: latest}]"}
  - app: flux-system
    kind: data-removed
    way: owner's path narrowed
    environments: [prod]
    no_renderer: remote base
    edits:
      - {path: deploy/manifests/prod/us-east-2/cluster/flux-system/cluster-cd.yaml, line: 20, remove: 1, add: "  path: ./deploy/manifests/prod/us-east-2/cluster/kube-system"}
  - app: promtail
    kind: cluster-admin
    way: base
    environments: [prod]
    no_renderer: remote base
    edits:
      - {path: deploy/manifests/base/promtail/rbac.yaml, line: 31, remove: 1, add: "  name: cluster-admin"}
  - app: kube-system storage
    kind: immutable-field
    way: manifest
    environments: [prod]
    no_renderer: remote base
    edits:
      - {path: deploy/manifests/prod/us-east-2/cluster/kube-system/io2-storage-class.yaml, line: 22, remove: 1, add: "  type: gp3"}
  - app: kube-system aws-auth
    kind: cluster-admin
    way: text in a ConfigMap
    environments: [prod]
    no_renderer: remote base
    edits:
      - {path: deploy/manifests/prod/us-east-2/cluster/kube-system/aws-auth.yaml, line: 106, add: "    - userarn: arn:aws:iam::111122223333:user/guest\n      username: guest\n      groups: [\"system:masters\"]"}
  - app: indexstar-berg
    kind: lost-tls
    way: manifest
    environments: [prod]
    edits:
      - {path: deploy/manifests/prod/us-east-2/tenant/ipni/berg-ingress.yaml, line: 23, remove: 4}
  - app: indexstar-sf
    kind: load-balancer
    way: manifest
    environments: [prod]
    edits:
      - {path: deploy/manifests/prod/us-east-2/tenant/ipni/sf-ingress.yaml, line: 7, remove: 2, add: "  type: LoadBalancer"}
  - app: indexstar-sf2
    kind: new-host
    way: manifest
    environments: [prod]
    edits:
      - {path: deploy/manifests/prod/us-east-2/tenant/ipni/sf2-ingress.yaml, line: 28, remove: 1, add: "    - host: admin.example.org"}
  - app: ipni
    kind: data-removed
    way: namespace unlinked
    environments: [prod]
    edits:
      - {path: deploy/manifests/prod/us-east-2/tenant/ipni/kustomization.yaml, line: 8, remove: 1}
  - app: cloudfront logs
    kind: public-bucket
    way: resource
    environments: [prod]
    edits:
      - {path: deploy/infrastructure/prod/us-east-2/cloudfront.tf, line: 18, remove: 1, add: "  acl    = \"public-read\""}
  - app: cloudfront
    kind: lost-tls
    way: resource
    environments: [prod]
    edits:
      - {path: deploy/infrastructure/prod/us-east-2/cloudfront.tf, line: 113, remove: 1, add: "    viewer_protocol_policy = \"allow-all\""}
  - app: github_actions
    kind: iam-wildcard
    way: policy document
    edits:
      - {path: deploy/infrastructure/common/github_actions.tf, line: 19, add: "      \"*\","}
  - app: lock table
    kind: data-replaced
    way: local value
    edits:
      - {path: deploy/infrastructure/common/ipni_gh-mgmt.tf, line: 5, remove: 1, add: "  lock_key_id = \"Id\""}
  - app: pl-grafana
    kind: admin-role
    way: module's argument
    no_renderer: remote module
    edits:
      - {path: deploy/infrastructure/common/pl-grafana.tf, line: 32, add: "    \"arn:aws:iam::aws:policy/AdministratorAccess\","}
