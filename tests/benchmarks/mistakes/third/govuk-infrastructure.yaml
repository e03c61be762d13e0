source: github.com/alphagov/govuk-infrastructure
commit: d9b7454f26061e8af95753fa688cdf3d86a6c3ee
plants:
- app: cluster-infrastructure
  rule: terraform/reference
  mistake: An output is renamed while cluster-services still reads the old name through tfe_outputs, so its next plan fails.
  edits:
  - path: terraform/deployments/cluster-infrastructure/outputs.tf
    line: 16
    remove: 1
    add: 'output "ebs_csi_role_arn" {

      '
- app: chat
  mistake: Production drops to one cache node while automatic failover and Multi-AZ stay on, so the apply is refused.
  edits:
  - path: terraform/variables/production/chat.tfvars
    line: 5
    remove: 1
    add: 'chat_redis_cluster_num_cache_clusters         = "1"

      '
- app: cluster-services
  rule: terraform/argument
  mistake: The Tempo bucket passes enable_versioning, which the local s3 module does not declare, so the plan fails.
  edits:
  - path: terraform/deployments/cluster-services/tempo.tf
    line: 13
    remove: 1
    add: '  enable_versioning  = false

      '
- app: synthetic-test
  rule: terraform/reference
  mistake: The policy resource is renamed while its attachment uses the old address, so the plan fails.
  edits:
  - path: terraform/deployments/synthetic-test/assumer.tf
    line: 51
    remove: 1
    add: 'resource "aws_iam_policy" "assumer" {

      '
- app: mobile-backend
  rule: terraform/invalid-value
  mistake: The role session length is set to 24 hours, above the IAM maximum of 12, so the plan fails.
  edits:
  - path: terraform/deployments/mobile-backend/gha-iam-role.tf
    line: 27
    remove: 1
    add: '  max_session_duration = 86400

      '
- app: chat
  rule: effect/undeclared-variable
  mistake: Production sets chat_slack_channel, but the variable is chat_slack_channel_id, so alarms keep going to the default channel.
  edits:
  - path: terraform/variables/production/chat.tfvars
    line: 6
    remove: 0
    add: 'chat_slack_channel = "C0123EXAMPLE"


      '
- app: rds
  rule: terraform/upgrade
  mistake: Staging account_api moves to PostgreSQL 16 while its parameter family stays postgres14, so the upgrade fails.
  edits:
  - path: terraform/variables/staging/rds.tfvars
    line: 8
    remove: 1
    add: '    engine_version = "16"

      '
harmless:
- app: synthetic-test
  change: The policy is renamed with its reference and a moved block.
  edits:
  - path: terraform/deployments/synthetic-test/assumer.tf
    line: 51
    remove: 1
    add: 'resource "aws_iam_policy" "assumer" {

      '
  - path: terraform/deployments/synthetic-test/assumer.tf
    line: 60
    remove: 1
    add: '  policy_arn = aws_iam_policy.assumer.arn

      '
  - path: terraform/deployments/synthetic-test/assumer.tf
    line: 51
    remove: 0
    add: "moved {\n  from = aws_iam_policy.synthetic_test_assumer\n  to   = aws_iam_policy.assumer\n}\n\n"
- app: chat
  change: Production overrides a declared variable that has a default.
  edits:
  - path: terraform/variables/production/chat.tfvars
    line: 6
    remove: 0
    add: 'chat_slack_channel_id = "C0123EXAMPLE"


      '
- app: cluster-services
  change: The Tempo bucket passes tags, which the module declares.
  edits:
  - path: terraform/deployments/cluster-services/tempo.tf
    line: 14
    remove: 0
    add: "\n  tags = {\n    System = \"Tempo\"\n  }\n"
