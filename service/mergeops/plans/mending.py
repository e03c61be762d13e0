"""The two ways to mend drift, as actions: restore git's values in the cluster, or adopt the live ones into git."""

from collections.abc import Iterator
from typing import Any

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.diff import FieldChange
from mergeops.apps.fields import Selector, Steps, value_at
from mergeops.contracts.action import Action
from mergeops.contracts.deployer import NamedTarget, deployer_of
from mergeops.contracts.scope import Scope
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.drift.findings import clusters_of, name_of, redactor_for, shown_fields
from mergeops.drift.survey import Drifted, Survey, survey
from mergeops.plans.adopt import Adopt, LiveValue
from mergeops.plans.ops import parse_action


def restoring(named: NamedTarget, only: str | None, catalog: Catalog, scope: Scope) -> Action:
    """`only` is one object, as `KIND/NAME`. The app's own deployer does it wherever a deployment is enough."""
    found, chosen = _drifted(named, only, catalog, scope)
    # A deployment leaves what was added by hand, and cannot keep to one object.
    adds_only = all(each.after is not None and not each.is_reorder for one in chosen for each in one.change.fields)
    is_all = len(chosen) == len(found.drifted) or all(not each.live for each in chosen)
    lives = [each.live for each in chosen if each.live]
    if adds_only and is_all and (redeploy := deployer_of(named.target).redeploy(named, lives)):
        return redeploy
    objects = [name_of(each.change.resource) for each in chosen]
    where = {"app": named.name, "environment": named.environment, "cluster": found.cluster}
    return parse_action({"op": "kubernetes.restore", "objects": objects, **where})


def adopting(named: NamedTarget, only: str | None, catalog: Catalog, scope: Scope) -> Action:
    found, chosen = _drifted(named, only, catalog, scope)
    redactor = redactor_for(found, catalog)
    for each in chosen:
        if hidden := next((field for field in shown_fields(each, redactor) if field.hidden), None):
            raise InputError(
                f"{hidden.path} of {name_of(each.change.resource)} is a secret, and a plan never holds a secret's "
                "value. Restore it, or change it where it is managed."
            )
    values = [value for each in chosen for value in _live_values(each)]
    return Adopt(app=named.name, environment=named.environment, values=values)


def _drifted(named: NamedTarget, only: str | None, catalog: Catalog, scope: Scope) -> tuple[Survey, list[Drifted]]:
    target = named.target
    if not scope.shows_live_data:
        raise InputError("This is planned from the live objects, which may not be shown in this public repository.")
    found = survey(target, catalog, scope, clusters_of([target], catalog, scope)[0])
    if found.failure:
        raise InputError(catalog.tree.snapshot.redactor.text(f"{target.label} cannot be compared. {found.failure}"))
    if not found.drifted:
        raise InputError(f"No drift was found in {target.label}, so there is nothing to mend.")
    chosen = [each for each in found.drifted if not only or name_of(each.change.resource).lower() == only.lower()]
    if not chosen:
        others = [name_of(each.change.resource) for each in found.drifted]
        raise ChoiceNeededError(f"No drift was found in {only}. Which do you mean?", others)
    return found, chosen


def _live_values(drifted: Drifted) -> Iterator[LiveValue]:
    resource, live = drifted.change.resource, drifted.live
    where: dict[str, Any] = {"kind": resource.kind, "name": resource.name, "namespace": resource.namespace}
    if not live:
        yield LiveValue(**where)
    parts = list(dict.fromkeys(map(_part_to_copy, drifted.change.fields)))
    for steps in parts:
        if not any(other != steps and steps[: len(other)] == other for other in parts):
            path = [{each.key: each.value} if isinstance(each, Selector) else each for each in steps]
            yield LiveValue.model_validate(where | {"path": path, "value": value_at(live, steps)})


def _part_to_copy(field: FieldChange) -> Steps:
    """A block comes or goes as a whole. So does a list whose unnamed items do not stand at the same indexes."""
    steps = field.block.steps if field.block else field.steps
    if field.steps != field.old_steps or isinstance(steps[-1], int):
        return steps[: next((at for at, each in enumerate(steps) if isinstance(each, int)), len(steps))]
    return steps
