source: github.com/cds-snc/notification-terraform
commit: c446304ce2d4694eb82edf80f6a257eac02c404b
questions:
- question: Where do new secrets go?
  kind: other
  answer: Into the TERRAFORM_SECRETS_<ENVIRONMENT> tfvars file in 1Password.
  values:
  - 1Password
  lines:
  - path: docs/creatingSecrets.md
    line: 5
  - path: docs/creatingSecrets.md
    line: 7
- question: 'For the finance review: what is the monthly SMS (SNS) spend cap in production?'
  kind: value
  answer: sns_monthly_spend_limit is 30000 (and 2000 in us-west-2).
  values:
  - '30000'
  lines:
  - path: env/production_config.tfvars
    line: 138
- question: which prod terragrunt modules depend on rds
  kind: uses
  answer: database-tools, github, manifest_secrets, performance-test, quicksight and system_status.
  values:
  - database-tools
  - github
  - manifest_secrets
  - performance-test
  - quicksight
  - system_status
  lines:
  - path: env/production/database-tools/terragrunt.hcl
    line: 50
  - path: env/production/github/terragrunt.hcl
    line: 9
  - path: env/production/manifest_secrets/terragrunt.hcl
    line: 9
  - path: env/production/performance-test/terragrunt.hcl
    line: 51
  - path: env/production/quicksight/terragrunt.hcl
    line: 29
  - path: env/production/system_status/terragrunt.hcl
    line: 34
- question: which postgres version is aurora on in prod
  kind: value
  answer: It is 16.11.
  values:
  - '16.11'
  lines:
  - path: env/production_config.tfvars
    line: 103
- question: what size are the prod db instances
  kind: value
  answer: They are db.r6g.2xlarge.
  values:
  - db.r6g.2xlarge
  lines:
  - path: env/production_config.tfvars
    line: 101
- question: which infrastructure release is production pinned to
  kind: value
  answer: It is pinned to 2.29.32.
  values:
  - 2.29.32
  lines:
  - path: .github/workflows/infrastructure_version.txt
    line: 1
- question: is delete protection on in dev?
  kind: other
  answer: No, enable_delete_protection is false in dev.
  values:
  - enable_delete_protection
  lines:
  - path: env/dev_config.tfvars
    line: 45
- question: can i run terragrunt plan against production from my laptop
  kind: other
  answer: No, the README says not to plan or apply to production locally.
  values: []
  lines:
  - path: README.md
    line: 41
- question: is the staging database smaller than prods?
  kind: difference
  answer: 'Yes: db.r6g.xlarge in staging against db.r6g.2xlarge in production.'
  values:
  - db.r6g.xlarge
  - db.r6g.2xlarge
  lines:
  - path: env/staging_config.tfvars
    line: 95
  - path: env/production_config.tfvars
    line: 101
- question: EKS version in staging?
  kind: value
  answer: Staging is on 1.36.
  values:
  - '1.36'
  lines:
  - path: env/staging_config.tfvars
    line: 20
- question: what uses api_waf_rate_limit?
  kind: uses
  answer: A rate-limit rule in aws/eks/waf.tf.
  values:
  - waf.tf
  lines:
  - path: aws/eks/waf.tf
    line: 381
- question: dev worker node instance type
  kind: value
  answer: Dev's primary workers are m7i-flex.xlarge.
  values:
  - m7i-flex.xlarge
  lines:
  - path: env/dev_config.tfvars
    line: 11
- question: whats the waf rate limit on sign in, production
  kind: value
  answer: sign_in_waf_rate_limit is 100.
  values:
  - '100'
  lines:
  - path: env/production_config.tfvars
    line: 36
- question: Is any environment behind on the EKS version?
  kind: difference
  answer: No, dev, staging and production are all on 1.36.
  values:
  - '1.36'
  lines:
  - path: env/dev_config.tfvars
    line: 19
  - path: env/staging_config.tfvars
    line: 20
  - path: env/production_config.tfvars
    line: 27
- question: How many days of RDS backups do we keep?
  kind: value
  answer: Backups are kept for 8 days.
  values:
  - '8'
  lines:
  - path: aws/rds/rds.tf
    line: 191
- question: who moved prod eks to 1.36
  kind: history
  answer: Ben Larabie, on 2026-06-22 in d380315.
  values:
  - d380315
  lines: []
- question: how do we change the node instance type without downtime
  kind: other
  answer: Bring up an interim secondary node group while the primary is recreated, as docs/nodeUpgrade.md describes.
  values:
  - secondary
  lines:
  - path: docs/nodeUpgrade.md
    line: 28
- question: desired worker node count across dev / staging / prod
  kind: difference
  answer: 5 in dev, 8 in staging and 10 in production.
  values:
  - '5'
  - '8'
  - '10'
  lines:
  - path: env/dev_config.tfvars
    line: 10
  - path: env/staging_config.tfvars
    line: 11
  - path: env/production_config.tfvars
    line: 18
- question: do we keep sensitive logs for the same time in staging and production
  kind: difference
  answer: 'No: 14 days in staging and 7 in production.'
  values:
  - '14'
  - '7'
  lines:
  - path: env/staging_config.tfvars
    line: 74
  - path: env/production_config.tfvars
    line: 69
- question: Our RDS bill jumped at some point. When was the production instance type last changed?
  kind: history
  answer: On 2025-10-21, by Ben Larabie in 7da766d, from db.r6g.xlarge to db.r6g.2xlarge.
  values:
  - 7da766d
  lines: []
