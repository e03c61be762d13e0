"""Has the team's own rules judge the objects that a plan's live actions write or delete."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from mergeops.apps.display import secrets_in
from mergeops.apps.render.rendered import as_resources
from mergeops.apps.targets import Target
from mergeops.contracts.context import Context
from mergeops.contracts.policy import Effect
from mergeops.contracts.rule import Violation
from mergeops.core.resources import Resource
from mergeops.kube.cluster import Ref
from mergeops.kube.kinds import built_in_kind
from mergeops.plans.effects import why_production
from mergeops.review.contexts import Contexts
from mergeops.review.findings import Hit, waiver_for
from mergeops.review.result import Finding
from mergeops.review.team_rules import Subject, team_violations


def live_team_violations(
    live: Sequence[Effect], contexts: Contexts, plan_path: str, today: date
) -> Iterator[tuple[Violation, Resource]]:
    """Those that no waiver covers, each with the object at fault."""
    base = contexts.comparison.base
    changes = [(each, *_sides(each, contexts.of_cluster(each.cluster, []))) for each in live]
    judged = [
        (effect, Subject.of(before, after, effect.environment, bool(why_production(effect, base.environments))))
        for effect, before, after in changes
        if before or after
    ]
    redactor = base.tree.snapshot.redactor.also(secrets_in(side for _, *sides in changes for side in sides if side))
    found = team_violations(base.config, [subject for _, subject in judged])
    for (effect, subject), violations in zip(judged, found, strict=True):
        resource = subject.change.resource
        # As in the plan's list of changes, a live object's app is its namespace.
        target = Target(resource.namespace or resource.name, effect.environment, ())
        for each in violations:
            finding = Finding(
                rule=each.rule, severity=each.severity, path=plan_path, line=1, resource=resource.label, message=""
            )
            if not waiver_for(Hit(finding, target, None), base.config.review.waivers, base.environments, today):
                yield replace(each, message=redactor.text(each.message)), resource


def _sides(effect: Effect, context: Context) -> tuple[Resource | None, Resource | None]:
    """Neither, for an action that does not say what the object will be, such as a restart."""
    touch = effect.touch
    if effect.deletes:
        kind = built_in_kind(touch.kind)
        live = kind and context.find_live(Ref(kind.api_version, kind.name, touch.name, touch.namespace))
        named = {"kind": touch.kind, "metadata": {"name": touch.name}}
        return live or Resource("kubernetes", touch.kind, touch.name, named, touch.namespace), None
    after = next(iter(as_resources([touch.body], touch.namespace)), None)
    if not after:
        return None, None
    before = next(iter(as_resources([touch.before], touch.namespace)), None)
    return before or context.find_live(Ref(after.body["apiVersion"], after.kind, touch.name, touch.namespace)), after
