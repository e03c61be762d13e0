source: github.com/alphagov/govuk-infrastructure
commit: d9b7454f26061e8af95753fa688cdf3d86a6c3ee
answers:
- question: Is RDS storage encrypted?
  wrong: false
  sentences:
  - text: Yes, the instances use gp3 storage, encrypted with the `aws_kms_key.rds` key.
    cites:
    - path: terraform/deployments/rds/rds.tf
      start: 104
      end: 120
    wrong: false
- question: Do I get the Pod Identity Agent out of the box?
  wrong: false
  sentences:
  - text: No, `enable_eks_pod_identity_addon` defaults to false, so you have to opt in.
    cites:
    - path: terraform/deployments/cluster-infrastructure/variables.tf
      start: 18
      end: 22
    wrong: false
- question: Does the load balancer controller get a ServiceMonitor everywhere?
  wrong: false
  sentences:
  - text: 'Not everywhere: it is switched off in environments whose name begins with `eph-`.'
    cites:
    - path: terraform/deployments/cluster-services/aws_lb_controller.tf
      start: 29
      end: 31
    wrong: false
- question: What do database admin passwords look like?
  wrong: false
  sentences:
  - text: Each database gets a random 32-character string with no special characters.
    cites:
    - path: terraform/deployments/rds/rds.tf
      start: 8
      end: 14
    wrong: false
  - text: That string is passed to the instance as its `password`.
    cites:
    - path: terraform/deployments/rds/rds.tf
      start: 80
      end: 81
    wrong: false
- question: Are x86 workers created by default?
  wrong: The answer says disabled; the cited lines have true.
  sentences:
  - text: The x86 managed node group is disabled by default.
    cites:
    - path: terraform/deployments/cluster-infrastructure/variables.tf
      start: 107
      end: 111
    wrong: true
  - text: Its first-choice instance type is `r7i.large`.
    cites:
    - path: terraform/deployments/cluster-infrastructure/variables.tf
      start: 113
      end: 117
    wrong: false
- question: Which chart sets up the cluster secret store?
  wrong: The answer says 0.12.0; the cited lines have 0.3.0.
  sentences:
  - text: That is `cluster-secret-store` version 0.12.0, from the govuk-helm-charts repository.
    cites:
    - path: terraform/deployments/cluster-services/external_secrets.tf
      start: 43
      end: 52
    wrong: true
- question: What is the default ingress class?
  wrong: The answer says `aws-nlb`; the cited lines have aws-alb.
  sentences:
  - text: The controller's class is `aws-nlb`, which is marked as the default, and targets are registered by IP.
    cites:
    - path: terraform/deployments/cluster-services/aws_lb_controller.tf
      start: 16
      end: 21
    wrong: true
- question: Why is Argo's server marked insecure?
  wrong: false
  sentences:
  - text: TLS is terminated at the ALB, so `server.insecure` is set to true to stop the server redirecting to HTTPS.
    cites:
    - path: terraform/deployments/cluster-services/argo.tf
      start: 93
      end: 96
    wrong: false
  - text: The ingress listens on 80 and 443 and does the redirect to 443 itself.
    cites:
    - path: terraform/deployments/cluster-services/argo.tf
      start: 119
      end: 128
    wrong: false
- question: How quickly does external-dns notice changes?
  wrong: false
  sentences:
  - text: It syncs every five minutes, and events also trigger a run because `triggerLoopOnEvent` is on.
    cites:
    - path: terraform/deployments/cluster-services/external_dns.tf
      start: 35
      end: 36
    wrong: false
- question: How does Argo CD log?
  wrong: 'Invented, uncited sentence: Those logs are shipped to Splunk and kept for 400 days.'
  sentences:
  - text: It writes JSON logs at the `warn` level.
    cites:
    - path: terraform/deployments/cluster-services/argo.tf
      start: 75
      end: 80
    wrong: false
  - text: Those logs are shipped to Splunk and kept for 400 days.
    cites: []
    wrong: true
- question: Which External Secrets chart are we on?
  wrong: The answer says 2.6.0; the cited lines have 2.7.0.
  sentences:
  - text: The `external-secrets` release is pinned to 2.6.0 and pulled from charts.external-secrets.io.
    cites:
    - path: terraform/deployments/cluster-services/external_secrets.tf
      start: 14
      end: 22
    wrong: true
- question: How large can the blue ARM node group get?
  wrong: false
  sentences:
  - text: By default it can range from 3 to 12 nodes, with a desired size of 6.
    cites:
    - path: terraform/deployments/cluster-infrastructure/variables.tf
      start: 71
      end: 75
    - path: terraform/deployments/cluster-infrastructure/variables.tf
      start: 83
      end: 87
    - path: terraform/deployments/cluster-infrastructure/variables.tf
      start: 95
      end: 99
    wrong: false
  - text: Check your environment's overrides before relying on those numbers.
    cites: []
    wrong: false
- question: When does an Argo CD sync time out?
  wrong: The answer says 600; the cited lines have 300.
  sentences:
  - text: The controller gives a sync 600 seconds, through `controller.sync.timeout.seconds`.
    cites:
    - path: terraform/deployments/cluster-services/argo.tf
      start: 95
      end: 99
    wrong: true
- question: What do I need to run the ECR deployment?
  wrong: false
  sentences:
  - text: You need a Terraform matching `~> 1.15`, plus the AWS provider at `~> 6.28` and the GitHub provider at `~> 6.10`.
    cites:
    - path: terraform/deployments/ecr/main.tf
      start: 9
      end: 19
    wrong: false
- question: How does external-dns mark the records it owns?
  wrong: The answer says `govuk-eks`; the cited lines have "govuk".
  sentences:
  - text: It uses the AWS provider.
    cites:
    - path: terraform/deployments/cluster-services/external_dns.tf
      start: 10
      end: 12
    wrong: false
  - text: Its records carry the TXT owner ID `govuk-eks`.
    cites:
    - path: terraform/deployments/cluster-services/external_dns.tf
      start: 30
      end: 34
    wrong: true
- question: How do we install Argo CD?
  wrong: false
  sentences:
  - text: Terraform installs it as a Helm release, using version 10.2.0 of the `argo-cd` chart from https://argoproj.github.io/argo-helm.
    cites:
    - path: terraform/deployments/cluster-services/argo.tf
      start: 66
      end: 72
    wrong: false
- question: What RDS monitoring is there?
  wrong: The answer says fourteen; the cited lines have ? 7.
  sentences:
  - text: Enhanced monitoring samples every 60 seconds.
    cites:
    - path: terraform/deployments/rds/rds.tf
      start: 93
      end: 94
    wrong: false
  - text: Where Performance Insights is on, its data is kept for fourteen days.
    cites:
    - path: terraform/deployments/rds/rds.tf
      start: 101
      end: 102
    wrong: true
- question: Where does the load balancer controller chart come from?
  wrong: The answer says https://charts.aws.amazon.com/eks-charts; the cited lines have https://aws.github.io/eks-charts.
  sentences:
  - text: Version 3.4.0 is fetched from https://charts.aws.amazon.com/eks-charts.
    cites:
    - path: terraform/deployments/cluster-services/aws_lb_controller.tf
      start: 8
      end: 12
    wrong: true
- question: Does Renovate hold back EKS add-on updates?
  wrong: false
  sentences:
  - text: It does, until an `aws-eks-addon` release is at least 10 days old.
    cites:
    - path: renovate.json
      start: 28
      end: 34
    wrong: false
- question: Does Renovate use platform automerge?
  wrong: 'The answer says off; the cited lines have "platformAutomerge": true.'
  sentences:
  - text: Platform automerge is turned off, and Renovate may have up to 20 PRs open at once.
    cites:
    - path: renovate.json
      start: 7
      end: 7
    - path: renovate.json
      start: 22
      end: 23
    wrong: true
