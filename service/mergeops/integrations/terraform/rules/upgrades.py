"""Changes of version that AWS refuses: going back, skipping a step, or leaving a setting behind."""

import re
from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Transition, Violation, warning
from mergeops.core.resources import Resource, Unknown
from mergeops.integrations.terraform.rules.arguments import first, is_true, kind_of

UPGRADE = "terraform/upgrade"
DATABASES = ("aws_db_instance", "aws_rds_cluster", "module/rds", "module/rds-aurora")
CLUSTER_VERSIONS = {"aws_eks_cluster": ["version"], "module/eks": ["cluster_version", "kubernetes_version"]}
GROUP_ARGUMENTS = ("parameter_group_name", "db_cluster_parameter_group_name")


def database_upgrades(change: Transition) -> Iterator[Violation]:
    before, after = change.before, change.after
    if not before or not after or kind_of(after) not in DATABASES:
        return
    engine = after.body.get("engine")
    if type(engine) is not str or engine != before.body.get("engine") or not re.search("postgres|mysql", engine):
        return
    parts = 1 if "postgres" in engine else 2
    old, new = (_numbers(each.body.get("engine_version"))[:parts] for each in (before, after))
    if len(old) < parts or len(new) < parts or old == new or _is_ignored(after, "engine_version"):
        return
    major = ".".join(map(str, new))
    step = f"`engine_version` goes from {'.'.join(map(str, old))} to {major}"
    allowed = after.body.get("allow_major_version_upgrade")
    if new < old:
        yield warning(UPGRADE, ("engine_version",), f"{step}, and AWS never takes a database back.", "medium")
    elif family := next((each for each in _families(after, change) if _numbers(each)[:parts] == old), None):
        message = f"{step}, but its parameter group is still of the family `{family}`. The apply will fail."
        yield warning(UPGRADE, ("engine_version",), message, "high")
    elif not is_true(allowed) and not isinstance(allowed, Unknown):
        message = f"{step} without `allow_major_version_upgrade`. The apply will fail, unless it was upgraded by hand."
        yield warning(UPGRADE, ("engine_version",), message, "medium")


def _families(database: Resource, change: Transition) -> Iterator[str]:
    """A module names the family itself. A resource names a default group, or one of the root's."""
    named = [str(database.body.get(each)) for each in GROUP_ARGUMENTS]
    groups = (
        each
        for each in change.all_after
        if each.kind.endswith("parameter_group")
        if any(name == each.body.get("name") or _refers_to(name, each, database) for name in named)
    )
    families = [database.body.get("family"), *(each.body.get("family") for each in groups)]
    yield from (each for each in families if type(each) is str)
    yield from (each.removeprefix("default.") for each in named if each.startswith("default."))


def _refers_to(expression: str, group: Resource, database: Resource) -> bool:
    address, _, key = group.name[group.name.index(group.kind) :].partition("[")
    return bool(re.search(rf"{re.escape(address)}\b", expression)) and (not key or database.name.endswith(f"[{key}"))


def cluster_upgrades(change: Transition) -> Iterator[Violation]:
    before, after = change.before, change.after
    if not before or not after:
        return
    for argument in CLUSTER_VERSIONS.get(kind_of(after), ()):
        old, new = (_numbers(first(each.body, argument)) for each in (before, after))
        if len(old) == len(new) == 2 and abs(new[1] - old[1]) > 1:
            message = (
                f"`{argument}` goes from 1.{old[1]} to 1.{new[1]}, but EKS moves one minor version at a time. "
                "The apply will fail, unless the cluster was upgraded by hand."
            )
            yield warning(UPGRADE, (argument,), message, "medium")


def _numbers(version: object) -> tuple[int, ...]:
    found = re.search(r"\d{1,4}(\.\d{1,4})*", str(version)) if type(version) in (str, int, float) else None
    return tuple(map(int, found[0].split("."))) if found else ()


def _is_ignored(resource: Resource, argument: str) -> bool:
    return argument in str(resource.body.get("lifecycle"))


RULES = RuleSet(
    "terraform",
    {UPGRADE: "A database or a cluster changes its version in a way that AWS refuses."},
    change=[database_upgrades, cluster_upgrades],
)
