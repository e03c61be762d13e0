"""What there is to query: labels, patterns and fields."""

from collections import Counter, defaultdict
from datetime import UTC, datetime

from mergeops.contracts.output import table
from mergeops.integrations.loki.client import Loki
from mergeops.integrations.loki.text import MAX_LINE_CHARS
from mergeops.integrations.loki.tools.base import LokiTool, Reading
from mergeops.integrations.tempo.text import one_line, value_of
from mergeops.secrets.redactor import Redactor

EXAMPLES = 8
MAX_PATTERNS = 30
NO_PATTERNS = "Loki has no patterns for these streams. It may not be collecting any: count lines with query_logs."


class ListLogLabels(LokiTool):
    """The labels of log streams, with their commonest values. With `label`, all the values of that one."""

    name = "list_log_labels"
    selector: str | None = None
    label: str | None = None

    def read(self, loki: Loki, redactor: Redactor) -> Reading:
        values = defaultdict[str, Counter[str]](Counter)
        for stream in sorted(loki.streams(self.selector, self.window), key=lambda each: sorted(each.items())):
            for label, value in stream.items():
                values[label][value] += 1
        streams = self.selector or "all streams"
        if self.label:
            counts = ((value_of(self.label, each, redactor), n) for each, n in values[self.label].most_common())
            return Reading(f"values of {self.label} in {streams}", table(("VALUE", "STREAMS"), counts))
        rows = (
            (label, len(each), ", ".join(value_of(label, value, redactor) for value, _ in each.most_common(EXAMPLES)))
            for label, each in sorted(values.items())
        )
        return Reading(f"labels of {streams}", table(("LABEL", "VALUES", "COMMONEST"), rows))


class ListLogPatterns(LokiTool):
    """The shapes of line that streams log most, with how often and since when."""

    name = "list_log_patterns"
    selector: str

    def read(self, loki: Loki, redactor: Redactor) -> Reading:
        counted = [
            (sum(n for _, n in each.samples), times, each)
            for each in loki.patterns(self.selector, self.window)
            if (times := [datetime.fromtimestamp(at, UTC) for at, n in each.samples if n])
        ]
        rows = (
            (n, f"{min(at):%H:%M}", f"{max(at):%H:%M}", each.level, one_line(each.pattern, redactor, MAX_LINE_CHARS))
            for n, at, each in sorted(counted, key=lambda each: -each[0])
        )
        text = table(("LINES", "FIRST", "LAST", "LEVEL", "PATTERN"), rows, MAX_PATTERNS) if counted else NO_PATTERNS
        return Reading(f"patterns of {self.selector}", text)


class ListLogFields(LokiTool):
    """The fields in streams' recent lines, and the parser that extracts each."""

    name = "list_log_fields"
    selector: str

    def read(self, loki: Loki, redactor: Redactor) -> Reading:
        rows = (
            (each.label, each.type, each.cardinality, ", ".join(each.parsers or ["none needed"]))
            for each in sorted(loki.fields(self.selector, self.window), key=lambda each: each.label)
        )
        return Reading(f"fields of {self.selector}", table(("FIELD", "TYPE", "VALUES", "PARSER"), rows))
