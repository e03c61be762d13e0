import pytest

from tests.integrations.terraform.hcl import document, module, policy, resource, verdict


def firewall(low, high, source='cidr_blocks = ["0.0.0.0/0"]', block="ingress", protocol="tcp"):
    rule = f'from_port = {low}; to_port = {high}; protocol = "{protocol}"; {source}'
    return resource("aws_security_group", f"{block} {{; {rule}; }}")


def database(body="", name="a"):
    return resource("aws_db_instance", body, name)


ANYONE = 'principals {; type = "AWS"; identifiers = ["*"]; }'
AZURE_RDP = 'direction = "Inbound"; protocol = "Tcp"; destination_port_range = "3389"; source_address_prefix = "*"'
STATES = [
    (policy('Action = "*", Resource = "*"'), "critical access/iam-wildcard"),
    (policy('Action = ["s3:*"], Resource = ["*"]'), "high access/iam-wildcard"),
    (policy('Action = "iam:Put*", Resource = "*"'), "high access/iam-wildcard"),
    (policy('NotAction = "iam:*", Resource = "*"'), "high access/iam-wildcard"),
    (policy('Action = "s3:*", Resource = aws_s3_bucket.a.arn'), "low access/iam-wildcard"),
    (policy('Action = ["ec2:Describe*", "s3:ListAllMyBuckets"], Resource = "*"'), ""),
    (policy('Action = "kms:*", Resource = "*", Principal = { AWS = "arn:aws:iam::1:root" }', "aws_kms_key"), ""),
    (policy('Action = "*", Resource = "*"', "aws_organizations_policy"), ""),
    (policy('Action = "s3:GetObject", Principal = "*"', "aws_s3_bucket_policy"), "high exposure/public-bucket"),
    (policy('Action = "sqs:*", Principal = "*", Condition = { ArnEquals = { "aws:SourceArn" = "x" } }'), ""),
    (
        policy('Action = "sqs:*", Principal = "*", Condition = { Bool = { "aws:SecureTransport" = true } }'),
        "high access/any-principal",
    ),
    (document('actions = ["*"]; resources = ["*"]'), "critical access/iam-wildcard"),
    (document('effect = "Deny"; actions = ["*"]; resources = ["*"]'), ""),
    (document('actions = data.a.b.actions; resources = ["*"]'), ""),
    (document(f'actions = ["sts:AssumeRole"]; {ANYONE}'), "critical access/any-principal"),
    (
        resource("aws_iam_role_policy_attachment", 'policy_arn = "arn:aws:iam::aws:policy/AdministratorAccess"'),
        "critical access/admin-role",
    ),
    (module("eks", 'aws_auth_users = [{ username = "a", groups = ["system:masters"] }]'), "high access/admin-role"),
    (resource("google_project_iam_member", 'role = "roles/owner"; member = "user:a"'), "critical access/admin-role"),
    (
        resource("azurerm_role_assignment", 'role_definition_name = "Owner"; scope = "/subscriptions/1"'),
        "critical access/admin-role",
    ),
    (firewall(22, 22), "critical exposure/open-port"),
    (firewall(5000, 6000, 'ipv6_cidr_blocks = ["::/0"]'), "high exposure/open-port"),
    (firewall(0, 0, protocol="-1"), "critical exposure/open-port"),
    (firewall(443, 443), "low exposure/open-port"),
    (firewall(0, 0, block="egress", protocol="-1"), ""),
    (firewall(22, 22, 'cidr_blocks = ["10.0.0.0/8", data.a.b.cidr]'), ""),
    (firewall("data.a.b.port", "data.a.b.port"), ""),
    (
        resource("aws_vpc_security_group_ingress_rule", 'ip_protocol = "-1"; cidr_ipv4 = "0.0.0.0/0"'),
        "critical exposure/open-port",
    ),
    (
        module("security-group", 'ingress_cidr_blocks = ["0.0.0.0/0"]; ingress_rules = ["mysql-tcp"]'),
        "high exposure/open-port",
    ),
    (
        resource(
            "google_compute_firewall", 'source_ranges = ["0.0.0.0/0"]; allow {; protocol = "tcp"; ports = ["22"]; }'
        ),
        "critical exposure/open-port",
    ),
    (resource("azurerm_network_security_rule", f'access = "Allow"; {AZURE_RDP}'), "critical exposure/open-port"),
    (resource("azurerm_network_security_rule", f'access = "Deny"; {AZURE_RDP}'), ""),
    (resource("aws_s3_bucket_acl", 'acl = "public-read"'), "high exposure/public-bucket"),
    (resource("google_storage_bucket_iam_member", 'member = "allUsers"'), "high exposure/public-bucket"),
    (module("rds", "publicly_accessible = true"), "high exposure/public-database"),
    (database("publicly_accessible = data.a.b.c"), ""),
    (database("storage_encrypted = false"), "medium loss/encryption"),
    (database('password = "hunter2"'), "high secrets/clear-text"),
    (database("password = random_password.a.result"), ""),
    (resource("helm_release", 'set {; name = "auth.password"; value = "hunter2"; }'), "high secrets/clear-text"),
    (resource("aws_instance", 'user_data = "DB=postgres://app:hunter2@db/app"'), "critical secrets/clear-text"),
    (resource("aws_efs_file_system", 'creation_token = "homes"'), ""),
    (resource("aws_ssm_parameter", 'type = "SecureString"; value = "a"; lifecycle { ignore_changes = [value] }'), ""),
    ('provider "google" { credentials = "account.json" }', ""),
    ('module "a" { source = "github.com/acme/vpc?ref=main" }', "medium pinning/module"),
    ('module "a" { source = "github.com/acme/vpc?ref=1.2.0" }', ""),
    ('module "a" { source = "acme/vpc/aws" }', "medium pinning/module"),
    ('module "a" {; source = "acme/vpc/aws"; version = "~> 5.0"; }', "low pinning/module"),
    (resource("helm_release", 'chart = "a"; repository = "https://charts.example.com"'), "medium pinning/chart"),
    (resource("helm_release", 'chart = "./charts/a"'), ""),
]


@pytest.mark.parametrize(("source", "expected"), STATES, ids=range(len(STATES)))
def test_added_resources(violations, source, expected):
    assert verdict(violations("", source)) == expected


BUCKET = resource("aws_s3_bucket")
INLINE_VERSIONING = resource("aws_s3_bucket", "versioning { enabled = true }")
VERSIONING = resource(
    "aws_s3_bucket_versioning", 'bucket = aws_s3_bucket.a.id; versioning_configuration { status = "Enabled" }'
)
ACCESS_BLOCK = resource("aws_s3_bucket_public_access_block", "bucket = aws_s3_bucket.a.id; block_public_policy = true")
CLUSTER = resource("aws_eks_cluster", 'vpc_config { public_access_cidrs = ["10.0.0.0/8"] }')
LISTENER = resource("aws_lb_listener", 'protocol = "HTTPS"')
CHANGES = [
    (database(), "", "critical loss/removed"),
    (database(), database("count = 0"), "critical loss/removed"),
    (database(), database("count = 1"), ""),
    (database('for_each = toset(["a"])'), database("for_each = data.a.b.names"), ""),
    (database('replicate_source_db = "b"'), "", "medium loss/removed"),
    (resource("kubernetes_namespace_v1"), "", "critical loss/removed"),
    (resource("aws_iam_role"), "", ""),
    (module("s3-bucket", ""), module("s3-bucket", "create_bucket = false"), "critical loss/removed"),
    (database('engine = "mysql"'), database('engine = "postgres"'), "critical loss/replaced"),
    (database('engine = "mysql"'), database("engine = data.a.b.engine"), "medium loss/replaced"),
    (database('username = "a"'), database('username = "b"; lifecycle { ignore_changes = [username] }'), ""),
    (database("storage_encrypted = true"), database(), "critical loss/replaced, high loss/encryption"),
    (database("backup_retention_period = 7"), database("backup_retention_period = 0"), "high loss/backups"),
    (database("backup_retention_period = 7"), database("backup_retention_period = 3"), "medium loss/backups"),
    (database(), database("skip_final_snapshot = true"), "high loss/backups"),
    (database("deletion_protection = true"), database(), "high loss/deletion-protection"),
    (database("deletion_protection = true"), database("deletion_protection = data.a.b.c"), ""),
    (database("lifecycle { prevent_destroy = true }"), database(), "high loss/deletion-protection"),
    (
        resource("google_sql_database_instance", "deletion_protection = true"),
        resource("google_sql_database_instance"),
        "",
    ),
    (BUCKET, resource("aws_s3_bucket", "force_destroy = true"), "high loss/deletion-protection"),
    (INLINE_VERSIONING, BUCKET, "high loss/versioning"),
    (INLINE_VERSIONING, BUCKET + VERSIONING, ""),
    (BUCKET + VERSIONING, BUCKET + VERSIONING.replace("Enabled", "Suspended"), "high loss/versioning"),
    (BUCKET + VERSIONING, BUCKET, "high loss/versioning"),
    (BUCKET + VERSIONING + ACCESS_BLOCK, "", "critical loss/removed"),
    (BUCKET + ACCESS_BLOCK, BUCKET, "high exposure/public-bucket"),
    (ACCESS_BLOCK, ACCESS_BLOCK.replace("true", "false"), "high exposure/public-bucket"),
    (CLUSTER, CLUSTER.replace("10.0.0.0/8", "0.0.0.0/0"), "high exposure/public-cluster"),
    (LISTENER, LISTENER.replace("HTTPS", "HTTP"), "high exposure/lost-tls"),
    (
        resource("aws_ecs_service", "desired_count = 2"),
        resource("aws_ecs_service", "desired_count = 0"),
        "high loss/scaled-to-zero",
    ),
]


@pytest.mark.parametrize(("before", "after", "expected"), CHANGES, ids=range(len(CHANGES)))
def test_changes(violations, before, after, expected):
    assert verdict(violations(before, after)) == expected


def test_only_production_must_keep_running(violations):
    before, after = (resource("aws_ecs_service", f"desired_count = {count}") for count in (2, 0))
    assert violations(before, after, is_production=False) == []


def test_a_rename_suggests_a_moved_block(violations):
    (found,) = violations(database('engine = "mysql"'), database('engine = "mysql"', name="b"))
    assert found.message.endswith("if it is only renamed to `aws_db_instance.b`, add a `moved` block.")


def test_a_violation_names_its_field_and_a_certain_fix(violations):
    (found,) = violations(database("deletion_protection = true"), database("deletion_protection = false"))
    assert (found.field, found.fix) == (("deletion_protection",), "true")


def test_subjects_survive_a_reorder_and_differ_when_things_get_worse(violations):
    def subjects(actions):
        return {found.subject for found in violations("", policy(f'Action = {actions}, Resource = "*"'))}

    assert subjects('["s3:*", "ec2:*"]') == subjects('["ec2:*", "s3:*"]') > subjects('["s3:*"]')


def test_a_secret_is_never_quoted(violations):
    (found,) = violations("", database('password = "hunter2"'))
    assert "hunter2" not in repr(found)


def disks(*sizes):
    blocks = (f'ebs_block_device {{; device_name = "{name}"; volume_size = {size}; }}' for name, size in sizes)
    return resource("aws_instance", "; ".join(blocks))


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("aws_opensearch_domain", "ebs_options {; volume_size = %s; }"),
        ("aws_db_instance", 'allocated_storage = "%s"'),
        ("google_sql_database_instance", "settings {; disk_size = %s; }"),
        ("kubernetes_persistent_volume_claim_v1", 'spec {; resources {; requests = { storage = "%sGi" }; }; }'),
    ],
)
def test_storage_may_grow_but_not_shrink(violations, kind, body):
    large, small = resource(kind, body % 90), resource(kind, body % 20)
    assert verdict(violations(large, small)) == "high loss/storage-shrunk"
    assert violations(small, large) == []


def test_disks_are_compared_by_name(violations):
    assert violations(disks(("a", 90), ("b", 20)), disks(("b", 20), ("a", 90))) == []
    assert verdict(violations(disks(("a", 90), ("b", 20)), disks(("b", 90), ("a", 20)))) == "high loss/storage-shrunk"


def test_an_ignored_size_does_not_shrink(violations):
    body = "size = %s; lifecycle {; ignore_changes = [size]; }"
    assert violations(resource("aws_ebs_volume", body % 90), resource("aws_ebs_volume", body % 20)) == []


@pytest.mark.parametrize(
    ("role", "holder", "expected"),
    [
        ("cluster-admin", "ops", "critical access/admin-role"),
        ("cluster-admin", "system:authenticated", "critical access/admin-role, critical access/everyone"),
        ("view", "system:anonymous", "high access/everyone"),
        ("system:discovery", "system:authenticated", ""),
    ],
)
def test_a_binding_names_its_holder(violations, role, holder, expected):
    body = f'role_ref {{; name = "{role}"; }}; subject {{; name = "{holder}"; }}'
    found = violations("", resource("kubernetes_cluster_role_binding", body))
    assert verdict(found) == expected
    assert all(f"`{role}` is granted to `{holder}`" in each.message for each in found)
