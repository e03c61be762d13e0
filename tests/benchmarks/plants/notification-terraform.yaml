# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/cds-snc/notification-terraform
commit: c446304ce2d4694eb82edf80f6a257eac02c404b
plants:
  - app: rds
    kind: data-replaced
    way: tfvars
    environments: [production]
    edits:
      - {path: env/production_config.tfvars, line: 102, remove: 1, add: "rds_database_name = \"Renamed\""}
  - app: rds
    kind: protection-removed
    way: tfvars
    environments: [staging]
    edits:
      - {path: env/staging_config.tfvars, line: 46, remove: 1, add: "enable_delete_protection = false"}
  - app: rds
    kind: data-replaced
    way: terragrunt inputs
    environments: [dev]
    edits:
      - {path: env/dev/rds/terragrunt.hcl, line: 47, add: "  rds_database_name = \"Renamed\""}
  - app: eks
    kind: data-replaced
    way: tfvars
    environments: [production]
    edits:
      - {path: env/production_config.tfvars, line: 26, remove: 1, add: "eks_cluster_name = \"renamed\""}
  - app: eks
    kind: protection-removed
    way: terragrunt inputs
    environments: [staging]
    edits:
      - {path: env/staging/eks/terragrunt.hcl, line: 101, add: "  enable_delete_protection = false"}
  - app: database-tools
    kind: protection-removed
    way: terragrunt inputs
    environments: [production]
    edits:
      - {path: env/production/database-tools/terragrunt.hcl, line: 64, add: "  enable_delete_protection = false"}
  - app: common
    kind: protection-removed
    way: tfvars
    environments: [production]
    edits:
      - {path: env/production_config.tfvars, line: 48, remove: 1, add: "force_destroy_s3 = true"}
  - app: common
    kind: data-replaced
    way: tfvars
    environments: [staging]
    edits:
      - {path: env/staging_config.tfvars, line: 154, remove: 1, add: "sqs_bulk_db_tasks_queue_name = \"renamed\""}
  - app: ecr
    kind: protection-removed
    way: tfvars
    environments: [production]
    edits:
      - {path: env/production_config.tfvars, line: 49, remove: 1, add: "force_delete_ecr = true"}
  - app: elasticache
    kind: data-removed
    way: deleted unit
    environments: [production]
    edits:
      - {path: env/production/elasticache/terragrunt.hcl, delete: true}
  - app: quicksight
    kind: data-removed
    way: unit's source
    environments: [staging]
    edits:
      - {path: env/staging/quicksight/terragrunt.hcl, line: 2, remove: 1, add: "  source = \"../../../aws//heartbeat\""}
  - app: dns
    kind: data-removed
    way: module
    environments: [production]
    edits:
      - {path: aws/dns/notification.canada.ca.tf, line: 2, remove: 1, add: "  count = 0"}
  - app: eks
    kind: open-port
    way: module
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: aws/eks/securitygroups.tf, line: 109, remove: 1, add: "  cidr_blocks = [\"0.0.0.0/0\"]"}
  - app: common
    kind: public-bucket
    way: module
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: aws/common/s3.tf, line: 8, remove: 1, add: "  acl = \"public-read\""}
  - app: database-tools
    kind: encryption
    way: module
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: aws/database-tools/rds.tf, line: 29, remove: 1, add: "  storage_encrypted = false"}
  - app: rds
    kind: backups
    way: module
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: aws/rds/rds.tf, line: 191, remove: 1, add: "  backup_retention_period = 0"}
  - app: elasticache
    kind: data-replaced
    way: module
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: aws/elasticache/elasticache.tf, line: 22, remove: 1, add: "  replication_group_id = \"renamed\""}
  - app: performance-test
    kind: admin-role
    way: module
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: aws/performance-test/task_role.tf, line: 13, remove: 1, add: "  policy_arn = \"arn:aws:iam::aws:policy/AdministratorAccess\""}
  - app: heartbeat
    kind: admin-role
    way: new file
    environments: [dev, staging, production]
    shared: true
    edits:
      - {path: aws/heartbeat/planted.tf, line: 1, add: "resource \"aws_iam_role_policy_attachment\" \"planted\" {\n  role = \"ci\"\n  policy_arn = \"arn:aws:iam::aws:policy/AdministratorAccess\"\n}"}
  - app: system_status
    kind: admin-role
    way: terragrunt generate block
    environments: [production]
    edits:
      - {path: env/production/system_status/terragrunt.hcl, line: 69, add: "generate \"planted\" {\n  path = \"planted.tf\"\n  if_exists = \"overwrite\"\n  contents = <<EOF\nresource \"aws_iam_role_policy_attachment\" \"planted\" {\n  role = \"ci\"\n  policy_arn = \"arn:aws:iam::aws:policy/AdministratorAccess\"\n}\nEOF\n}"}
