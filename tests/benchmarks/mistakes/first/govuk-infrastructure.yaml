source: github.com/alphagov/govuk-infrastructure
commit: d9b7454f26061e8af95753fa688cdf3d86a6c3ee
plants:
- app: vpc
  rule: terraform/reference
  mistake: The output internet_gateway_id is renamed while cluster-infrastructure still reads it through tfe_outputs, so its plan fails.
  edits:
  - path: terraform/deployments/vpc/outputs.tf
    line: 12
    remove: 1
    add: 'output "igw_id" {

      '
- app: cluster-infrastructure
  rule: effect/undeclared-variable
  mistake: The tfvars set arm_workers_green_instance_type, but the variable is plural, so the instance type is not changed.
  edits:
  - path: terraform/variables/production/cluster-infrastructure.tfvars
    line: 16
    remove: 0
    add: '

      arm_workers_green_instance_type = ["m8g.8xlarge"]

      '
- app: rds
  rule: terraform/upgrade
  mistake: account-api goes to Postgres 16 while its parameter group family stays postgres14 and major upgrades are not allowed, so the apply fails.
  edits:
  - path: terraform/variables/production/rds.tfvars
    line: 9
    remove: 1
    add: '    engine_version = "16"

      '
- app: govuk-publishing-infrastructure
  rule: terraform/reference
  mistake: The policy document is renamed to fix its spelling but the module still refers to the old name, so the plan fails.
  edits:
  - path: terraform/deployments/govuk-publishing-infrastructure/locations_api_s3.tf
    line: 23
    remove: 1
    add: 'data "aws_iam_policy_document" "locations_api_import_csvs" {

      '
- app: vpc
  rule: terraform/invalid-cidr
  mistake: A new subnet 10.13.26.0/24 lies inside the EKS private subnet 10.13.24.0/22, so AWS refuses to create it.
  edits:
  - path: terraform/variables/production/common.tfvars
    line: 43
    remove: 0
    add: "\n  analytics_a = { az = \"eu-west-1a\", cidr = \"10.13.26.0/24\", nat = false }\n"
- app: govuk-publishing-infrastructure
  rule: terraform/invalid-policy
  mistake: The object read and write statement loses its /* and names only the bucket, so the policy is refused or grants nothing.
  edits:
  - path: terraform/deployments/govuk-publishing-infrastructure/locations_api_s3.tf
    line: 40
    remove: 1
    add: '    resources = [local.secure_s3_bucket_locations_api_import_csvs_arn]

      '
- app: cluster-infrastructure
  rule: harm/minimum-above-maximum
  mistake: The green node group's minimum is raised to 30, above its maximum of 24, so the apply fails.
  edits:
  - path: terraform/variables/production/cluster-infrastructure.tfvars
    line: 14
    remove: 1
    add: 'arm_workers_green_size_min     = 30

      '
harmless:
- app: govuk-publishing-infrastructure
  change: The policy document is renamed along with its only reference.
  edits:
  - path: terraform/deployments/govuk-publishing-infrastructure/locations_api_s3.tf
    line: 23
    remove: 1
    add: 'data "aws_iam_policy_document" "locations_api_import_csvs" {

      '
  - path: terraform/deployments/govuk-publishing-infrastructure/locations_api_s3.tf
    line: 15
    remove: 1
    add: '  extra_bucket_policies = [data.aws_iam_policy_document.locations_api_import_csvs.json]

      '
- app: rds
  change: account-api sets an optional attribute that the variable's type declares.
  edits:
  - path: terraform/variables/production/rds.tfvars
    line: 23
    remove: 0
    add: '    backup_retention_period      = 14

      '
- app: vpc
  change: The internet gateway resource is renamed with a moved block and its references updated.
  edits:
  - path: terraform/deployments/vpc/vpc.tf
    line: 17
    remove: 1
    add: "moved {\n  from = aws_internet_gateway.public\n  to   = aws_internet_gateway.main\n}\n\nresource \"aws_internet_gateway\" \"main\" {\n"
  - path: terraform/deployments/vpc/outputs.tf
    line: 13
    remove: 1
    add: '  value = aws_internet_gateway.main.id

      '
  - path: terraform/deployments/vpc/subnets.tf
    line: 49
    remove: 1
    add: '  gateway_id             = aws_internet_gateway.main.id

      '
