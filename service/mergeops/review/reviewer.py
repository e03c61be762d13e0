"""Reviews a comparison: what changes, what that risks, and what could not be seen."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from mergeops.apps.catalog.config_use import unmatched_entries
from mergeops.apps.comparison import Comparison
from mergeops.apps.display import secrets_in, secrets_in_values
from mergeops.apps.render.rendered import SHAPE_ERRORS, shape_problem
from mergeops.apps.supplied import SuppliedInputs
from mergeops.apps.trace import Edits, Tracer
from mergeops.contracts.admission import ObjectVerdict
from mergeops.contracts.rule import Violation
from mergeops.contracts.scope import Scope
from mergeops.review.admission import admission_notes, admission_violations
from mergeops.review.changes import changes_in
from mergeops.review.contexts import Contexts
from mergeops.review.coverage.accounting import account_for
from mergeops.review.coverage.targets import gaps_in, unseen_by_integrations, unseen_in
from mergeops.review.file_rules import file_gaps, file_hits, file_verdicts
from mergeops.review.file_secrets import secrets_in_changed_files
from mergeops.review.findings import Hit, fold, waiver_for
from mergeops.review.hits import hits_in, team_violations_in
from mergeops.review.idle_edits import IdleEdits
from mergeops.review.overwritten import overwritten_edits
from mergeops.review.result import Finding, NotReviewed, Review
from mergeops.review.scanners import ScannerTable, scanned
from mergeops.review.supplied.merging import SuppliedReview
from mergeops.review.written_secrets import WrittenSecrets
from mergeops.secrets.places import STORE_ARGUMENTS
from mergeops.secrets.redactor import Redactor


def redactor_for(comparison: Comparison) -> Redactor:
    """Also hides the secrets of the changed resources, of their values files and of the Secrets beside them."""
    sides = (side for target in comparison.targets for each in target.changes for side in (each.before, each.after))
    rendered = (each for target in comparison.targets for each in (*target.was.resources, *target.now.resources))
    stores = (each for each in rendered if each.kind in STORE_ARGUMENTS)
    known = {*secrets_in([*filter(None, sides), *stores]), *comparison.secrets}
    known.update(*(each.was.secrets | each.now.secrets for each in comparison.targets))
    known.update(*(each.secrets for each in file_verdicts(comparison).values()))
    changed = [each.target for each in comparison.targets if each.changes or each.now.error]
    for side in (comparison.base, comparison.head):
        known.update(secrets_in_values(side.tree, changed))
    return comparison.head.tree.snapshot.redactor.also(known)


def review_comparison(
    comparison: Comparison,
    today: date,
    scope: Scope | None = None,
    scanners: ScannerTable | None = None,
    verdicts: Sequence[ObjectVerdict] = (),
    inputs: SuppliedInputs | None = None,
) -> Review:
    """Reviews a pull request. With no scope, it reads no cluster. `verdicts` are those of its dry run."""
    review, _ = review_change(Contexts(comparison, scope), today, scanners, verdicts, inputs)
    review.notes += admission_notes(verdicts)
    return review


def review_change(
    contexts: Contexts,
    today: date,
    scanners: ScannerTable | None = None,
    verdicts: Sequence[ObjectVerdict] = (),
    inputs: SuppliedInputs | None = None,
) -> tuple[Review, list[Violation]]:
    """Reviews a pull request or a plan. Also gives the violations that a plan must do more about than list them."""
    comparison = contexts.comparison
    review = Review(base=comparison.base.tree.snapshot.commit, head=comparison.head.tree.snapshot.commit)
    supplied = SuppliedReview(contexts, inputs or SuppliedInputs())
    redactor, edits = redactor_for(comparison), Edits(comparison)
    supplied.judge(edits, redactor)
    by_team = team_violations_in(comparison, comparison.targets)
    hits: list[Hit] = []
    written: list[Hit] = []
    gaps: list[NotReviewed] = []
    idle_edits, written_secrets = IdleEdits(comparison, redactor), WrittenSecrets(comparison, redactor)
    tracers = {target: Tracer(edits, target) for target in comparison.targets}
    for target, tracer in tracers.items():
        review.changes += changes_in(target, tracer, redactor)
        gaps += [] if target in supplied.proven else gaps_in(target)
        try:
            by_policy = [*by_team[target], *admission_violations(target, verdicts)]
            context = contexts.of_target(target)
            # A plan shows all that it will overwrite among its changes.
            overwritten = () if contexts.is_plan else overwritten_edits(comparison, target, context, tracer)
            hits += hits_in(comparison, target, context, tracer, redactor, by_policy, overwritten)
            gaps += unseen_by_integrations(comparison, target, tracer)
            written += written_secrets.hits_in(target)
            idle_edits.add(target, tracer)
        except SHAPE_ERRORS as error:
            problem = f"{target.target.label} was not fully judged: {shape_problem(error)}."
            gaps += unseen_in(target, problem)
    hits += idle_edits.hits()
    hits += [hit for hit in written if not any(_same_secret(hit.finding, other.finding) for other in hits)]
    hits += list(secrets_in_changed_files(comparison, hits))
    by_file = file_verdicts(comparison)
    hits += file_hits(by_file, redactor)
    scanner_hits, scanner_gaps = scanned(scanners or {}, comparison, tracers, hits, redactor)
    hits = supplied.with_hits([*hits, *scanner_hits])
    gaps += [*scanner_gaps, *supplied.gaps]
    review.changes, review.supplied = supplied.with_changes(review.changes), supplied.listed

    waivers, environments = comparison.base.config.review.waivers, comparison.base.environments
    judged = [(hit, waiver_for(hit, waivers, environments, today)) for hit in hits]
    # A waiver cannot raise mergeops' own rights.
    violations = [
        hit.violation for hit, waiver in judged if hit.violation and not (waiver and hit.violation.is_waivable)
    ]
    is_plan = contexts.is_plan
    judged = [(hit, waiver) for hit, waiver in judged if not hit.violation or hit.violation.is_finding(in_plan=is_plan)]
    review.findings = fold(hit for hit, waiver in judged if not waiver)
    review.waived = fold(
        replace(hit, finding=hit.finding.model_copy(update={"waiver": waiver.reason}))
        for hit, waiver in judged
        if waiver
    )

    described = list(file_gaps(comparison, by_file))
    account = account_for(comparison, gaps, {hit.finding.path for hit, _ in judged}, supplied.proven, described)
    account = supplied.with_credit(account)
    review.reviewed, review.ignored = account.reviewed, account.ignored
    for each in account.not_reviewed:
        review.not_reviewed.append(each.model_copy(update={"reason": redactor.text(each.reason)}))
    if review.touches_infrastructure:
        review.notes += map(redactor.text, unmatched_entries(comparison.base, comparison.head))
    review.notes += map(redactor.text, [*contexts.notes, *supplied.notes, *_pin_notes(comparison)])
    return review, [each for each in violations if each.in_plan != "risk"]


def _pin_notes(comparison: Comparison) -> list[str]:
    ahead = (each.target for each in comparison.targets if each.is_ahead_of_pin and each.changes)
    return [
        f"{each.label} is pinned to {each.pin.revision}. It gets the changes to its files once that pin has them."
        for each in ahead
        if each.pin
    ]


def _same_secret(written: Finding, rendered: Finding) -> bool:
    """The rendered one is kept, because a waiver may name its resource."""
    in_same_file = (written.rule, written.path) == (rendered.rule, rendered.path)
    return in_same_file and (written.line == rendered.line or written.message == rendered.message)
