"""Log lines in words, for briefings and tools. Each value is redacted whole, before it is cut."""

from collections.abc import Sequence

from mergeops.integrations.loki.client import Line
from mergeops.integrations.tempo.text import one_line
from mergeops.secrets.redactor import Redactor

MAX_LINE_CHARS = 500
ORIGIN_LABELS = ("pod", "k8s_pod_name", "service_name")


def log_text(lines: Sequence[Line], redactor: Redactor) -> str:
    # Together, since a key or a Secret that was printed spans several lines. Redaction keeps their number.
    rows = iter(redactor.text("\n".join(each.text for each in lines)).split("\n"))

    def shown(line: Line) -> str:
        origin = next((line.labels[each] for each in ORIGIN_LABELS if each in line.labels), "-")
        text = " ".join(next(rows) for _ in line.text.split("\n"))
        return f"{line.at:%Y-%m-%d %H:%M:%S} {one_line(origin, redactor)}: {one_line(text, redactor, MAX_LINE_CHARS)}"

    return "\n".join(map(shown, lines))
