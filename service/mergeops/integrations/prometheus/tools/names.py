"""Finds the real names of metrics and labels."""

from mergeops.contracts.output import table
from mergeops.integrations.prometheus.promql_counters import family_of
from mergeops.integrations.prometheus.scoped import ScopedMetrics
from mergeops.integrations.prometheus.tools.base import EVERY_SERIES, PrometheusTool, Reading

MAX_METRICS = 60
MAX_HELP_CHARS = 120
MAX_LABELS = 25
MAX_EXAMPLES = 8
MAX_VALUES = 100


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
