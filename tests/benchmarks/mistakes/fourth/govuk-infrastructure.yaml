source: github.com/alphagov/govuk-infrastructure
commit: d9b7454f26061e8af95753fa688cdf3d86a6c3ee
plants:
- app: vpc
  rule: terraform/reference
  mistake: The output internet_gateway_id was renamed to igw_id, but cluster-infrastructure still reads the old name through tfe_outputs.
  edits:
  - path: terraform/deployments/vpc/outputs.tf
    line: 12
    remove: 1
    add: 'output "igw_id" {

      '
- app: rds
  rule: loss/removed
  mistake: The map key account_api was renamed with no moved block, so Terraform plans to destroy the production database and create another.
  edits:
  - path: terraform/variables/production/rds.tfvars
    line: 7
    remove: 1
    add: '  accounts_api = {

      '
- app: rds
  rule: terraform/upgrade
  mistake: chat's engine_version went to 17 while engine_params_family stays postgres16, so the upgrade fails.
  edits:
  - path: terraform/variables/production/rds.tfvars
    line: 52
    remove: 1
    add: '    engine_version = "17"

      '
- app: chat
  rule: terraform/invalid-value
  mistake: The Redis cluster was cut to one node while automatic failover and Multi-AZ stay on, which needs at least two.
  edits:
  - path: terraform/variables/production/chat.tfvars
    line: 5
    remove: 1
    add: 'chat_redis_cluster_num_cache_clusters         = "1"

      '
- app: vpc
  rule: terraform/invalid-cidr
  mistake: A new private subnet was added with 10.13.25.0/24, inside the EKS private subnet 10.13.24.0/22, so creation fails.
  edits:
  - path: terraform/variables/production/common.tfvars
    line: 31
    remove: 0
    add: '  d = { az = "eu-west-1a", cidr = "10.13.25.0/24", nat = true }

      '
- app: csp-reporter
  rule: terraform/invalid-value
  mistake: Log retention was set to 45 days, which CloudWatch Logs does not accept.
  edits:
  - path: terraform/deployments/csp-reporter/lambda.tf
    line: 68
    remove: 1
    add: '  retention_in_days = 45

      '
- app: rds
  rule: effect/undeclared-variable
  mistake: The backup retention was raised under the misspelt name backup_retention_days, which no variable declares, so the value is ignored and the default applies.
  edits:
  - path: terraform/variables/production/rds.tfvars
    line: 1
    remove: 1
    add: 'backup_retention_days         = 14

      '
harmless:
- app: vpc
  change: An output was renamed together with its only reader in another root.
  edits:
  - path: terraform/deployments/vpc/outputs.tf
    line: 12
    remove: 1
    add: 'output "igw_id" {

      '
  - path: terraform/deployments/cluster-infrastructure/vpc.tf
    line: 91
    remove: 1
    add: '  gateway_id             = data.tfe_outputs.vpc.nonsensitive_values.igw_id

      '
- app: csp-reporter
  change: The log group resource was renamed with a moved block.
  edits:
  - path: terraform/deployments/csp-reporter/lambda.tf
    line: 66
    remove: 1
    add: 'resource "aws_cloudwatch_log_group" "lambda" {

      '
  - path: terraform/deployments/csp-reporter/lambda.tf
    line: 63
    remove: 0
    add: "\nmoved {\n  from = aws_cloudwatch_log_group.lambda_log_group\n  to   = aws_cloudwatch_log_group.lambda\n}\n"
- app: vpc
  change: A new private subnet was added in the free range 10.13.40.0/24.
  edits:
  - path: terraform/variables/production/common.tfvars
    line: 31
    remove: 0
    add: '  d = { az = "eu-west-1a", cidr = "10.13.40.0/24", nat = true }

      '
