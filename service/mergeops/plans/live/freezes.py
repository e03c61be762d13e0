"""A step waits out a freeze as a controller's own automatic sync would, unless its plan said that it will not.

Only a way back, or a step that was asked for by name, may pass. The plan records that, so it is part of what is
approved, and a freeze that begins after the planning holds every step.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import DeliveryAction, Freeze, GitAction, Level, LiveAction
from mergeops.contracts.deployer import deployer_of
from mergeops.contracts.run import Run
from mergeops.contracts.scope import Scope
from mergeops.core.errors import MergeopsError
from mergeops.plans.edits import Revert
from mergeops.plans.plan import Intent


class Freezes(NamedTuple):
    warnings: list[str]
    passed: list[str]
    """The steps that will pass one, each by its description."""


def freezes_in_the_way(intent: Intent, steps: Sequence[LiveAction], catalog: Catalog, scope: Scope) -> Freezes:
    edits = [each for each in intent.actions if isinstance(each, GitAction)]
    only_reverts = all(isinstance(each, Revert) for each in edits)
    found = Freezes([], [])
    for step in steps:
        if not (freeze := _freeze_of(step, catalog, scope)):
            continue
        may_pass = only_reverts or not (isinstance(step, DeliveryAction) and step.follows_merge)
        if not freeze.is_in_force:
            outcome = "If that has changed by the merge, the step is held back."
        elif may_pass and freeze.lets_people_pass:
            outcome = "This step passes it, as a manual sync."
            found.passed.append(step.describe())
        else:
            outcome = "If it is merged meanwhile, the step is held back."
        found.warnings.append(f"{freeze.description} {outcome}")
    return found


def _freeze_of(step: LiveAction, catalog: Catalog, scope: Scope) -> Freeze | None:
    """None if it cannot be read. A step that goes through its deployer is then still held back later."""
    with suppress(MergeopsError):
        if target := step.bypassed_target(catalog):
            return deployer_of(target).freeze(target, catalog, scope, datetime.now(UTC))
        if step.heeds_freezes and (reader := scope.reader_of(step)):
            return step.freeze(catalog, reader, datetime.now(UTC))
    return None


def freeze_against_bypass(steps: Sequence[LiveAction], run: Run, scope: Scope) -> str | None:
    """Describes a freeze that holds back a step which writes without its deployer, as no deployer will stop that."""
    for step in (each for each in steps if each.bypassed_target(run.catalog)):
        freeze = _freeze_of(step, run.catalog, scope.for_guards)
        if freeze and freeze.is_in_force and not (freeze.lets_people_pass and step.describe() in run.passed_freezes):
            return freeze.description
    return None


def freeze_risks(intent: Intent) -> list[tuple[Level, str]]:
    return [("high", f'"{each}" passes a freeze, as a manual sync.') for each in intent.passed_freezes]
