"""What the repository has to say about a root cause: the change behind it, and a fix."""

from collections.abc import Sequence
from dataclasses import dataclass

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.past import Past
from mergeops.apps.render.rendered import SHAPE_ERRORS, shape_problem
from mergeops.core.errors import MergeopsError
from mergeops.investigate.culprit import git_agrees, trace, written
from mergeops.investigate.diagnosis import CheckedCause, Suspect
from mergeops.investigate.fix import Fix, fix_by_sync, fix_in_git
from mergeops.investigate.locate import targets_around
from mergeops.investigate.result import Culprit, Subject
from mergeops.investigate.sync_faults import DRIFT
from mergeops.investigate.timing import Timing
from mergeops.kube.live import Live
from mergeops.repo.history import Commit
from mergeops.secrets.redactor import Redactor


@dataclass(frozen=True)
class Explained:
    culprit: Culprit | None = None
    fix: Fix | None = None
    commits: Sequence[Commit] = ()


def explain(
    live: Live,
    catalog: Catalog,
    subject: Subject,
    past: Past | None,
    causes: Sequence[CheckedCause],
    timing: Timing,
    redactor: Redactor,
) -> Explained:
    """The first cause is the root cause. An odd manifest in some old commit must not cost the whole briefing."""
    try:
        past = past or _past_of_owner(live, catalog, subject, causes[0].suspects)
        return _explained(past, causes, timing, redactor) if past else Explained()
    except SHAPE_ERRORS as error:
        raise MergeopsError(f"In the repository, {shape_problem(error)}.") from error


def _explained(past: Past, causes: Sequence[CheckedCause], timing: Timing, redactor: Redactor) -> Explained:
    catalog, suspects = past.catalog, causes[0].suspects
    traced = trace(past, suspects, timing, redactor)
    fix = fix_in_git(catalog, past.target, suspects, traced)
    resources = catalog.rendered(past.target).resources
    has_drifted = any(each.finding.rule == DRIFT and not each.doubt for each in causes)
    is_not_in_git = any(written(each, resources) and not git_agrees(each, resources) for each in suspects)
    if not fix and has_drifted and (is_not_in_git or causes[0].finding.rule == DRIFT):
        fix = fix_by_sync(catalog, past.target)
    return Explained(traced.culprit if traced else None, fix, past.commits)


def _past_of_owner(live: Live, catalog: Catalog, subject: Subject, suspects: Sequence[Suspect]) -> Past | None:
    """In a whole namespace, only the fault tells which app matters."""
    for target in targets_around(live, catalog, subject, suspects[0].name) if suspects else ():
        there = [each for each in catalog.rendered(target).resources if each.namespace == subject.namespace]
        if any(written(each, there) for each in suspects):
            return Past(catalog, target)
    return None
