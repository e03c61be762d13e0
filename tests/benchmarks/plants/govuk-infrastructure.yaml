# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/alphagov/govuk-infrastructure
commit: d9b7454f26061e8af95753fa688cdf3d86a6c3ee
plants:
  - app: rds
    kind: protection-removed
    way: tfvars in another folder
    environments: [production]
    edits:
      - {path: terraform/variables/production/rds.tfvars, line: 8, add: "    deletion_protection = false"}
  - app: rds
    kind: data-removed
    way: tfvars in another folder
    environments: [staging]
    edits:
      - {path: terraform/variables/staging/rds.tfvars, line: 6, remove: 20}
  - app: rds
    kind: backups
    way: tfvars in another folder
    environments: [integration]
    edits:
      - {path: terraform/variables/integration/rds.tfvars, line: 1, remove: 1, add: "backup_retention_period = 0"}
  - app: neptune
    kind: protection-removed
    way: tfvars in another folder
    environments: [integration]
    edits:
      - {path: terraform/variables/integration/neptune.tfvars, line: 24, remove: 1, add: "    deletion_protection = false"}
  - app: chat-opensearch
    kind: data-replaced
    way: tfvars in another folder
    environments: [production]
    edits:
      - {path: terraform/variables/production/chat-opensearch.tfvars, line: 8, remove: 1, add: "service = \"talk\""}
  - app: chat-opensearch
    kind: storage-shrunk
    way: tfvars in another folder
    environments: [staging]
    edits:
      - {path: terraform/variables/staging/chat-opensearch.tfvars, line: 7, remove: 1, add: "ebs_volume_size = 20"}
  - app: cluster-infrastructure
    kind: backups
    way: tfvars in another folder
    environments: [staging]
    no_renderer: remote module
    edits:
      - {path: terraform/variables/staging/cluster-infrastructure.tfvars, line: 15, remove: 1, add: "rds_backup_retention_period = 0"}
  - app: logging
    kind: data-replaced
    way: tfvars that many roots share
    environments: [test]
    edits:
      - {path: terraform/variables/test/common.tfvars, line: 49, remove: 1, add: "govuk_environment = \"eph-test\""}
  - app: govuk-publishing-infrastructure
    kind: encryption
    way: resource
    environments: [integration, staging, production]
    edits:
      - {path: terraform/deployments/govuk-publishing-infrastructure/shared_documentdb.tf, line: 115, remove: 1, add: "  storage_encrypted = false"}
  - app: datagovuk-infrastructure
    kind: data-replaced
    way: resource
    environments: [integration, staging, production]
    edits:
      - {path: terraform/deployments/datagovuk-infrastructure/ckan_efs.tf, line: 26, remove: 1, add: "  creation_token = \"ckan-files\""}
  - app: release
    kind: admin-role
    way: resource
    environments: [integration, staging, production]
    edits:
      - {path: terraform/deployments/release/assumed.tf, line: 55, remove: 1, add: "  policy_arn = \"arn:aws:iam::aws:policy/AdministratorAccess\""}
  - app: synthetic-test
    kind: iam-wildcard
    way: policy document
    environments: [integration, staging, production]
    edits:
      - {path: terraform/deployments/synthetic-test/assumed.tf, line: 30, add: "      \"*\","}
  - app: elasticache
    kind: open-port
    way: resource
    environments: [integration, staging, production]
    edits:
      - {path: terraform/deployments/elasticache/security_group.tf, line: 15, remove: 1, add: "  cidr_ipv4 = \"0.0.0.0/0\""}
  - app: ecr
    kind: protection-removed
    way: lifecycle
    environments: [production]
    edits:
      - {path: terraform/deployments/ecr/main.tf, line: 95, remove: 1, add: "    prevent_destroy = false"}
  - app: cloudfront
    kind: lost-tls
    way: resource
    environments: [staging, production]
    edits:
      - {path: terraform/deployments/cloudfront/main.tf, line: 234, remove: 1, add: "    viewer_protocol_policy = \"allow-all\""}
  - app: csp-reporter
    kind: data-replaced
    way: local module's argument
    environments: [integration, staging, production]
    edits:
      - {path: terraform/deployments/csp-reporter/buckets.tf, line: 5, remove: 1, add: "  name = \"govuk-${var.govuk_environment}-csp\""}
  - app: mobile-backend
    kind: data-removed
    way: module renamed
    environments: [integration, staging, production]
    edits:
      - {path: terraform/deployments/mobile-backend/config-bucket.tf, line: 5, remove: 1, add: "module \"remote_config\" {"}
      - {path: terraform/deployments/mobile-backend/gha-iam-role.tf, line: 60, remove: 1, add: "      module.remote_config.arn,"}
      - {path: terraform/deployments/mobile-backend/gha-iam-role.tf, line: 61, remove: 1, add: "      \"${module.remote_config.arn}/*\""}
  - app: s3 module
    kind: public-bucket
    way: shared module
    environments: [integration, staging, production]
    shared: true
    edits:
      - {path: terraform/shared-modules/s3/main.tf, line: 122, remove: 4, add: "  block_public_acls = false\n  block_public_policy = false\n  ignore_public_acls = false\n  restrict_public_buckets = false"}
  - app: search-api-v2
    kind: data-replaced
    way: resource
    environments: [integration, staging, production]
    edits:
      - {path: terraform/deployments/search-api-v2/events_ingestion.tf, line: 32, remove: 1, add: "  dataset_id = \"analytics_events\""}
  - app: cluster-services
    kind: privileged
    way: helm_release's values
    environments: [integration, staging, production]
    no_renderer: remote chart
    edits:
      - {path: terraform/deployments/cluster-services/argo.tf, line: 76, add: "      securityContext = { privileged = true }"}
