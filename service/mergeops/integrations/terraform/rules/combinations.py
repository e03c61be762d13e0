"""Arguments that AWS takes one by one, and refuses together. Each check passes over whatever is unknown."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from mergeops.contracts.rule import RuleSet, Violation, warning
from mergeops.core.resources import Resource, Unknown
from mergeops.integrations.terraform.rules.arguments import blocks, field_of, first, integer, is_false, is_true, values
from mergeops.integrations.terraform.validation.mistake import INVALID_VALUE

Body = dict[str, Any]
Problems = Iterator[tuple[str, str]]
"""The argument to blame, and what is wrong."""

# By CPU units: the least and the most memory of a Fargate task, in MiB.
FARGATE_MEMORY = {256: (512, 2048), 512: (1024, 4096), 1024: (2048, 8192), 2048: (4096, 16384), 4096: (8192, 30720)}
LEAST_DAYS_BEFORE_INFREQUENT_ACCESS = 30


def _is_off(value: Any) -> bool:
    return value is None or is_false(value)


def _replication_group(body: Body) -> Problems:
    failover = body.get("automatic_failover_enabled")
    if is_true(failover) and integer(body.get("num_cache_clusters")) == 1:
        yield "num_cache_clusters", "`automatic_failover_enabled` needs at least two nodes"
    if is_true(body.get("multi_az_enabled")) and _is_off(failover):
        yield "multi_az_enabled", "`multi_az_enabled` needs `automatic_failover_enabled`"
    if type(body.get("auth_token")) is str and _is_off(body.get("transit_encryption_enabled")):
        yield "transit_encryption_enabled", "`auth_token` needs `transit_encryption_enabled`"


def _first_in_first_out(body: Body) -> Problems:
    name, is_fifo = body.get("name"), body.get("fifo_queue", body.get("fifo_topic"))
    if type(name) is str and not isinstance(is_fifo, Unknown) and name.endswith(".fifo") != is_true(is_fifo):
        yield "name", "A name ends in `.fifo` if and only if the queue or topic is FIFO"


def _disk(body: Body) -> Problems:
    argument = "storage_type" if "storage_type" in body else "type"
    if body.get(argument) in ("io1", "io2") and body.get("iops") is None:
        yield argument, f"The type `{body[argument]}` needs `iops`"
    if body.get(argument) in ("gp2", "standard", "st1", "sc1") and integer(body.get("iops")):
        yield "iops", f"The type `{body[argument]}` takes no `iops`"


def _database(body: Body) -> Problems:
    yield from _disk(body)
    if is_true(body.get("multi_az")) and type(body.get("availability_zone")) is str:
        yield "multi_az", "A Multi-AZ database takes no `availability_zone`"
    if integer(body.get("monitoring_interval")) and body.get("monitoring_role_arn") is None:
        yield "monitoring_interval", "`monitoring_interval` needs `monitoring_role_arn`"
    if _windows_overlap(body.get("backup_window"), body.get("maintenance_window")):
        yield "backup_window", "`backup_window` overlaps `maintenance_window`"


def _windows_overlap(*windows: Any) -> bool:
    minutes = []
    for window in windows:
        times = re.findall(r"(\d\d):(\d\d)(?=-|$)", window) if type(window) is str else []
        if len(times) != 2:
            return False
        start, end = (int(hour) * 60 + int(minute) for hour, minute in times)
        minutes.append({(start + each) % 1440 for each in range((end - start) % 1440)})
    return bool(minutes[0] & minutes[1])


def _table(body: Body) -> Problems:
    if body.get("billing_mode") == "PAY_PER_REQUEST" and integer(body.get("read_capacity")):
        yield "read_capacity", "A `PAY_PER_REQUEST` table takes no `read_capacity`"
    defined = values(body, "attribute.name")
    for key in ("hash_key", "range_key", "global_secondary_index.hash_key", "global_secondary_index.range_key"):
        for name in values(body, key) if all(type(each) is str for each in defined) else ():
            if type(name) is str and name and defined and name not in defined:
                yield key, f"The key `{name}` has no `attribute` block"


def _target_group(body: Body) -> Problems:
    timeout, interval = (integer(first(body, f"health_check.{key}")) for key in ("timeout", "interval"))
    if timeout and interval and timeout > interval:
        yield "health_check.timeout", "A health check's `timeout` must not be above its `interval`"


def _record(body: Body) -> Problems:
    records = body.get("records")
    if body.get("type") == "CNAME" and isinstance(records, list) and len(records) > 1:
        yield "records", "A CNAME has exactly one value"
    if any(blocks(body, "alias")) and integer(body.get("ttl")):
        yield "ttl", "An alias takes no `ttl`"
    names = (each for each in values(body, "records") if type(each) is str and re.search("[a-zA-Z]", each))
    if body.get("type") == "A" and any(names):
        yield "records", "An `A` record holds addresses, and no names"


def _task(body: Body) -> Problems:
    cpu, memory = integer(body.get("cpu")), integer(body.get("memory"))
    if "FARGATE" in values(body, "requires_compatibilities") and cpu in FARGATE_MEMORY and memory:
        least, most = FARGATE_MEMORY[cpu]
        if not least <= memory <= most or (memory % 1024 and memory != 512):
            yield "memory", f"With {cpu} CPU units, Fargate takes {least} to {most} MiB, in whole GiB"


def _lifecycle(body: Body) -> Problems:
    for _, rule in blocks(body, "rule"):
        expiry = integer(first(rule, "expiration.days"))
        for _, move in blocks(rule, "transition"):
            if (days := integer(move.get("days"))) is None:
                continue
            if str(move.get("storage_class")).endswith("_IA") and days < LEAST_DAYS_BEFORE_INFREQUENT_ACCESS:
                yield "rule.transition.days", "Objects move to infrequent access after 30 days at the earliest"
            if expiry and expiry <= days:
                yield "rule.expiration.days", "Objects must expire later than they move to another storage class"


def _schedule(body: Body) -> Problems:
    written = body.get("schedule_expression")
    if type(written) is not str:
        return
    if cron := re.fullmatch(r"cron\((.*)\)", written):
        fields = cron[1].split()
        if len(fields) != 6 or "?" not in (fields[2], fields[4]):
            yield "schedule_expression", "AWS' cron has six fields, and `?` for the day of either the month or the week"


CHECKS: dict[str, Callable[[Body], Problems]] = {
    "aws_cloudwatch_event_rule": _schedule,
    "aws_db_instance": _database,
    "aws_dynamodb_table": _table,
    "aws_ebs_volume": _disk,
    "aws_ecs_task_definition": _task,
    "aws_elasticache_replication_group": _replication_group,
    "aws_lb_target_group": _target_group,
    "aws_route53_record": _record,
    "aws_s3_bucket_lifecycle_configuration": _lifecycle,
    "aws_scheduler_schedule": _schedule,
    "aws_sns_topic": _first_in_first_out,
    "aws_sqs_queue": _first_in_first_out,
}


def refused_combinations(resource: Resource) -> Iterator[Violation]:
    for argument, problem in CHECKS[resource.kind](resource.body) if resource.kind in CHECKS else ():
        yield warning(INVALID_VALUE, field_of(argument, resource.body), f"{problem}, so the apply will fail.", "high")


RULES = RuleSet("terraform", state=[refused_combinations])
