"""Changes after which Terraform destroys something that holds data."""

from collections.abc import Iterator
from typing import Any

from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource, Unknown
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.rules.addresses import may_live_on
from mergeops.integrations.terraform.rules.arguments import field_of, is_false, is_true, kind_of, values
from mergeops.integrations.terraform.rules.stateful import Stateful, stateful

# Left out, these are off. What other arguments default to is up to the provider, and may be what the PR spells out.
OFF_BY_DEFAULT = ("storage_encrypted", "encrypted", "multi_region", "is_hns_enabled", "private_cluster_enabled")
MODULE_SWITCHES = ("create", "create_bucket", "create_db_instance", "create_table")


def removed(change: Transition) -> Iterator[Violation]:
    before, after = change.before, change.after
    if not before or not (held := stateful(before)) or _switched_off(before):
        return
    if after:
        for switch in _switched_off(after):
            message = f"With `{switch}` off, Terraform will destroy the {held.noun}."
            yield Violation("loss/removed", _severity(held, change), (switch,), message)
    elif not may_live_on(before, change) and not is_true(before.body.get("skip_destroy")):
        message = f"Terraform will destroy the {held.noun} and what it holds."
        if successor := _successor(before, change):
            message = f"{message[:-1]}; if it is only renamed to `{successor}`, add a `moved` block."
        yield Violation("loss/removed", _severity(held, change), (), message)


def replaced(change: Transition) -> Iterator[Violation]:
    before, after = change.before, change.after
    if not before or not after or kind_of(before) != kind_of(after) or not (held := stateful(after)):
        return
    ignored = values(after.body, "lifecycle.ignore_changes")
    for argument in held.force_new.split():
        name = argument.partition(".")[0]
        if name in ignored or "all" in ignored:
            continue
        field = field_of(argument, after.body, before.body)
        if _differs(before, after, argument):
            message = f"Changing `{argument}` makes Terraform destroy the {held.noun} and create an empty one."
            yield Violation("loss/replaced", _severity(held, change), field, message, argument)
        elif held.is_precious and _may_differ(before, after, argument):
            message = (
                f"`{argument}` is worked out in another way. If that gives another value, Terraform destroys the "
                f"{held.noun} and creates an empty one. Run a plan to see."
            )
            yield Violation("loss/replaced", "medium", field, message, argument)


def _severity(held: Stateful, change: Transition) -> Severity:
    return "medium" if not held.is_precious else "critical" if change.is_production else "high"


def _switched_off(resource: Resource) -> list[str]:
    return [switch for switch in MODULE_SWITCHES if resource.kind == "module" and is_false(resource.body.get(switch))]


def _successor(removed: Resource, change: Transition) -> str | None:
    """An added resource that looks like the removed one under a new address."""
    earlier = {other.name for other in change.all_before}
    for added in change.all_after:
        if added.kind == removed.kind and added.name not in earlier:
            shared = sum(added.body.get(name) == value for name, value in removed.body.items())
            if 2 * shared > len(removed.body):
                return added.name
    return None


def _differs(before: Resource, after: Resource, argument: str) -> bool:
    default = [False] if argument in OFF_BY_DEFAULT and after.kind != "module" else []
    old, new = (values(side.body, argument) or default for side in (before, after))
    if not old or not new or any(isinstance(value, Unknown) for value in (*old, *new)):
        return False
    return _spelled(old, argument) != _spelled(new, argument)


def _may_differ(before: Resource, after: Resource, argument: str) -> bool:
    """Whether it changes from or to a value that only a run could tell."""
    old, new = (values(side.body, argument) for side in (before, after))
    return bool(old and new) and old != new and any(isinstance(value, Unknown) for value in (*old, *new))


def _spelled(found: list[Any], argument: str) -> set[str]:
    """`West Europe` is `westeurope`, and `"true"` is `true`."""
    texts = (str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".") for value in found)
    return {text.lower().replace(" ", "") if argument in ("location", "engine") else text for text in texts}


RULES = RuleSet(
    "terraform",
    {
        "loss/removed": "A resource that holds data is removed, or renamed without a `moved` block.",
        "loss/replaced": "An argument changes that makes Terraform replace a resource that holds data.",
    },
    change=[removed, replaced],
)
