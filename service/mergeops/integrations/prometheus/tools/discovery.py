"""Shows what there is to query: the names of metrics and labels, and which of them make the most series."""

from mergeops.contracts.output import table
from mergeops.integrations.prometheus.promql_counters import family_of
from mergeops.integrations.prometheus.promql_text import spell_label
from mergeops.integrations.prometheus.scoped import ScopedMetrics
from mergeops.integrations.prometheus.tools.base import EVERY_SERIES, PrometheusTool, Reading

MAX_METRICS = 60
MAX_HELP_CHARS = 120
MAX_LABELS = 25
MAX_EXAMPLES = 8
MAX_VALUES = 100

MAX_LARGEST_METRICS = 20


class ListMetrics(PrometheusTool):
    """The metrics of the last hour, with their types and help."""

    name = "list_metrics"
    search: str = ""
    """Words that must all be in the name or the help."""
    selector: str = EVERY_SERIES

    def read(self, metrics: ScopedMetrics) -> Reading:
        names, metadata = metrics.label_values("__name__", self.selector), metrics.client.metadata()
        words = self.search.lower().split()
        described = ((name, metadata.get(family_of(name, metadata))) for name in sorted(names))
        rows = [(name, each.type, each.help) if each else (name, "unknown", "") for name, each in described]
        found = [row for row in rows if all(word in " ".join(row).lower() for word in words)]
        found.sort(key=lambda row: not all(word in row[0].lower() for word in words))
        shown = ((name, kind, text[:MAX_HELP_CHARS]) for name, kind, text in found)
        subject = f"metrics of {self.selector}" + (f" about {self.search}" if words else "")
        return Reading(subject, table(("METRIC", "TYPE", "HELP"), shown, MAX_METRICS))


class ListMetricLabels(PrometheusTool):
    """The labels of a metric or a selector in the last hour, with some values of each. With `label`, its values."""

    name = "list_metric_labels"
    selector: str = EVERY_SERIES
    label: str | None = None

    def read(self, metrics: ScopedMetrics) -> Reading:
        if self.label:
            values = ((each,) for each in metrics.label_values(self.label, self.selector))
            return Reading(f"values of {self.label} in {self.selector}", table(("VALUE",), values, MAX_VALUES))
        names = [each for each in metrics.label_names(self.selector) if each != "__name__"]
        found = ((each, metrics.label_values(each, self.selector)) for each in names[:MAX_LABELS])
        rows = ((name, len(values), ", ".join(values[:MAX_EXAMPLES])) for name, values in found)
        more = f"\nFurther labels: {', '.join(names[MAX_LABELS:])}" if names[MAX_LABELS:] else ""
        return Reading(f"labels of {self.selector}", table(("LABEL", "VALUES", "SUCH AS"), rows) + more)


class GetCardinality(PrometheusTool):
    """The metrics with the most series. With `selector`, each of its labels: how many values it has, and how many
    series would collide without it."""

    name = "get_cardinality"
    selector: str | None = None

    def read(self, metrics: ScopedMetrics) -> Reading:
        if self.selector:
            return Reading(f"cardinality of {self.selector}", _by_label(metrics, self.selector))
        # Counting every series of a large Prometheus would time out.
        if metrics.namespaces is None and (statistics := metrics.client.head_series()):
            total, counts = statistics
        else:
            found = metrics.query(f"count by (__name__) ({EVERY_SERIES})")
            counts = {each.metric["__name__"]: int(each.number) for each in found}
            total = sum(counts.values())
        rows = sorted(counts.items(), key=lambda each: -each[1])
        return Reading("cardinality", f"{total:,} series.\n{table(('METRIC', 'SERIES'), rows, MAX_LARGEST_METRICS)}")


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
