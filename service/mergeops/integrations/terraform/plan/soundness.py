"""Tells whether a plan is whole, and whether it was made from the change under review."""

from collections.abc import Iterator
from itertools import chain

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import ResourceChange
from mergeops.apps.fields import Steps, value_at
from mergeops.apps.supplied import Problem
from mergeops.core.resources import Resource, dig
from mergeops.integrations.terraform.plan.document import ConfigModule, Plan
from mergeops.integrations.terraform.plan.matching import declared_in, is_same_value
from mergeops.integrations.terraform.render.evaluate import MODULE_SOURCE
from mergeops.integrations.terraform.rules.addresses import INSTANCE_KEY
from mergeops.integrations.terraform.rules.arguments import values

KNOWN_ACTIONS = {"no-op", "create", "read", "update", "delete", "forget"}
REFRESH = "Was it made with -target, -exclude or -refresh-only? Plan the whole root."


def flaws_of(plan: Plan) -> Iterator[Problem]:
    if plan.errored:
        yield Problem("Planning failed, so it shows only a part of the change. Read Terraform's errors.", True)
    elif plan.deferred_changes:
        yield Problem("It defers some changes to a later plan.")
    elif left_out := next(_left_out(plan), None):
        yield Problem(f"It leaves out {left_out}. {REFRESH}")
    elif not plan.complete:
        yield Problem(f"Terraform calls it incomplete. {REFRESH}")
    if odd := next((each for each in plan.resource_changes if not _is_known(each.change.actions)), None):
        yield Problem(f"It does something to {odd.address} that mergeops does not know.")


def _is_known(actions: tuple[str, ...]) -> bool:
    return bool(actions) and KNOWN_ACTIONS.issuperset(actions)


def _left_out(plan: Plan) -> Iterator[str]:
    """A whole plan lists every resource, changed or not. OpenTofu gives no other sign of a partial one."""
    listed = {address for each in plan.resource_changes for address in (each.address, each.previous_address)}
    existing = (each.address for each in plan.prior_state.values.root_module.instances() if each.mode == "managed")
    return (each for each in (*existing, *_certain(plan.configuration.root_module)) if each not in listed)


def _certain(module: ConfigModule) -> Iterator[str]:
    """The addresses that exist whatever the variables are."""
    for address, block in module.blocks.items():
        if block.is_single and block.module:
            yield from (f"{address}.{each}" for each in _certain(block.module))
        elif block.is_single and block.mode == "managed":
            yield address


def staleness_of(plan: Plan, comparison: Comparison, own: TargetChange) -> Iterator[Problem]:
    """It goes only by what the change touches, since a plan of the merge commit also holds what others have merged."""
    if missing := next(chain(_missing_declarations(plan, comparison, own), _missing_changes(plan, own)), None):
        yield Problem(f"It does not show the change to {missing}, so it is from another commit or other variables.")


def _missing_declarations(plan: Plan, comparison: Comparison, own: TargetChange) -> Iterator[str]:
    was, now = declared_in(comparison.base, own.before), declared_in(comparison.head, own.after)
    blocks = plan.configuration.root_module.blocks
    touched = set() if was.is_unread or now.is_unread else was.blocks ^ now.blocks
    yield from (each for each in sorted(touched) if (each in blocks) != (each in now.blocks))
    for name, value in now.variables.items():
        is_changed = name not in was.variables or not is_same_value(value, was.variables[name])
        if is_changed and name in plan.variables and not is_same_value(value, plan.variables[name].get("value")):
            yield f"var.{name}"


def _missing_changes(plan: Plan, own: TargetChange) -> Iterator[str]:
    blocks = plan.configuration.root_module.blocks
    planned = {each.address: each.change.after for each in plan.resource_changes if not each.deposed}
    managed = {address for address, each in plan.configuration.root_module.nested_blocks() if each.mode == "managed"}
    undecided = tuple(f"{each.name}." for each in own.now.resources if not _is_decided(each))
    for change in own.changes:
        name = change.resource.name
        if change.resource.kind in ("module", MODULE_SOURCE) and name in blocks:
            written = {key: dig(each, "constant_value") for key, each in blocks[name].expressions.items()}
            yield from _unchanged(change, written | {"source": blocks[name].source, "version": blocks[name].version})
        elif planned.get(name):
            yield from _unchanged(change, planned[name])
        elif not change.before and INSTANCE_KEY.sub("", name) in managed and _is_decided(change.resource):
            yield from [] if name.startswith(undecided) else [name]


def _is_decided(resource: Resource) -> bool:
    """Whether the instance is known to exist. A `count` or `for_each` stays in the body if it is not."""
    return "[*]" not in resource.name and not resource.body.keys() & {"count", "for_each"}


def _unchanged(change: ResourceChange, planned: object) -> Iterator[str]:
    """The arguments that the change gives a new value, and that still have the old one in the plan."""
    ignored = {
        str(each).replace("[", ".").partition(".")[0]
        for each in values(change.resource.body, "lifecycle.ignore_changes")
    }
    for field in change.fields:
        is_plain = all(isinstance(each, str | int | float) for each in (field.before, field.after))
        if is_plain and ignored.isdisjoint({"all", field.steps[0]}) and _is_found_alike(planned, field.steps):
            value = value_at(planned, field.steps)
            if is_same_value(field.before, value) and not is_same_value(field.after, value):
                yield f"`{field.steps[0]}` of {change.resource.name}"


def _is_found_alike(planned: object, steps: Steps) -> bool:
    """Whether the steps lead to the same place in the plan, which sorts the members of a set."""
    lists = (value_at(planned, steps[:depth]) for depth, step in enumerate(steps) if isinstance(step, int))
    return all(isinstance(each, list) and len(each) == 1 for each in lists)
