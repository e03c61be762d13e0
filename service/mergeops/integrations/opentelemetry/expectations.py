"""Which changes are OpenTelemetry's or Tempo's, and what shows that they work."""

from collections.abc import Iterator
from typing import Any

from mergeops.contracts.check import Check
from mergeops.core.resources import Resource
from mergeops.integrations.opentelemetry.checks import ROLLING_KINDS, OperatorReady, PodsInjected
from mergeops.integrations.opentelemetry.config import COLLECTOR, GROUP
from mergeops.integrations.opentelemetry.injection import in_effect, injections_of
from mergeops.integrations.tempo import actions as tempo

OPERATED = {(GROUP, COLLECTOR), *((tempo.GROUP, each) for each in tempo.KINDS.values())}


def needs_dry_run(before: Resource | None, after: Resource, is_live: bool) -> bool:
    """The operators' webhooks reject much that no schema does, and injection can keep a pod from starting."""
    changes_injection = (before is not None or is_live) and injections_of(before) != injections_of(after)
    return after.group in (GROUP, tempo.GROUP) or changes_injection


def expectations(
    before: Resource | None, after: Resource, beside: list[Resource], where: dict[str, Any]
) -> Iterator[Check]:
    if (after.group, after.kind) in OPERATED:
        yield OperatorReady(**where)
    elif after.kind in ROLLING_KINDS and injections_of(before) != injections_of(after):
        languages = sorted(in_effect(injections_of(after)))
        yield from [PodsInjected(**where, languages=languages)] if languages else []
