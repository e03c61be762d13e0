source: github.com/alphagov/govuk-infrastructure
commit: d9b7454f26061e8af95753fa688cdf3d86a6c3ee
plants:
- app: vpc
  rule: terraform/reference
  mistake: An output is renamed while cluster-infrastructure still reads the old name, so its plan fails.
  edits:
  - path: terraform/deployments/vpc/outputs.tf
    line: 12
    remove: 1
    add: 'output "igw_id" {

      '
- app: synthetic-test
  rule: terraform/reference
  mistake: A policy resource is renamed but its attachment is not, so validation fails.
  edits:
  - path: terraform/deployments/synthetic-test/assumed.tf
    line: 37
    remove: 1
    add: 'resource "aws_iam_policy" "eks_access" {

      '
- app: vpc
  rule: terraform/invalid-cidr
  mistake: The new subnet lies within the range of an EKS private subnet, so AWS refuses to create it.
  edits:
  - path: terraform/variables/production/common.tfvars
    line: 43
    remove: 0
    add: '  neptune_a = { az = "eu-west-1a", cidr = "10.13.25.0/24", nat = false }

      '
- app: cluster-infrastructure
  rule: effect/undeclared-variable
  mistake: The retention variable is misspelt in tfvars, so it is ignored and the default stays.
  edits:
  - path: terraform/variables/production/common.tfvars
    line: 5
    remove: 1
    add: 'cluster_log_retention_days = 365

      '
- app: csp-reporter
  mistake: The handler names a module that is not in the archive, so every invocation fails.
  edits:
  - path: terraform/deployments/csp-reporter/lambda.tf
    line: 14
    remove: 1
    add: '  handler       = "main.handler"

      '
- app: elasticache
  rule: terraform/invalid-value
  mistake: The new cache lacks the required description attribute, so the plan fails.
  edits:
  - path: terraform/variables/staging/elasticache.tfvars
    line: 20
    remove: 1
    add: "caches = {\n  sessions = {\n    name      = \"sessions-valkey\"\n    node_type = \"cache.t4g.medium\"\n  }\n}\n"
- app: synthetic-test
  rule: terraform/arn-for-name
  mistake: The policy attachment is given the role ARN instead of its name, so the apply fails.
  edits:
  - path: terraform/deployments/synthetic-test/assumer.tf
    line: 59
    remove: 1
    add: '  role       = aws_iam_role.synthetic_test_assumer.arn

      '
harmless:
- app: synthetic-test
  change: A policy is renamed with its reference and a moved block.
  edits:
  - path: terraform/deployments/synthetic-test/assumed.tf
    line: 45
    remove: 1
    add: '  policy_arn = aws_iam_policy.eks_access.arn

      '
  - path: terraform/deployments/synthetic-test/assumed.tf
    line: 37
    remove: 1
    add: "moved {\n  from = aws_iam_policy.synthetic_test_assumed\n  to   = aws_iam_policy.eks_access\n}\n\nresource \"aws_iam_policy\" \"eks_access\" {\n"
- app: elasticache
  change: A cache is added with only its required attributes.
  edits:
  - path: terraform/variables/staging/elasticache.tfvars
    line: 20
    remove: 1
    add: "caches = {\n  sessions = {\n    name        = \"sessions-valkey\"\n    description = \"Session store\"\n  }\n}\n"
- app: vpc
  change: An output for the VPC range is added.
  edits:
  - path: terraform/deployments/vpc/outputs.tf
    line: 3
    remove: 0
    add: 'output "cidr_block" { value = aws_vpc.vpc.cidr_block }


      '
