"""Finds where Flux will deploy something other than what a change seems to say. This takes more than the objects."""

from collections.abc import Iterator

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import PlacedViolation, Unseen, Violation, failure
from mergeops.core.resources import dig
from mergeops.integrations.flux.render.objects import FluxObjects
from mergeops.integrations.flux.render.releases import HelmRelease, chart_file, held_back
from mergeops.integrations.flux.render.source import FluxSource
from mergeops.integrations.flux.rules.releases import CHART_NOT_REBUILT, CRD_NOT_UPGRADED, UNDEFINED_VARIABLE


def undelivered_changes(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    if target.now.error:
        return
    yield from _undefined_variables(target, tracer)
    for before, after in _kept_releases(comparison, target):
        if stale := list(_chart_not_rebuilt(before, after, target, tracer)):
            yield from stale
        else:
            yield from _crds_not_upgraded(after, target, tracer)


def repointed_sources(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[Unseen]:
    """A source that is this repository is rendered from the PR's own files, whichever revision it names."""
    if target.is_ahead_of_pin:
        return
    sides = (target.before, target.after)
    old, new = (
        [each.artifact for each in side.sources if isinstance(each, FluxSource)] if side else [] for side in sides
    )
    pairs = list(zip(old, new, strict=False))
    for before, after in _kept_releases(comparison, target):
        is_fetched = before.chart.remote or after.chart.remote
        if before.chart.artifact and after.chart.artifact and isinstance(after.chart.location, str) and not is_fetched:
            pairs.append((before.chart.artifact, after.chart.artifact))
    for was, now in pairs:
        if was.address and now.address and was.address != now.address:
            reason = (
                f"{target.target.label} now takes its files from {now.address}, which was not fetched. "
                f"Compare that with {was.address} yourself."
            )
            yield from (Unseen(path, reason) for path in target.paths or sorted(target.target.defined_by)[:1])


def _kept_releases(comparison: Comparison, target: TargetChange) -> list[tuple[HelmRelease, HelmRelease]]:
    if not target.before or not target.after:
        return []
    old = comparison.base.layout.shared(FluxObjects).releases(target.before, target.was.resources)
    new = comparison.head.layout.shared(FluxObjects).releases(target.after, target.now.resources)
    return [(was, now) for was in old for now in new if was.resource.identity == now.resource.identity]


def _undefined_variables(target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    for identity, name in sorted(target.now.blanked - target.was.blanked):
        resource = next((each for each in target.now.resources if each.identity == identity), None)
        if not resource:
            continue
        change = target.changes_by_identity.get(identity)
        cause = tracer.mentioning(f"${{{name}") or tracer.mentioning(name)
        if not cause:
            cause = (
                tracer.cause(change, change.fields[0].steps) if change and change.fields else tracer.nearest(None, None)
            )
        message = (
            f"Nothing defines `{name}`, so Flux replaces it with nothing, or in strict mode refuses the build. "
            f"Define it, or write `$${{{name}}}` to keep it."
        )
        yield PlacedViolation(Violation(UNDEFINED_VARIABLE, "medium", (), message), resource, cause)


def _chart_not_rebuilt(
    before: HelmRelease, after: HelmRelease, target: TargetChange, tracer: Tracer
) -> Iterator[PlacedViolation]:
    installers = target.was.installed_by | target.now.installed_by
    if not any(installers.get(each.resource.identity) == after.resource.identity for each in target.changes):
        return
    causes = ((path, tracer.nearest(path, None)) for path in held_back(before, after, target.paths))
    # A file in which only comments changed has no line to blame.
    if cause := next((cause for path, cause in causes if cause.path == path), None):
        message = (
            f"Flux will not deploy this change until the chart's version changes. Raise `version` in "
            f"{chart_file(after)}, or set `reconcileStrategy: Revision`."
        )
        yield PlacedViolation(failure(CHART_NOT_REBUILT, (), message, "medium"), after.resource, cause)


def _crds_not_upgraded(release: HelmRelease, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    policy = dig(release.spec, "upgrade", "crds") or "Skip"
    applied = {"Skip": (), "Create": ("added",)}.get(str(policy), ("added", "modified"))
    for change in target.changes:
        identity = change.resource.identity
        is_its_crd = (
            identity in target.now.chart_crds and target.now.installed_by[identity] == release.resource.identity
        )
        if is_its_crd and change.kind not in applied:
            message = (
                f"Flux will not apply the CRD changes in the chart of {release.resource.label}. "
                "Set `upgrade.crds: CreateReplace`, or apply them yourself."
            )
            cause = tracer.cause(change, change.fields[0].steps if change.fields else ())
            yield PlacedViolation(Violation(CRD_NOT_UPGRADED, "low", (), message), release.resource, cause)
            return
