"""Drift, as GitHub and the terminal show it."""

from collections import defaultdict
from collections.abc import Sequence

from mergeops.core.wording import counted, listed
from mergeops.drift.result import DriftReport, Undecided
from mergeops.report.comments import render
from mergeops.report.split import fit_comment

TOO_LONG = "The rest does not fit here. `mergeops drift` prints all of it."


def drift_headline(report: DriftReport) -> str:
    """It says that there is no drift only if everything was compared."""
    if report.drift:
        verdict = f"{counted(len(report.drift), 'object')} {'differs' if len(report.drift) == 1 else 'differ'} from git"
    elif not report.in_step and not report.in_progress:
        return "Nothing could be compared" if report.unknown else "There is nothing to compare"
    else:
        verdict = "No drift" if report.complete else "No drift in what could be compared"
    counts = {"in step": report.in_step, "being deployed": len(report.in_progress), "unknown": len(report.unknown)}
    others = ", ".join(f"{number} {state}" for state, number in counts.items() if number)
    return f"{verdict}: {others}" if others else verdict


def by_reason(undecided: Sequence[Undecided]) -> list[tuple[str, str]]:
    """Each reason once, after the names of what it holds for."""
    names = defaultdict(list)
    for each in undecided:
        names[each.reason].append(f"{each.resource} of {each.target}" if each.resource else each.target)
    return [(listed(each), reason) for reason, each in names.items()]


def drift_comment(report: DriftReport) -> str:
    return fit_comment(render("drift", report=report, headline=drift_headline(report), by_reason=by_reason), TOO_LONG)
