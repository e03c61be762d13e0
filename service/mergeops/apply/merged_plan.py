"""Finds a plan in a branch's history, however it was merged, and what has become of it since."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.apps.diff import FieldChange, ResourceChange
from mergeops.apps.fields import value_at
from mergeops.contracts.deployer import deployer_of
from mergeops.contracts.scope import Scope
from mergeops.core.errors import InputError, TransientError
from mergeops.plans.derive import derive
from mergeops.plans.plan import PLAN_PATH, Plan, read_plan_file
from mergeops.repo import history
from mergeops.repo.snapshot import Snapshot

MAX_REBASED_COMMITS = 20


@dataclass(frozen=True)
class Rederived:
    claimed: Plan
    derived: Plan
    comparison: Comparison


def added_plans(before: Snapshot, after: Snapshot) -> list[str]:
    return sorted(path for path in after.files.keys() - before.files.keys() if PLAN_PATH.fullmatch(path))


def rederive(comparison: Comparison, path: str, scope: Scope, today: date) -> Rederived:
    claimed = read_plan_file(comparison.head.tree.content(path), path)
    return Rederived(claimed, derive(claimed, comparison, scope, today), comparison)


def require_sources(found: Rederived) -> None:
    """A plan that differs while the host of a source is down may be unchanged, and must not be refused for good."""
    if found.derived.digest != found.claimed.digest and (outages := found.comparison.head.fetcher.outages):
        raise TransientError(f"The plan cannot be rendered now: {'; '.join(outages)}.")


def rederive_locally(comparison: Comparison, path: str, scope: Scope, today: date) -> Rederived:
    """A server with no clusters plans no steps and no checks. Such a plan gets none from the caller's cluster."""
    found = rederive(comparison, path, scope, today)
    if found.derived.digest == found.claimed.digest or found.claimed.steps or found.claimed.checks:
        return found
    without_clusters = rederive(comparison, path, Scope({}, lambda _: None), today)
    return without_clusters if without_clusters.derived.digest == found.claimed.digest else found


def commit_that_added(tip: Snapshot, path: str) -> Snapshot | None:
    """None unless the file is on the branch, just as it first landed."""
    touching = history.log(tip, path, limit=2)
    return tip.at(touching[0].sha) if path in tip.files and len(touching) == 1 else None


def just_before(landed: Snapshot, commits: int, paths: Sequence[str]) -> Snapshot:
    """A merge or a squash lands one commit, and a rebase all of them. Its `paths` tell which it was."""
    for back in dict.fromkeys((1, min(commits, MAX_REBASED_COMMITS))):
        with suppress(InputError):
            if history.changed_paths(before := landed.at(f"{landed.commit}~{back}"), landed) == sorted(paths):
                return before
    return landed.at(f"{landed.commit}~1")


def overtaken(landed: Rederived, tip: Catalog) -> str | None:
    """Why applying it now would undo a later change."""
    if tip.tree.snapshot.commit == landed.comparison.head.tree.snapshot.commit:
        return None
    since = {each.target.key: each for each in Comparison(landed.comparison.head, tip).targets if each.changes}
    for planned in landed.comparison.targets:
        if not (later := since.get(planned.target.key)):
            continue
        if planned.changes and deployer_of(planned.target).delivers_exact_commit:
            return f"A later commit changes {planned.target.label} again, and applying this one would undo it."
        for change in planned.changes:
            again = later.changes_by_identity.get(change.resource.identity)
            if again and (again.kind != "modified" or any(_is_changed_again(field, again) for field in change.fields)):
                return f"A later commit changes the same fields of {change.resource.label}."
    return None


def _is_changed_again(field: FieldChange, later: ResourceChange) -> bool:
    if field.is_reorder:
        return any(each.is_reorder and each.old_steps == field.steps for each in later.fields)
    was, now = (value_at(side.body, field.steps) if side else None for side in (later.before, later.after))
    # A null that comes or goes shows only among the fields.
    return bool(was != now) or any(each.steps == field.steps and not each.is_reorder for each in later.fields)
