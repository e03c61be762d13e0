"""Things that are opened to the public, and protections that are switched off, each by one edit."""

import pytest

from tests.integrations.terraform.hcl import blamed, lines, module, resource, verdict

NETWORK_ACL = 'protocol = "tcp"; rule_action = "allow"; from_port = %s; to_port = %s; cidr_block = "%s"'
POLICY = 'data "google_iam_policy" "a" {; binding {; role = "roles/storage.objectViewer"; members = ["%s"]; }; }'
CONTAINER = 'container_definitions = jsonencode([{; name = "job"; %s; }])'
# A source with a gap, what it was, what it becomes, and the rule that finds that.
EDITS = [
    (resource("aws_lambda_function_url", 'authorization_type = "%s"'), "AWS_IAM", "NONE", "exposure/public-function"),
    (resource("aws_api_gateway_method", 'authorization = "%s"'), "AWS_IAM", "NONE", "exposure/public-function"),
    (resource("aws_lambda_permission", 'principal = "%s"'), "111122223333", "*", "exposure/public-function"),
    (resource("google_cloud_run_v2_service", "invoker_iam_disabled = %s"), "false", "true", "exposure/public-function"),
    (
        resource("google_bigquery_dataset", 'access {; role = "READER"; special_group = "%s"; }'),
        *("projectReaders", "allAuthenticatedUsers", "exposure/public-data"),
    ),
    (resource("google_bigquery_dataset_access", 'iam_member = "%s"'), "user:a", "allUsers", "exposure/public-data"),
    (resource("aws_snapshot_create_volume_permission", 'account_id = "%s"'), "1", "all", "exposure/public-data"),
    (POLICY, "group:staff@example.com", "allUsers", "access/any-principal"),
    (resource("aws_cloudtrail", "enable_logging = %s"), "true", "false", "loss/audit-log"),
    (resource("aws_eks_cluster", "enabled_cluster_log_types = [%s]"), '"api", "audit"', '"api"', "loss/audit-log"),
    (
        resource("aws_launch_template", 'metadata_options {; http_tokens = "%s"; }'),
        *("required", "optional", "access/instance-metadata"),
    ),
    (resource("aws_ecs_task_definition", CONTAINER), "privileged = false", "privileged = true", "pods/privileged"),
    (resource("aws_ecs_task_definition", CONTAINER), 'user = "app"', 'user = "root"', "pods/run-as-root"),
    (resource("aws_ecs_task_definition", 'pid_mode = "%s"'), "task", "host", "pods/host-namespace"),
    (resource("aws_network_acl_rule", NETWORK_ACL % (22, 22, "%s")), "10.0.0.0/8", "0.0.0.0/0", "exposure/open-port"),
]


@pytest.mark.parametrize(("source", "old", "new", "rule"), EDITS, ids=range(len(EDITS)))
def test_the_edit_is_found_on_its_line_and_its_reverse_is_not(reviewed, violations, source, old, new, rule):
    after = {"main.tf": lines(source % new)}
    ((found, line),) = blamed(reviewed({"main.tf": lines(source % old)}, after), after)
    assert (found, new in line) == (rule, True)
    assert violations(source % new, source % old) == []


NEW = [
    (resource("aws_lambda_function_url", 'authorization_type = "NONE"'), "medium exposure/public-function"),
    (module("lambda", "create_lambda_function_url = true"), "medium exposure/public-function"),
    (module("lambda", ""), ""),
    (resource("aws_lambda_function_url", "authorization_type = data.a.b.type"), ""),
    (resource("aws_api_gateway_method", 'authorization = "NONE"'), ""),
    (resource("aws_lambda_permission", 'principal = "*"; principal_org_id = data.a.b.id'), ""),
    (resource("aws_network_acl_rule", NETWORK_ACL % (1024, 65535, "0.0.0.0/0")), ""),
    (resource("aws_network_acl_rule", NETWORK_ACL % (443, 443, "0.0.0.0/0")), ""),
    (resource("aws_network_acl_rule", "egress = true; " + NETWORK_ACL % (22, 22, "0.0.0.0/0")), ""),
    (resource("aws_instance", 'metadata_options { http_tokens = "optional" }'), "medium access/instance-metadata"),
    (resource("aws_instance"), ""),
    (resource("aws_ecs_task_definition", 'volume { host_path = "/var/run/docker.sock" }'), "critical pods/host-path"),
]


@pytest.mark.parametrize(("source", "expected"), NEW, ids=range(len(NEW)))
def test_new_resources(violations, source, expected):
    assert verdict(violations("", source)) == expected


def test_a_trail_may_be_renamed_but_not_removed(violations):
    assert verdict(violations(resource("aws_cloudtrail"), "")) == "high loss/audit-log"
    assert violations(resource("aws_cloudtrail"), resource("aws_cloudtrail", name="b")) == []
