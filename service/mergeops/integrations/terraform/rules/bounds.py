"""Numbers and names that a cloud refuses, alone or together with the one beside them."""

import re
from collections.abc import Iterator
from typing import Any

from mergeops.contracts.rule import RuleSet, Violation, warning
from mergeops.core.resources import FieldPath, Resource
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.rules.arguments import find, integer, kind_of, mappings, name_of
from mergeops.integrations.terraform.validation.mistake import INVALID_VALUE

OUT_OF_ORDER = "harm/minimum-above-maximum"
# The words that tell a lower bound, and the upper bound that goes with it, in an argument's name.
ORDERED_WORDS = (("min", "max"), ("minimum", "maximum"), ("min", "desired"), ("desired", "max"))
LOG_RETENTION_DAYS = "0 1 3 5 7 14 30 60 90 120 150 180 365 400 545 731 1096 1827 2192 2557 2922 3288 3653"
BALANCER_NAME = (r"[A-Za-z0-9]([A-Za-z0-9-]{0,30}[A-Za-z0-9])?", "up to 32 letters, digits and hyphens")
DATABASE_NAME = (r"[a-z](-?[a-z0-9]){0,62}", "up to 63 lower-case letters, digits and single hyphens")
# By type and argument: a pattern that the value must match, and the same in words.
PATTERNS = {
    ("aws_cloudwatch_log_group", "retention_in_days"): (
        LOG_RETENTION_DAYS.replace(" ", "|"),
        f"one of {LOG_RETENTION_DAYS.replace(' ', ', ')}",
    ),
    ("aws_db_instance", "identifier"): DATABASE_NAME,
    ("aws_rds_cluster", "cluster_identifier"): DATABASE_NAME,
    ("aws_db_instance", "instance_class"): (r"db\.[\w.-]+", "a class such as `db.m6g.large`"),
    ("aws_elasticache_cluster", "node_type"): (r"cache\.[\w.-]+", "a type such as `cache.m6g.large`"),
    ("aws_elasticache_replication_group", "node_type"): (r"cache\.[\w.-]+", "a type such as `cache.m6g.large`"),
    ("aws_iam_role", "name"): (r"[\w+=,.@-]{1,64}", "up to 64 letters, digits and `+=,.@_-`"),
    ("aws_lb", "name"): BALANCER_NAME,
    ("aws_lb_target_group", "name"): BALANCER_NAME,
    ("aws_s3_bucket", "bucket"): (
        r"[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]",
        "3 to 63 lower-case letters, digits, `.` and `-`",
    ),
}
RANGES = {
    ("aws_db_instance", "backup_retention_period"): (0, 35),
    ("aws_rds_cluster", "backup_retention_period"): (1, 35),
    ("aws_iam_role", "max_session_duration"): (3600, 43200),
    ("aws_kms_key", "deletion_window_in_days"): (7, 30),
    ("aws_lambda_function", "timeout"): (1, 900),
    ("aws_sqs_queue", "message_retention_seconds"): (60, 1209600),
    ("aws_sqs_queue", "visibility_timeout_seconds"): (0, 43200),
}


def out_of_order(resource: Resource) -> Iterator[Violation]:
    ignored = str(resource.body.get("lifecycle"))
    for at, block in mappings(resource.body):
        for lower, upper in _bounded_pairs(block):
            low, high = integer(block[lower]), integer(block[upper])
            # An upper bound of 0 or -1 mostly means none. A size that is ignored is the autoscaler's.
            is_ignored = any("desired" in each and each in ignored for each in (lower, upper))
            if low is not None and high is not None and 0 < high < low and not is_ignored:
                message = f"`{name_of((*at, lower))}` is {low}, which is above `{upper}`, {high}. The apply will fail."
                severity: Severity = "medium" if resource.kind == "module" and "desired" in lower + upper else "high"
                yield Violation(OUT_OF_ORDER, severity, at or (lower,), message, f"{name_of(at)} {lower} {upper}")


def _bounded_pairs(block: dict[str, Any]) -> Iterator[tuple[str, str]]:
    by_words = {tuple(_words(key)): key for key in block if isinstance(key, str)}
    for words, key in by_words.items():
        for low, high in (pair for pair in ORDERED_WORDS if pair[0] in words):
            if upper := by_words.get(tuple(high if each == low else each for each in words)):
                yield key, upper
    # For ICMP, the two ports are a type and a code.
    named = [("allocated_storage", "max_allocated_storage")]
    named += [("from_port", "to_port")] if block.get("protocol", block.get("ip_protocol")) in ("tcp", "udp") else []
    yield from (pair for pair in named if block.keys() >= set(pair))


def _words(key: str) -> list[str]:
    """An autoscaling group has `desired_capacity` between `min_size` and `max_size`."""
    return key.replace("desired_capacity", "desired_size").replace("_capacity", "_size").split("_")


def refused_values(resource: Resource) -> Iterator[Violation]:
    for (kind, argument), (pattern, wanted) in PATTERNS.items():
        for field, value in find(resource.body, argument) if kind_of(resource) == kind else ():
            if type(value) in (str, int) and value != "" and not re.fullmatch(pattern, str(value)):
                yield _refused(field, value, wanted)
    for (kind, argument), (low, high) in RANGES.items():
        for field, value in find(resource.body, argument) if kind_of(resource) == kind else ():
            if (number := integer(value)) is not None and not low <= number <= high:
                yield _refused(field, number, f"from {low} to {high}")


def _refused(field: FieldPath, value: object, wanted: str) -> Violation:
    message = f"`{name_of(field)}` is `{value}`, but must be {wanted}, so AWS will refuse it."
    return warning(INVALID_VALUE, field, message, "high")


RULES = RuleSet("terraform", state=[out_of_order, refused_values])
