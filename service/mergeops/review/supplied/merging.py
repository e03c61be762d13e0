"""Joins what the supplied inputs show with mergeops' own review of the same change."""

from collections.abc import Sequence

from mergeops.apps.comparison import TargetChange
from mergeops.apps.supplied import SuppliedInputs
from mergeops.apps.trace import Edits
from mergeops.review.contexts import Contexts
from mergeops.review.coverage.accounting import Account
from mergeops.review.findings import Hit
from mergeops.review.result import Change, NotReviewed, Supplied
from mergeops.review.supplied.credit import credited, listed_in
from mergeops.review.supplied.judging import Judgement, read_supplied
from mergeops.secrets.redactor import Redactor


class SuppliedReview:
    """Make it before the comparison's redactor, which must know the inputs' secrets. Then call `judge`."""

    def __init__(self, contexts: Contexts, given: SuppliedInputs) -> None:
        self._contexts, self._given = contexts, given
        self._targets = read_supplied(contexts.comparison, given)
        self._judgements: list[Judgement] = []

    def judge(self, edits: Edits, redactor: Redactor) -> None:
        covers = self._given.covers
        self._judgements = [Judgement(self._contexts, edits, each, covers, redactor) for each in self._targets]

    @property
    def proven(self) -> set[TargetChange]:
        """The repository's targets whose whole change a sound input shows."""
        return {each.stands_for for each in self._targets if each.stands_for and not each.problems}

    @property
    def gaps(self) -> list[NotReviewed]:
        return [gap for each in self._judgements for gap in each.gaps]

    @property
    def notes(self) -> list[str]:
        return [note for each in self._targets for note in each.notes]

    @property
    def listed(self) -> list[Supplied]:
        return [
            Supplied(
                kind=one.kind,
                path=one.path,
                base_path=one.base_path or None,
                targets=[each.shown.target.label for each in self._targets if each.input is one],
            )
            for one in self._given.inputs
        ]

    def with_changes(self, own: Sequence[Change]) -> list[Change]:
        """A resource that both list is told once, with its real values."""
        supplied = [change for each in self._judgements for change in each.changes()]
        told = set(map(_subject, supplied))
        return [*(each for each in own if _subject(each) not in told), *supplied]

    def with_hits(self, own: Sequence[Hit]) -> list[Hit]:
        """Without mergeops' own hits that a supplied one repeats, and without the guesses that a plan settles."""
        supplied = [hit for each in self._judgements for hit in each.hits]
        repeated, settled = set(map(_place, supplied)), {each.target for each in self.proven}
        guesses = [each for each in own if each.violation and each.violation.is_guess and each.target in settled]
        return [*supplied, *(each for each in own if each not in guesses and _place(each) not in repeated)]

    def with_credit(self, account: Account) -> Account:
        """One input that is no proof spoils the credit of all: a file may go into each of them."""
        if not self._targets or any(each.problems for each in self._targets):
            return account
        comparison = self._contexts.comparison
        likely = {path for each in self._judgements for path in each.likely_sources}
        shown = listed_in(comparison.paths, self._given.covers)
        for each in self._judgements:
            shown |= each.likely_sources.intersection(each.tracer.files_with_evidence())
        shown -= {gap.path for gap in self.gaps}
        environments = {each.shown.target.environment for each in self._targets}
        return credited(comparison, account, shown, likely, environments)


def _subject(change: Change) -> tuple[str | None, ...]:
    return change.app, change.environment, change.cluster, change.kind, change.namespace, change.name


def _place(hit: Hit) -> tuple[object, ...]:
    return hit.finding.rule, hit.finding.severity, hit.finding.resource, hit.target.label, hit.cause
