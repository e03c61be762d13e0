"""`mergeops review`, and the printing of findings and changes that `plan` shares."""

from typing import TYPE_CHECKING, Annotated

import typer

from mergeops.cli.progress import progress
from mergeops.cli.terminal import NEGATIVE_VERDICT, UNFINISHED, JsonOption, RepoOption, say, say_json, warn
from mergeops.core.errors import InputError
from mergeops.core.severity import Severity

if TYPE_CHECKING:
    from mergeops.review.result import Review
from typing import TYPE_CHECKING

from mergeops.cli.terminal import load_services, load_settings, redactor_for

if TYPE_CHECKING:
    from mergeops.report.change_rows import ChangeRow
    from mergeops.review.result import Change

COLORS = {"low": None, "medium": "yellow", "high": "red", "critical": "red"}
LINE_COLORS = {"+": "green", "-": "red"}

PlansOption = Annotated[
    list[str] | None,
    typer.Option(
        "--terraform-plan",
        metavar="FILE",
        help="Also judge this output of `terraform show -json`. Repeatable. `ENV=FILE` names its environment.",
    ),
]
RenderedOption = Annotated[
    tuple[str, str] | None,
    typer.Option("--rendered", metavar="BASE_DIR HEAD_DIR", help="Also judge these manifests, which you rendered."),
]
CoversOption = Annotated[
    list[str] | None,
    typer.Option(
        "--covers",
        metavar="PATTERN",
        help="Count these files as reviewed, because what you supply shows all their effect. Repeatable.",
    ),
]


def review(
    base: Annotated[str | None, typer.Option(metavar="REF", show_default="the default branch")] = None,
    head: Annotated[str, typer.Option(metavar="REF")] = "HEAD",
    repo: RepoOption = None,
    as_json: JsonOption = False,
    sarif: Annotated[bool, typer.Option("--sarif", help="Print SARIF.")] = False,
    fail_on: Annotated[
        Severity | None,
        typer.Option(
            metavar="SEVERITY",
            case_sensitive=False,
            help="Exit 1 only for a rule's finding of this severity or above.",
            show_default="any finding",
        ),
    ] = None,
    allow_incomplete: Annotated[
        bool, typer.Option("--allow-incomplete", help="Exit 0, not 3, if something could not be reviewed.")
    ] = False,
    context: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Let the rules read this context of your kubeconfig.", show_default="no cluster"
        ),
    ] = None,
    plans: PlansOption = None,
    rendered: RenderedOption = None,
    covers: CoversOption = None,
) -> None:
    """Render two commits, and report what changes and what that risks. The config is read from the base."""
    from mergeops.apps.supplied import SuppliedInputs
    from mergeops.flows.fetching import local_fetcher
    from mergeops.flows.review import (
        callers_reading_scope,
        checkout_notes,
        compare,
        review_by_rules,
        unread_cluster_notes,
    )
    from mergeops.repo.config import load_config
    from mergeops.repo.history import default_branch
    from mergeops.repo.snapshot import Snapshot

    if as_json and sarif:
        raise InputError("Choose --json or --sarif.")
    inputs = SuppliedInputs.from_options(plans or (), rendered, covers or ())
    settings = load_settings()
    after = Snapshot.local(repo, redactor_for(settings), head)
    before = after.at(base or default_branch(after))
    scope = callers_reading_scope(context) if context else None
    with progress("Reviewing"):
        comparison = compare(settings, load_config(before), before, after, local_fetcher(settings), scope)
        result = review_by_rules(comparison, scope, settings.scanners, inputs=inputs)
    result.notes += checkout_notes(comparison)
    if scope:
        result.notes += unread_cluster_notes(comparison, scope)
    if settings.has_model:
        from mergeops.flows.model_review import add_model_findings

        with progress("Asking the model"):
            add_model_findings(load_services(), result, comparison, before, f"local/review-{after.commit[:7]}")
    if sarif:
        from mergeops.report.sarif import as_sarif

        say_json(as_sarif(result, comparison.base.config.review.rules))
    elif as_json:
        say_json(result.model_dump(mode="json"))
    else:
        print_review(result)
    if result.reaches(fail_on) if fail_on else result.findings:
        raise typer.Exit(NEGATIVE_VERDICT)
    if not result.complete and not allow_incomplete:
        raise typer.Exit(UNFINISHED)


def print_findings(review: "Review") -> None:
    from mergeops.core.wording import listed
    from mergeops.report.findings import finding_groups, gap_groups

    for group in finding_groups(review.findings):
        each = group.first
        removed, by = " (removed)" * (each.side == "base"), " (the model's judgement)" * (each.by == "model")
        by += f" (in {each.resource}, from {each.supplied})" if each.supplied else ""
        say(
            f"\n{each.severity.upper()} {each.path}:{each.line}{removed}  {each.rule}{by}",
            bold=True,
            color=COLORS[each.severity],
        )
        for line in (each.message, *each.also, f"In: {', '.join(group.reach) or each.resource}"):
            say(f"  {line}")
        if group.others:
            say(f"  The same at {listed(f'{other.path}:{other.line}' for other in group.others)}")
        if each.suggestion:
            say(f"  Fix: {each.suggestion.strip()}")
    for each in review.waived:
        say(f"\nWaived {each.path}:{each.line}  {each.rule}: {each.waiver}", dim=True)
    if review.not_reviewed:
        say("\nNot reviewed", bold=True)
    for gap in gap_groups(review):
        say(f"  {gap.first.path}: {gap.first.reason}" + f" The same for {gap.others} more apps." * bool(gap.others))


def print_review(review: "Review") -> None:
    from mergeops.report.wording import headline, supplied_in_words

    say(f"{headline(review)}.")
    for each in review.supplied:
        say(supplied_in_words(each), dim=True)
    print_findings(review)
    print_changes(review.changes)
    for note in review.notes:
        warn(f"\n{note}")


def print_changes(changes: "list[Change]") -> None:
    from mergeops.report.changes import sections

    for section in sections(changes):
        say(f"\n{section.label}", bold=True)
        for line in section.reach:
            say(f"  ({line})", dim=True)
        for row in section.rows:
            say(f"  {_heading(row)}")
            for line in row.lines.split("\n") if row.lines else ():
                say(f"      {line}", color=LINE_COLORS.get(line[:1]) if row.is_diff else None)
        if section.more:
            say(f"  and {section.more} more; --json has them all")


def _heading(row: "ChangeRow") -> str:
    # The mark says that a resource is added or removed.
    what = row.what if row.mark == "~" or row.what == "is replaced" else ""
    where = f"in namespace {row.where}" if row.where else ""
    position = f"ahead of {row.ahead_of}" if row.ahead_of else ""
    heading = " ".join(filter(None, (row.mark, row.subject, row.path, what, where, position)))
    if row.sides:
        was, now = (side or "unset" for side in row.sides)
        return f"{heading}: {was} -> {now}"
    return f"{heading}:" if row.lines else heading
