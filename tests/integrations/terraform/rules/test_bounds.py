import pytest

from tests.integrations.terraform.hcl import document, module, policy, resource, verdict

OUT_OF_ORDER, REFUSED = "high harm/minimum-above-maximum", "high terraform/invalid-value"
IGNORED = "lifecycle { ignore_changes = [desired_capacity] }"
BUCKET = "arn:aws:s3:::logs"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (module("eks", "eks_managed_node_groups = { a = { min_size = 30, max_size = 24 } }"), OUT_OF_ORDER),
        (resource("aws_autoscaling_group", "min_size = 1; max_size = 3; desired_capacity = 4"), OUT_OF_ORDER),
        (resource("aws_autoscaling_group", f"min_size = 2; max_size = 3; desired_capacity = 1; {IGNORED}"), ""),
        (
            resource("google_container_node_pool", "autoscaling {; min_node_count = 4; max_node_count = 2; }"),
            OUT_OF_ORDER,
        ),
        (resource("aws_security_group_rule", 'protocol = "tcp"; from_port = 443; to_port = 80'), OUT_OF_ORDER),
        (resource("aws_security_group_rule", 'protocol = "icmp"; from_port = 8; to_port = 1'), ""),
        (resource("aws_db_instance", "allocated_storage = 100; max_allocated_storage = 0"), ""),
        (resource("aws_s3_bucket", 'bucket = "Our_Logs"'), REFUSED),
        (resource("aws_s3_bucket", 'bucket = "logs-${data.a.b.Id}"'), ""),
        (resource("aws_cloudwatch_log_group", "retention_in_days = 45"), REFUSED),
        (resource("aws_cloudwatch_log_group", "retention_in_days = 400"), ""),
        (resource("aws_lambda_function", "timeout = 1200"), REFUSED),
        (policy(f'Action = "s3:GetObject", Resource = "{BUCKET}"'), "high terraform/invalid-policy"),
        (document('actions = ["s3:PutObject"]; resources = [aws_s3_bucket.b.arn]'), "high terraform/invalid-policy"),
        (document(f'actions = ["s3:ListBucket"]; resources = ["{BUCKET}/*"]'), "high terraform/invalid-policy"),
        (document(f'actions = ["s3:GetObject"]; resources = ["{BUCKET}", "{BUCKET}/*"]'), ""),
        (document('actions = ["s3:GetObject"]; resources = ["${aws_s3_bucket.b.arn}/a", data.a.b.arn]'), ""),
    ],
)
def test_values_that_cannot_work(violations, source, expected):
    assert verdict(violations(source, source)) == expected


def database(version, family=None, more="allow_major_version_upgrade = true"):
    group = resource("aws_db_parameter_group", f'family = "postgres{family or version}"')
    arguments = (
        f'engine = "postgres"; engine_version = "{version}"; parameter_group_name = aws_db_parameter_group.a.name'
    )
    return group + resource("aws_db_instance", f"{arguments}; {more}")


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (database(14), database(16), ""),
        (database("14.1", 14), database("14.9", 14, ""), ""),
        (database(14), database(16, family=14), "high terraform/upgrade"),
        (database(14), database(16, more=""), "medium terraform/upgrade"),
        (database(16), database(14), "medium terraform/upgrade"),
        (module("eks", 'cluster_version = "1.30"'), module("eks", 'cluster_version = "1.31"'), ""),
        (
            module("eks", 'cluster_version = "1.30"'),
            module("eks", 'cluster_version = "1.32"'),
            "medium terraform/upgrade",
        ),
    ],
)
def test_upgrades(violations, before, after, expected):
    assert verdict(each for each in violations(before, after) if each.rule == "terraform/upgrade") == expected
