"""Builds resources from YAML, and runs rules over a change as a review does."""

from collections.abc import Sequence

import yaml

from mergeops.contracts.rule import Transition, Violation
from mergeops.core.resources import Resource
from mergeops.review import engine as review

RULE_IDS = set(review.rule_descriptions())
GROUPS = {
    "apps": "Deployment StatefulSet DaemonSet",
    "batch": "Job CronJob",
    "rbac.authorization.k8s.io": "Role ClusterRole RoleBinding ClusterRoleBinding",
    "networking.k8s.io": "Ingress NetworkPolicy",
    "storage.k8s.io": "StorageClass",
    "argoproj.io": "Application ApplicationSet AppProject Rollout",
    "cilium.io": "CiliumNetworkPolicy",
    "postgresql.cnpg.io": "Cluster Database ScheduledBackup",
}


def manifest(kind: str, fields: str = "", name: str = "api", group: str | None = None) -> Resource:
    """`fields` is the inside of a YAML flow mapping."""
    group = group or next((group for group, kinds in GROUPS.items() if kind in kinds.split()), "")
    return Resource("kubernetes", kind, name, yaml.safe_load(f"{{{fields}}}"), "shop", group)


def new_violations(
    before: Resource | None,
    after: Resource | None,
    *,
    unchanged: Sequence[Resource] = (),
    added: Sequence[Resource] = (),
    is_production: bool = True,
) -> list[Violation]:
    all_before, all_after = [*filter(None, [before]), *unchanged], [*filter(None, [after]), *unchanged, *added]
    found = list(review.new_violations(Transition(before, after, is_production, all_before, all_after)))
    assert {violation.rule for violation in found} <= RULE_IDS
    return found


def judge(before: Resource | None, after: Resource | None, **target) -> list[str]:
    """Each new violation as `rule severity field`."""
    return [
        f"{violation.rule} {violation.severity} {'.'.join(map(str, violation.field))}".strip()
        for violation in new_violations(before, after, **target)
    ]
