"""Finds the metrics and labels that make the most series."""

from mergeops.contracts.output import table
from mergeops.integrations.prometheus.promql_text import spell_label
from mergeops.integrations.prometheus.scoped import ScopedMetrics
from mergeops.integrations.prometheus.tools.base import EVERY_SERIES, PrometheusTool, Reading

MAX_METRICS = 20
MAX_LABELS = 25


class GetCardinality(PrometheusTool):
    """The metrics with the most series. With `selector`, each of its labels: how many values it has, and how many
    series would collide without it."""

    name = "get_cardinality"
    selector: str | None = None

    def read(self, metrics: ScopedMetrics) -> Reading:
        if self.selector:
            return Reading(f"cardinality of {self.selector}", _by_label(metrics, self.selector))
        if metrics.namespaces is None:
            # Counting every series of a large Prometheus would time out.
            total, counts = metrics.client.head_series()
        else:
            found = metrics.query(f"count by (__name__) ({EVERY_SERIES})")
            counts = {each.metric["__name__"]: int(each.number) for each in found}
            total = sum(counts.values())
        rows = sorted(counts.items(), key=lambda each: -each[1])
        return Reading("cardinality", f"{total:,} series.\n{table(('METRIC', 'SERIES'), rows, MAX_METRICS)}")


def _by_label(metrics: ScopedMetrics, selector: str) -> str:
    confined, labels = (
        metrics.selector(selector),
        [each for each in metrics.label_names(selector) if each != "__name__"],
    )

    def count(query: str) -> int:
        return sum(int(each.number) for each in metrics.client.query(f"count({query})"))

    def row(label: str) -> tuple[str, int, int]:
        others = ", ".join(spell_label(each) for each in ("__name__", *labels) if each != label)
        name = spell_label(label)
        values = count(f"count by ({name}) ({confined}) unless on ({name}) vector(0)")
        return label, values, max(0, total - count(f"count by ({others}) ({confined})"))

    if not (total := count(confined)):
        return "No series matched."
    rows = sorted(map(row, labels[:MAX_LABELS]), key=lambda each: (-each[2], -each[1]))
    more = f"\nNot counted: {', '.join(labels[MAX_LABELS:])}" if labels[MAX_LABELS:] else ""
    return f"{total:,} series.\n{table(('LABEL', 'VALUES', 'SERIES THAT COLLIDE WITHOUT IT'), rows)}{more}"
