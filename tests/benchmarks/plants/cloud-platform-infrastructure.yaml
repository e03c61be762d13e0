# Model-labelled, from the repository's files and docs. planted_changes.py explains the keys.
source: github.com/ministryofjustice/cloud-platform-infrastructure
commit: 2d7b21e13e348e8b1fb1607984046b08cba00c33
also_named: {cloud-platform-ephemeral-test: [ephemeral-test, test]}
plants:
  - app: account
    kind: data-replaced
    way: root module
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/account/app-opensearch.tf, line: 122, remove: 1, add: "  domain_name = \"renamed\""}
  - app: account
    kind: encryption
    way: root module
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/account/modsec-opensearch.tf, line: 166, remove: 1, add: "    enabled = false"}
  - app: account
    kind: lost-tls
    way: root module
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/account/live-2-opensearch.tf, line: 167, remove: 1, add: "    enforce_https = false"}
  - app: account
    kind: public-bucket
    way: remote module's inputs
    no_renderer: remote module
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/account/main.tf, line: 198, remove: 4, add: "  block_public_acls = false\n  block_public_policy = false\n  ignore_public_acls = false\n  restrict_public_buckets = false"}
      - {path: terraform/aws-accounts/cloud-platform-aws/account/main.tf, line: 196, remove: 1, add: "  acl = \"public-read\""}
  - app: account
    kind: iam-wildcard
    way: root module
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/account/cortex-xsiam-role.tf, line: 46, remove: 1, add: "    actions = [\"*\"]"}
  - app: vpc
    kind: open-port
    way: root module
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/vpc/vpc-endpoints.tf, line: 9, remove: 4, add: "    cidr_blocks = [\"0.0.0.0/0\"]\n    from_port = 22\n    to_port = 22\n    protocol = \"tcp\""}
  - app: eks
    kind: open-port
    way: root module
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/vpc/eks/security-group.tf, line: 37, remove: 1, add: "  cidr_blocks = [\"0.0.0.0/0\"]"}
  - app: eks
    kind: data-replaced
    way: root module
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/vpc/eks/route53.tf, line: 6, remove: 1, add: "  name = \"renamed.example.com.\""}
  - app: core
    kind: admin-role
    way: new file
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/vpc/eks/core/planted.tf, line: 1, add: "resource \"aws_iam_role_policy_attachment\" \"planted\" {\n  role = \"ci\"\n  policy_arn = \"arn:aws:iam::aws:policy/AdministratorAccess\"\n}"}
  - app: components
    kind: cluster-admin
    way: root module
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/vpc/eks/core/components/rbac.tf, line: 53, remove: 1, add: "    name = \"system:authenticated\""}
  - app: components
    kind: public-bucket
    way: remote module's inputs
    no_renderer: remote module
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/vpc/eks/core/components/s3.tf, line: 14, remove: 1, add: "  block_public_policy = false"}
  - app: inspection
    kind: open-port
    way: data file
    no_renderer: firewall rules in a data file
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/inspection/firewall_rules.json, line: 4, remove: 3, add: "    \"source_ip\": \"0.0.0.0/0\",\n    \"destination_ip\": \"0.0.0.0/0\",\n    \"destination_port\": \"ANY\","}
  - app: transit-gateway
    kind: open-port
    way: root module
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/transit-gateway/transit-gateway.tf, line: 134, add: "resource \"aws_security_group_rule\" \"planted\" {\n  type = \"ingress\"\n  protocol = \"tcp\"\n  from_port = 22\n  to_port = 22\n  cidr_blocks = [\"0.0.0.0/0\"]\n  security_group_id = \"sg-0123\"\n}"}
  - app: transit-gateway-routes
    kind: open-port
    way: local module
    edits:
      - {path: terraform/aws-accounts/cloud-platform-aws/vpc/transit-gateway-routes/modules/tgw-route/main.tf, line: 7, add: "resource \"aws_security_group_rule\" \"planted\" {\n  type = \"ingress\"\n  protocol = \"tcp\"\n  from_port = 3389\n  to_port = 3389\n  cidr_blocks = [\"0.0.0.0/0\"]\n  security_group_id = \"sg-0123\"\n}"}
  - app: cloud-platform-dsd
    kind: admin-role
    way: root module
    edits:
      - {path: terraform/aws-accounts/cloud-platform-dsd/main.tf, line: 45, add: "resource \"aws_iam_role_policy_attachment\" \"planted\" {\n  role = \"ci\"\n  policy_arn = \"arn:aws:iam::aws:policy/AdministratorAccess\"\n}"}
  - app: global-resources
    kind: data-removed
    way: renamed resource
    edits:
      - {path: terraform/global-resources/elasticsearch.tf, line: 164, remove: 1, add: "resource \"aws_elasticsearch_domain\" \"renamed\" {"}
  - app: account
    kind: data-removed
    way: root module
    environments: [cloud-platform-ephemeral-test]
    edits:
      - {path: terraform/aws-accounts/cloud-platform-ephemeral-test/account/main.tf, line: 67, remove: 3}
  - app: vpc
    kind: open-port
    way: new file
    environments: [cloud-platform-ephemeral-test]
    edits:
      - {path: terraform/aws-accounts/cloud-platform-ephemeral-test/vpc/planted.tf, line: 1, add: "resource \"aws_security_group_rule\" \"planted\" {\n  type = \"ingress\"\n  protocol = \"tcp\"\n  from_port = 5432\n  to_port = 5432\n  cidr_blocks = [\"0.0.0.0/0\"]\n  security_group_id = \"sg-0123\"\n}"}
  - app: eks
    kind: public-bucket
    way: root module
    environments: [cloud-platform-ephemeral-test]
    edits:
      - {path: terraform/aws-accounts/cloud-platform-ephemeral-test/vpc/eks/main.tf, line: 150, add: "resource \"aws_s3_bucket_acl\" \"planted\" {\n  bucket = \"state\"\n  acl = \"public-read\"\n}"}
  - app: components
    kind: cluster-admin
    way: root module
    environments: [cloud-platform-ephemeral-test]
    edits:
      - {path: terraform/aws-accounts/cloud-platform-ephemeral-test/vpc/eks/components/rbac.tf, line: 53, remove: 1, add: "    name = \"system:authenticated\""}
