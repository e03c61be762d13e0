"""Judges the Kubernetes objects that Terraform declares by the rules for any other Kubernetes object."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import UNKNOWN_PART, Resource, dig
from mergeops.integrations.kubernetes import INTEGRATION as KUBERNETES
from mergeops.integrations.terraform.rules.addresses import may_live_on
from mergeops.integrations.terraform.rules.kubernetes_objects import Declared, declared_by, is_unknown_at

# The provider checks a typed resource against its own schema, fills in defaults, and replaces an object that it
# cannot update. So such a resource gets only the rules about risk.
RULES_FOR_TYPED = (
    "rules.pods_baseline:RULES",
    "rules.pods_restricted:RULES",
    "rules.pod_admission:RULES",
    "rules.roles:RULES",
    "rules.bindings:RULES",
    "rules.services:RULES",
    "rules.routes:RULES",
    "rules.network_policies:RULES",
    "rules.pinning:RULES",
    "rules.storage:RULES",
)
# Terraform's own rules report these of a typed resource.
REPORTED_FOR_TYPED = ("access/everyone", "loss/storage-shrunk")


def risky_objects(resource: Resource) -> Iterator[Violation]:
    if declared := declared_by(resource):
        rules = (rule for each in _rule_sets(declared) for rule in each.state)
        yield from _located((violation for rule in rules for violation in rule(declared.object)), declared)


def risky_changes(change: Transition) -> Iterator[Violation]:
    before, after = declared_by(change.before), declared_by(change.after)
    declared = after or before
    if not declared or (change.after and not after):
        return
    if change.before and not change.after and may_live_on(change.before, change):
        return
    is_same_object = before and after and before.object.kind == after.object.kind
    step = Transition(
        before.object if before and (is_same_object or not after) else None,
        after.object if after else None,
        change.is_production,
        _objects(change.all_before),
        _objects(change.all_after),
    )
    violations = (violation for each in _rule_sets(declared) for rule in each.change for violation in rule(step))
    # What was unknown before may have been the same.
    certain = (each for each in violations if not (before and each.field and _is_unknown(before, each)))
    yield from _located(certain, declared)


def _rule_sets(declared: Declared) -> list[RuleSet]:
    return [KUBERNETES.load(each) for each in (RULES_FOR_TYPED if declared.is_typed else KUBERNETES.rules)]


def _objects(resources: Sequence[Resource]) -> list[Resource]:
    """The other resources stay in the list, so that a root with one object does not look empty once that is gone."""
    return [declared.object if (declared := declared_by(each)) else each for each in resources]


def _is_unknown(declared: Declared, violation: Violation) -> bool:
    return is_unknown_at(declared.object.body, violation.field)


def _located(violations: Iterable[Violation], declared: Declared) -> Iterator[Violation]:
    """Moves each violation from the object to the argument that sets its field, unless that is unknown."""
    for each in violations:
        if (each.field and _is_unknown(declared, each)) or _is_reported_already(each, declared):
            continue
        if each.rule.startswith("exposure/") and _may_be_restricted(declared.object):
            continue
        # A part that is unknown may be what makes the rest work.
        if each.in_plan == "failure" and is_unknown_at(declared.object.body, each.field[:-1]):
            continue
        field = declared.argument_of(each.field) if each.field else ()
        # Text in YAML need not be valid in HCL.
        fix = each.fix if each.fix in ("true", "false") and not declared.is_text else None
        if declared.is_text:
            yield replace(each, field=field[:1], inner_field=field[1:], fix=fix)
        else:
            yield replace(each, field=field, fix=fix)


def _may_be_restricted(exposed: Resource) -> bool:
    """Whether who can reach it depends on a list or a map that is unknown as a whole."""
    limits = (dig(exposed.body, "spec", "loadBalancerSourceRanges"), dig(exposed.body, "metadata", "annotations"))
    return exposed.kind in ("Service", "Ingress") and UNKNOWN_PART in limits


def _is_reported_already(violation: Violation, declared: Declared) -> bool:
    body = declared.object.body
    is_admin = body["kind"] == "ClusterRoleBinding" and dig(body, "roleRef", "name") == "cluster-admin"
    return declared.is_typed and (is_admin or violation.rule in REPORTED_FOR_TYPED)


RULES = RuleSet("terraform", state=[risky_objects], change=[risky_changes])
