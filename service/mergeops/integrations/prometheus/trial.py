"""Tries a proposal's PromQL on Prometheus, which knows the metrics' types and whether there is any data."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from mergeops.contracts.action import Action
from mergeops.contracts.check import Check
from mergeops.core.errors import InputError, UnreachableError
from mergeops.integrations.prometheus import promql
from mergeops.integrations.prometheus.actions.rules import WriteRules
from mergeops.integrations.prometheus.checks import ConditionHolds
from mergeops.integrations.prometheus.scoped import ScopedMetrics
from mergeops.integrations.prometheus.series import number
from mergeops.kube.live import Live


def tried(actions: Sequence[Action], checks: Sequence[Check], clusters: Sequence[str], live: Live) -> Iterator[str]:
    """Notes for the preview. Raises InputError for a raw counter."""
    rules = [rule for each in actions if isinstance(each, WriteRules) for rule in each.rules]
    try:
        for cluster in clusters if rules else ():
            if metrics := _metrics(live, cluster):
                metrics.refuse_raw_counters(*(promql.parse(each.expr) for each in rules))
        for check in checks:
            if isinstance(check, ConditionHolds) and (metrics := _metrics(live, check.cluster)):
                values = sorted(each.number for each in metrics.query(check.query))
                span = " to ".join(dict.fromkeys(map(number, [*values[:1], *values[-1:]])))
                yield f"At present {check.query} gives {span or 'no data, which would fail the plan'}."
    except UnreachableError as error:
        yield f"The PromQL was not tried. {error}"


def _metrics(live: Live, cluster: str | None) -> ScopedMetrics | None:
    with suppress(InputError):
        return ScopedMetrics.of(live, cluster)
    return None
