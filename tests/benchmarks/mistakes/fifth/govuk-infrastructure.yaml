source: github.com/alphagov/govuk-infrastructure
commit: d9b7454f26061e8af95753fa688cdf3d86a6c3ee
plants:
- app: vpc
  rule: terraform/reference
  mistake: The VPC's id output was renamed to vpc_id, while many other deployments still read id through tfe_outputs, so their plans fail.
  edits:
  - path: terraform/deployments/vpc/outputs.tf
    line: 1
    remove: 1
    add: 'output "vpc_id" { value = aws_vpc.vpc.id }

      '
- app: csp-reporter
  rule: terraform/argument
  mistake: Versioning was turned on with enable_versioning, an argument the shared S3 module does not have (it is versioning_enabled), so the plan fails.
  edits:
  - path: terraform/deployments/csp-reporter/buckets.tf
    line: 7
    remove: 1
    add: '  enable_versioning = true

      '
- app: cluster-infrastructure
  rule: effect/undeclared-variable
  mistake: Staging sets arm_workers_size_max, which no variable declares (it is arm_workers_green_size_max), so the node group's maximum silently stays 12.
  edits:
  - path: terraform/variables/staging/cluster-infrastructure.tfvars
    line: 11
    remove: 1
    add: 'arm_workers_size_max     = 18

      enable_x86_workers       = false

      '
- app: rds
  rule: terraform/upgrade
  mistake: account-api's staging database was moved to Postgres 16 while its parameter group family stays postgres14 and major upgrades are not allowed, so the apply fails.
  edits:
  - path: terraform/variables/staging/rds.tfvars
    line: 8
    remove: 1
    add: '    engine_version = "16"

      '
- app: elasticache
  rule: terraform/reference
  mistake: The remote outputs data source was renamed to root_dns, but route53.tf still refers to root-dns, so the plan fails.
  edits:
  - path: terraform/deployments/elasticache/remote.tf
    line: 6
    remove: 1
    add: 'data "tfe_outputs" "root_dns" {

      '
- app: rds
  rule: terraform/invalid-value
  mistake: performance_insights_enabled was removed from a staging database as if it had a default; the attribute is required, so the plan fails.
  edits:
  - path: terraform/variables/staging/rds.tfvars
    line: 41
    remove: 1
    add: ''
- app: cluster-services
  rule: terraform/reference
  mistake: Tempo's policy now reads bucket_arn from the shared S3 module, which outputs only name and arn, so the plan fails.
  edits:
  - path: terraform/deployments/cluster-services/tempo.tf
    line: 38
    remove: 1
    add: '    resources = [module.secure_s3_bucket_tempo.arn, "${module.secure_s3_bucket_tempo.bucket_arn}/*"]

      '
harmless:
- app: cluster-infrastructure
  change: Staging raises the green ARM node group's maximum to 18 through its declared variable.
  edits:
  - path: terraform/variables/staging/cluster-infrastructure.tfvars
    line: 13
    remove: 1
    add: 'arm_workers_green_size_max = 18


      use_bedrock_endpoints = true

      '
- app: elasticache
  change: The remote outputs data source was renamed together with its one use.
  edits:
  - path: terraform/deployments/elasticache/remote.tf
    line: 6
    remove: 1
    add: 'data "tfe_outputs" "root_dns" {

      '
  - path: terraform/deployments/elasticache/route53.tf
    line: 4
    remove: 1
    add: '  zone_id = data.tfe_outputs.root_dns.nonsensitive_values.internal_root_zone_id

      '
- app: rds
  change: account-api's staging database storage was grown from 100 to 150 GB.
  edits:
  - path: terraform/variables/staging/rds.tfvars
    line: 17
    remove: 1
    add: '    allocated_storage            = 150

      '
- app: csp-reporter
  change: CSP reports now expire after 60 days instead of 30.
  edits:
  - path: terraform/deployments/csp-reporter/buckets.tf
    line: 13
    remove: 1
    add: '        days = 60

      '
