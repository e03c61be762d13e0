"""The receipt of a merge that is no plan, as GitHub shows it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, get_args

from mergeops.apps.targets import NO_ENVIRONMENT, target_label
from mergeops.core.environments import production_first
from mergeops.core.wording import listed
from mergeops.plans.merge_receipt import MergeReceipt, State, TargetReceipt
from mergeops.report.comments import Safe, render
from mergeops.report.investigations import stored_briefing
from mergeops.report.split import fit_comment

WORDS: dict[State, tuple[str, str]] = {
    "failed": ("❌", "Failed"),
    "already_broken": ("⚠️", "Already broken"),
    "not_arrived": ("⌛", "Not arrived"),
    "unknown": ("❔", "Unknown"),
    "waiting": ("⏳", "Waiting"),
    "superseded": ("↪️", "Superseded"),
    "live": ("✅", "Live"),
}
MAX_SENTENCES = 5
MAX_DETAIL_CHARS = 400
MAX_LISTED_CHECKS = 60
HIDDEN = "Not shown in a public repository."
TOO_LONG = "The rest does not fit here. The audit log has all of it."


class Row(NamedTuple):
    environment: str
    mark: str
    title: str
    detail: str


def merge_comment(receipt: MergeReceipt, repo_url: str, limit_hours: float) -> str:
    failures = [
        (label_of(each), each, each.investigation and Safe(_briefing(each, repo_url)))
        for each in receipt.targets
        if each.blame
    ]
    body = render(
        "merge_receipt",
        headline=merge_headline(receipt),
        receipt=receipt,
        rows=[_row(name, targets) for name, targets in _by_environment(receipt).items()],
        failures=failures,
        left_running=[(label_of(each), listed(each.left_running)) for each in receipt.targets if each.left_running],
        not_watched=listed(receipt.not_watched),
        results=[check for each in receipt.targets if each.is_final for check in each.checks][:MAX_LISTED_CHECKS],
        commands=list(dict.fromkeys(each.next_step for each in receipt.targets if each.next_step)),
        has_given_up=any(each.is_final and each.state in ("not_arrived", "unknown") for each in receipt.targets),
        limit_hours=f"{limit_hours:g}",
    )
    return fit_comment(body, TOO_LONG)


def merge_headline(receipt: MergeReceipt) -> str:
    """Such as "Waiting in production, live in staging"."""
    places = defaultdict[str, list[str]](list)
    for name, targets in sorted(_by_environment(receipt).items(), key=lambda each: _rank(_worst(each[1]))):
        places[title_of(targets)].append(name)
    parts = [title if names == [NO_ENVIRONMENT] else f"{title} in {listed(names)}" for title, names in places.items()]
    first, *others = parts or ["Nothing that changed can be watched in a cluster"]
    return "; ".join([first, *(each[0].lower() + each[1:] for each in others)])


def title_of(targets: Sequence[TargetReceipt]) -> str:
    """It claims no more than was checked."""
    state = _worst(targets).state
    return "Live but not fully verified" if state == "live" and any(t.unproven for t in targets) else WORDS[state][1]


def label_of(target: TargetReceipt) -> str:
    return target_label(target.app, target.environment, target.cluster)


def without_live_data(receipt: MergeReceipt) -> MergeReceipt:
    """Only the verdicts and the commands are left. Even the name of a check may have been read from the cluster."""

    def bare(target: TargetReceipt) -> TargetReceipt:
        kept = target.model_dump(include={"app", "environment", "cluster", "state", "is_final", "next_step"})
        skipped = [each for each in target.checks if each.status == "skipped"][:1]
        checks = [each.model_copy(update={"name": "A check", "detail": HIDDEN}) for each in skipped]
        return TargetReceipt(
            **kept, detail=HIDDEN, checks=checks, left_running=["an object"] * bool(target.left_running)
        )

    return receipt.model_copy(update={"targets": [*map(bare, receipt.targets)]})


def _by_environment(receipt: MergeReceipt) -> dict[str, list[TargetReceipt]]:
    grouped = defaultdict[str, list[TargetReceipt]](list)
    for each in sorted(receipt.targets, key=lambda each: (production_first(each.environment), each.environment)):
        grouped[each.environment].append(each)
    return grouped


def _row(environment: str, targets: Sequence[TargetReceipt]) -> Row:
    """Targets of which the same is to be said share a sentence."""
    names = defaultdict[str, list[str]](list)
    is_mixed = len({each.state for each in targets}) > 1
    for each in sorted(targets, key=_rank):
        said = f"{WORDS[each.state][1]}. {_detail(each)}" if is_mixed else _detail(each)
        names[said].append(target_label(each.app, NO_ENVIRONMENT, each.cluster if len(targets) > 1 else None))
    sentences = [f"{listed(apps)}: {said}" for said, apps in names.items()]
    if rest := sum(map(len, [*names.values()][MAX_SENTENCES:])):
        sentences[MAX_SENTENCES:] = [f"And {rest} more."]
    cells = (environment, WORDS[_worst(targets).state][0], title_of(targets), " ".join(sentences))
    # A bar ends a cell even inside a code span, and would let out what the span keeps inert.
    return Row(*(each.replace("|", "¦") for each in cells))


def _detail(target: TargetReceipt) -> str:
    if target.state == "live" and target.arrived_at:
        unproven = f" Not proven: {target.unproven[0]}." if target.unproven else ""
        return f"Since {target.arrived_at:%Y-%m-%d %H:%M} UTC.{unproven}"
    return target.detail if len(target.detail) <= MAX_DETAIL_CHARS else f"{target.detail[:MAX_DETAIL_CHARS]}…"


def _briefing(target: TargetReceipt, repo_url: str) -> str:
    """Where there is a revert, that is the next step."""
    return stored_briefing(target.investigation or {}, repo_url, with_next_step=not target.next_step)


def _worst(targets: Sequence[TargetReceipt]) -> TargetReceipt:
    return min(targets, key=_rank)


def _rank(target: TargetReceipt) -> int:
    return get_args(State).index(target.state)
