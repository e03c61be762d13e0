"""Runs the rules on supplied targets, and lets no sensitive value out.

The rules run twice: on the real values, and with the sensitive ones withheld. A message that both runs give cannot
depend on a sensitive value. Any other is replaced by its rule's description.
"""

from base64 import b64decode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from mergeops.apps.comparison import Comparison
from mergeops.apps.display import secrets_in
from mergeops.apps.render.rendered import SHAPE_ERRORS, shape_problem
from mergeops.apps.supplied import Problem, SuppliedChange, SuppliedInputs, SuppliedTarget
from mergeops.apps.trace import Edits
from mergeops.core.resources import dig, leaves
from mergeops.registry import integrations
from mergeops.review.changes import SECRET_RULE, changes_in
from mergeops.review.contexts import Contexts
from mergeops.review.coverage.targets import unseen_by_integrations
from mergeops.review.engine import rule_descriptions
from mergeops.review.findings import Hit
from mergeops.review.hits import hits_in, team_violations_in
from mergeops.review.result import Change, NotReviewed
from mergeops.review.supplied.credit import likely_sources
from mergeops.review.supplied.tracing import SuppliedTracer
from mergeops.secrets.places import STORE_ARGUMENTS
from mergeops.secrets.redactor import Redactor


def read_supplied(comparison: Comparison, given: SuppliedInputs) -> list[SuppliedTarget]:
    """Also tells the comparison of their secrets."""
    supplied: list[SuppliedTarget] = []
    for one in given.inputs:
        reader = next(each.load(each.supplied[one.kind]) for each in integrations() if one.kind in each.supplied)
        supplied += reader(comparison, one)
    for each in supplied:
        changed = (side for change in each.shown.changes for side in (change.before, change.after) if side)
        stores = (one for one in (*each.shown.was.resources, *each.shown.now.resources) if one.kind in STORE_ARGUMENTS)
        comparison.secrets.update(each.secrets, secrets_in([*changed, *stores]))
    return supplied


class Judgement:
    """Of one supplied target."""

    def __init__(
        self, contexts: Contexts, edits: Edits, supplied: SuppliedTarget, covers: Sequence[str], redactor: Redactor
    ) -> None:
        self.supplied, self._contexts, self._edits, self._redactor = supplied, contexts, edits, redactor
        self._comparison = contexts.comparison
        self.likely_sources = likely_sources(self._comparison, supplied, covers)
        self.tracer = SuppliedTracer(edits, supplied, supplied.shown, self.likely_sources)
        self.hits: list[Hit] = []
        self.gaps: list[NotReviewed] = []
        try:
            self.hits += (_labelled(each, supplied) for each in self._hits() if self._is_true(each))
            self.gaps += unseen_by_integrations(self._comparison, supplied.shown, self.tracer)
        except SHAPE_ERRORS as error:
            supplied.problems.append(Problem(f"It was not fully judged: {shape_problem(error)}."))
        for reason, is_failure in supplied.problems:
            self.gaps.append(NotReviewed(path=supplied.input.path, reason=reason, is_new=is_failure))

    def changes(self) -> Iterator[Change]:
        target = self.supplied.shown
        for listed, change in zip(changes_in(target, self.tracer, self._redactor), target.changes, strict=True):
            listed.supplied, listed.name = self.supplied.input.path, self._redactor.without_known(listed.name)
            if change.after and change.after.planned and change.after.planned.is_replaced:
                listed.change = "replaced"
            yield listed

    def _hits(self) -> Iterator[Hit]:
        shown = self._hits_in(self.supplied.shown, self.tracer)
        if not (real := self.supplied.real):
            yield from shown
            return
        harmless = {_essence(each): each for each in shown}
        for hit in self._hits_in(real, SuppliedTracer(self._edits, self.supplied, real, self.likely_sources)):
            yield (
                replace(hit, finding=harmless[_essence(hit)].finding) if _essence(hit) in harmless else self._mute(hit)
            )

    def _hits_in(self, target: SuppliedChange, tracer: SuppliedTracer) -> list[Hit]:
        by_team = team_violations_in(self._comparison, [target])[target]
        context = self._contexts.of_target(target)
        return list(hits_in(self._comparison, target, context, tracer, self._redactor, by_team))

    def _mute(self, hit: Hit) -> Hit:
        team_rules = {each.rule_id: each.message for each in self._comparison.base.config.review.rules}
        description = (rule_descriptions() | team_rules).get(hit.finding.rule, "It breaks a rule.")
        message = f"{description.removesuffix('.')}. The details are left out, because a value is sensitive."
        return replace(hit, finding=hit.finding.model_copy(update={"message": message, "suggestion": None}))

    def _is_true(self, hit: Hit) -> bool:
        """The rule for secrets says that one is in the repository. A supplied one may have come from a vault."""
        if hit.finding.rule != SECRET_RULE or not hit.violation:
            return True
        target = self.supplied.real or self.supplied.shown
        holders = (each for each in target.now.resources if each.label == hit.finding.resource)
        values = [value for each in holders for _, value in leaves(dig(each.body, *hit.violation.field))]
        added = "\n".join(row.text for edit in self.tracer.edits for row in edit.added)
        return any(each in added for value in values if isinstance(value, str) for each in _spellings(value))


def _labelled(hit: Hit, supplied: SuppliedTarget) -> Hit:
    return replace(hit, finding=hit.finding.model_copy(update={"supplied": supplied.input.path}))


def _essence(hit: Hit) -> tuple[str, ...]:
    return hit.finding.rule, hit.finding.severity, hit.finding.resource, hit.finding.message


def _spellings(value: str) -> Iterator[str]:
    yield from filter(None, [value.strip()])
    with suppress(ValueError):
        yield from filter(None, [b64decode(value, validate=True).decode().strip()])
