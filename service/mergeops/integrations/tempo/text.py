"""Traces in words, for briefings and tools. Each value is redacted whole, before it is cut."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from mergeops.core.diagrams import flowchart
from mergeops.core.window import spell_time
from mergeops.integrations.tempo.spans import ELSEWHERE, Span, Trace
from mergeops.secrets.places import Place
from mergeops.secrets.redactor import Redactor

MAX_ATTRIBUTES = 12
MAX_STEPS = 12
MAX_ERRORS = 8


def value_of(key: str, value: str, redactor: Redactor) -> str:
    return redactor.one_line(redactor.scalar(value, Place((key,))))


def pairs(attributes: Mapping[str, str], redactor: Redactor) -> str:
    kept = sorted(attributes.items())[:MAX_ATTRIBUTES]
    more = [f"and {len(attributes) - len(kept)} more"] if len(attributes) > len(kept) else []
    return ", ".join([*(f"{redactor.one_line(key)}={value_of(key, value, redactor)}" for key, value in kept), *more])


def moment(nanoseconds: int) -> str:
    return f"{datetime.fromtimestamp(nanoseconds / 1e9, UTC):%Y-%m-%d %H:%M:%S}"


class TraceText:
    """Spans with one service and name are one step, so that a call in a loop shows as the sum of its rounds."""

    def __init__(self, trace: Trace, redactor: Redactor) -> None:
        self._trace, self._redactor, self._path = trace, redactor, trace.critical_path()
        self._times, self._steps = Counter[str](), dict[str, list[Span]]()
        for span in (each for each in trace.spans if each in self._path):
            title = self._title(span)
            self._times[title] += self._path[span]
            self._steps.setdefault(title, []).append(span)

    @property
    def headline(self) -> str:
        ((title, time),) = self._times.most_common(1)
        place = "outside this scope" if title == ELSEWHERE else f"in {title}"
        took = spell_time(self._trace.root.duration)
        return f"Trace {self._trace.id} took {took}, {self._share(time)} of it {place}."

    @property
    def text(self) -> str:
        return "\n".join([self.headline, *self._summary(), *self._critical_path(), *self._errors()])

    @property
    def diagram(self) -> str | None:
        calls = dict[tuple[str, str], int]()
        for title, spans in self._steps.items():
            for span in spans:
                if (parent := self._trace.parent(span)) and (caller := self._title(parent)) != title:
                    calls[caller, title] = calls.get((caller, title), 0) + self._path[span]
        return flowchart([(*ends, f"{spell_time(time)}, {self._share(time)}") for ends, time in calls.items()])

    def _summary(self) -> Iterator[str]:
        trace, own = self._trace, Counter[str]()
        for span in trace.spans:
            own[span.service] += trace.self_time(span)
        seen = sum(not each.is_hidden for each in trace.spans)
        yield f"It began at {moment(trace.root.start)} UTC in {self._title(trace.root)}. Spans in scope: {seen}."
        if any(each.parent for each in trace.tops):
            yield "It is incomplete: some spans' parents never arrived, so the path may be too."
        times = (f"{self._redactor.one_line(name)} {spell_time(time)}" for name, time in own.most_common(MAX_STEPS))
        yield f"Self time, on the path or beside it: {', '.join(times)}."

    def _critical_path(self) -> Iterator[str]:
        longest = dict(self._times.most_common(MAX_STEPS))
        yield "Critical path, in order, with each step's own part:"
        for title, spans in ((title, spans) for title, spans in self._steps.items() if title in longest):
            rounds = f" in {len(spans)} spans" if len(spans) > 1 and title != ELSEWHERE else ""
            about = pairs(max(spans, key=self._path.__getitem__).attributes, self._redactor)
            time = f"{spell_time(longest[title])} ({self._share(longest[title])}){rounds}"
            yield f"- {title}: {time}{f'; {about}' if about else ''}"
        if rest := len(self._steps) - len(longest):
            yield f"- {rest} shorter steps: {spell_time(self._times.total() - sum(longest.values()))}"

    def _errors(self) -> Iterator[str]:
        failed = (each for each in self._trace.spans if each.error is not None)
        errors = Counter(
            f"{self._title(each)}: {self._redactor.one_line(each.error or 'no message')}" for each in failed
        )
        yield f"Spans that failed: {errors.total()}."
        for error, count in errors.most_common(MAX_ERRORS):
            yield f"- {error}{f' ({count} times)' if count > 1 else ''}"

    def _title(self, span: Span) -> str:
        parts = (span.service, span.name)
        return ELSEWHERE if span.is_hidden else " ".join(self._redactor.one_line(each) for each in parts)

    def _share(self, time: int) -> str:
        return f"{time / (self._trace.root.duration or 1):.0%}"
