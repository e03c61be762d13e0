import pytest

from tests.integrations.terraform.hcl import resource, verdict

CACHE = "automatic_failover_enabled = true; num_cache_clusters = %s"
MOVE = 'rule {; transition {; days = %s; storage_class = "STANDARD_IA"; }; expiration {; days = 90; }; }'


@pytest.mark.parametrize(
    ("kind", "arguments", "refused", "accepted"),
    [
        ("aws_elasticache_replication_group", CACHE, "1", "2"),
        (
            "aws_elasticache_replication_group",
            "multi_az_enabled = true; automatic_failover_enabled = %s",
            "false",
            "data.a.b.c",
        ),
        ("aws_sqs_queue", 'name = "jobs"; fifo_queue = %s', "true", "false"),
        ("aws_ebs_volume", 'iops = 3000; type = "%s"', "gp2", "gp3"),
        (
            "aws_db_instance",
            'backup_window = "%s"; maintenance_window = "Sun:23:30-Mon:01:00"',
            "00:30-01:30",
            "01:00-02:00",
        ),
        ("aws_dynamodb_table", 'hash_key = "%s"; attribute {; name = "id"; }', "Id", "id"),
        ("aws_lb_target_group", "health_check {; interval = 10; timeout = %s; }", "30", "5"),
        ("aws_route53_record", 'records = ["a.example.com"]; type = "%s"', "A", "CNAME"),
        ("aws_ecs_task_definition", 'requires_compatibilities = ["FARGATE"]; cpu = 256; memory = %s', "4096", "512"),
        ("aws_s3_bucket_lifecycle_configuration", MOVE, "7", "30"),
        ("aws_s3_bucket_lifecycle_configuration", MOVE, "90", "60"),
        ("aws_cloudwatch_event_rule", 'schedule_expression = "cron(%s)"', "0 3 * * *", "0 3 * * ? *"),
    ],
)
def test_arguments_that_do_not_go_together(violations, kind, arguments, refused, accepted):
    wrong, right = (resource(kind, arguments % each) for each in (refused, accepted))
    assert verdict(violations(wrong, wrong)) == "high terraform/invalid-value"
    assert verdict(violations(right, right)) == ""
