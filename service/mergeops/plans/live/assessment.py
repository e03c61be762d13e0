"""Turns forecasts into what a plan says: changes that may be shown, and the findings and risks that they bring."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison
from mergeops.apps.diff import ResourceChange
from mergeops.apps.display import secrets_in
from mergeops.apps.live.reading import key_of
from mergeops.apps.live.shown import without_secrets
from mergeops.contracts.action import Level, Touch
from mergeops.contracts.policy import Effect
from mergeops.contracts.scope import Scope
from mergeops.core.resources import Resource
from mergeops.core.wording import listed
from mergeops.plans.effects import contexts_for, live_effect, live_violations
from mergeops.plans.live.forecast import Forecast
from mergeops.plans.plan import LiveRecord
from mergeops.plans.risk import risks_of_effect
from mergeops.review.changes import added_body, changed_field
from mergeops.review.result import Change, Finding
from mergeops.secrets.redactor import Redactor

MAX_NAMED = 3
MAX_REASON_CHARS = 300


@dataclass(frozen=True)
class ShownChange:
    forecast: Forecast
    change: Change
    effect: Effect

    @property
    def fingerprints(self) -> dict[str, str]:
        """For each part of the change, its fingerprint and its name. They cover only what is shown, so no secret."""
        change, touch = self.change, self.effect.touch
        parts: dict[str, object] = {
            f"{each.path} of {touch}": [each.before, each.after, each.diff] for each in change.fields
        }
        parts = parts or {f"{touch}, which is {change.change}": change.body}
        texts = {name: json.dumps([self.forecast.subject, name, part], default=str) for name, part in parts.items()}
        return {hashlib.sha256(text.encode()).hexdigest()[:12]: name for name, text in texts.items()}

    def listed_in(self, changes: Sequence[Change]) -> set[str]:
        """The fingerprints of the parts that are among the changes in a plan's file."""
        place = {"app", "environment", "cluster", "kind", "namespace", "name", "change"}
        same = [each for each in changes if all(getattr(each, key) == getattr(self.change, key) for key in place)]
        if not self.change.fields:
            # A large plan's file leaves the bodies out.
            return set(self.fingerprints) if any(each.body in (None, self.change.body) for each in same) else set()
        said = {"path", "before", "after", "diff"}
        in_file = [each.model_dump(mode="json", include=said) for change in same for each in change.fields]
        fields = [each for each in self.change.fields if each.model_dump(mode="json", include=said) in in_file]
        listed_part = replace(self, change=self.change.model_copy(update={"fields": fields}))
        return set(listed_part.fingerprints) if fields else set()


@dataclass(frozen=True)
class Assessment:
    shown: list[ShownChange]
    findings: list[Finding]
    record: LiveRecord


def assess_forecasts(
    forecasts: Sequence[Forecast], comparison: Comparison, scope: Scope, plan_path: str, today: date
) -> Assessment:
    head = comparison.head
    redactor = _redactor(forecasts, head)
    shown = [each for forecast in forecasts for each in _shown_changes(forecast, head, redactor)]
    effects = [each.effect for each in shown]
    findings = _findings(forecasts, effects, comparison, scope, plan_path, today) if effects else []
    for each in findings:
        each.message = redactor.text(each.message)
    risks: list[tuple[Level, str]] = [*_risks_of_surprises(forecasts, shown, redactor)]
    risks += [reason for each in effects for reason in risks_of_effect(each, head.environments)]
    risks += [("medium" if each.severity == "medium" else "high", each.message) for each in findings]
    record = LiveRecord(
        shown=sorted({fingerprint for each in shown for fingerprint in each.fingerprints}),
        unknown=sorted({name for each in forecasts for name in each.unknown}),
        risks=list(dict.fromkeys(risks)),
    )
    return Assessment(shown, findings, record)


def hook_warnings(forecasts: Sequence[Forecast]) -> list[str]:
    hooks = [each.label for forecast in forecasts for each in forecast.writes.hooks]
    return [f"It also runs the hooks that every deployment runs: {listed(hooks)}."] if hooks else []


def _redactor(forecasts: Sequence[Forecast], head: Catalog) -> Redactor:
    """A secret of one object may turn up in another, where nothing gives it away."""
    outcomes = [each for forecast in forecasts for each in forecast.outcomes]
    redactor = head.tree.snapshot.redactor
    if not any(each.asked or each.unasked for each in outcomes):
        return redactor
    sides = (side for each in outcomes for side in (each.change.before, each.change.after) if side)
    targets = [each.writes.target for each in forecasts if each.writes.target]
    return redactor.also({*secrets_in(sides), *head.secrets_in_values(targets)})


def _shown_changes(forecast: Forecast, head: Catalog, redactor: Redactor) -> Iterator[ShownChange]:
    target = forecast.writes.target
    for outcome in forecast.outcomes:
        for part in filter(None, (outcome.asked, outcome.unasked)):
            effect, visible = _effect(part, forecast, head), without_secrets(part, redactor, forecast.writes.mask)
            change = Change(
                app=target.app if target else effect.touch.namespace or effect.touch.name,
                environment=effect.environment,
                cluster=target.cluster if target else forecast.cluster,
                kind=part.resource.kind,
                namespace=effect.touch.namespace,
                name=effect.touch.name,
                change=part.kind,
                fields=[changed_field(visible, each, redactor) for each in visible.fields],
                body=added_body(visible.resource, redactor) if part.kind == "added" else None,
                unasked=part is outcome.unasked or None,
            )
            yield ShownChange(forecast, change, effect)


def _effect(change: ResourceChange, forecast: Forecast, head: Catalog) -> Effect:
    resource, target = change.resource, forecast.writes.target
    before, after = (side.body if side else None for side in (change.before, change.after))
    kind, name, _ = key_of(resource)
    touch = Touch("apply" if after else "delete", kind, name, resource.namespace, body=after, before=before)
    return Effect(touch, target.environment, forecast.cluster) if target else live_effect(touch, forecast.cluster, head)


def _findings(
    forecasts: Sequence[Forecast], effects: list[Effect], comparison: Comparison, scope: Scope, path: str, today: date
) -> list[Finding]:
    """None of them denies the plan. What a sync brings along is merged already, and may be the way out of an outage."""
    everything = [_effect(each.change, one, comparison.head) for one in forecasts for each in one.outcomes]
    contexts = contexts_for(comparison, everything, scope)
    found = list(live_violations(effects, contexts, comparison.head.tree.snapshot.redactor))
    if comparison.base.config.review.rules:
        from mergeops.plans.live_team_rules import live_team_violations

        found += live_team_violations(effects, contexts, path, today)
    masks = {key_of(each.change.resource): one.writes.mask for one in forecasts for each in one.outcomes}

    def message_on(resource: Resource, message: str) -> str:
        """A message may quote a value that only the deployer knows to be a secret."""
        return mask.text(message) if (mask := masks.get(key_of(resource))) else message

    findings = {
        each.message: Finding(
            rule=each.rule,
            severity=each.severity,
            path=path,
            line=1,
            resource=resource.label,
            message=message_on(resource, each.message),
        )
        for each, resource in found
        if each.severity != "low" and each.is_finding(in_plan=False)
    }
    return list(findings.values())


def _risks_of_surprises(
    forecasts: Sequence[Forecast], shown: Sequence[ShownChange], redactor: Redactor
) -> Iterator[tuple[Level, str]]:
    if unasked := [str(each.effect) for each in shown if each.change.unasked]:
        yield "medium", f"It also makes changes that were not asked for, to {listed(unasked, MAX_NAMED)}."
    by_reason = defaultdict(list)
    for name, reason in (each for forecast in forecasts for each in forecast.unknown.items()):
        by_reason[redactor.one_line(reason, MAX_REASON_CHARS)].append(name)
    for reason, names in by_reason.items():
        yield "medium", f"The difference from what is live is unknown for {listed(names, MAX_NAMED)}. {reason}"
