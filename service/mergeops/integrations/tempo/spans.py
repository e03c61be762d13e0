"""A trace's spans, and where its time went. Times are in nanoseconds."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from mergeops.core.errors import InputError

ELSEWHERE = "(elsewhere)"
# Clocks differ between hosts, so calls that overlap by this share of their parent still count as one after the other.
SKEW = 0.01


def trace_id(text: str) -> str:
    """In full. Tempo's search leaves out leading zeros."""
    if not re.fullmatch(r"[0-9a-fA-F]{1,32}", text.strip()):
        raise InputError("A trace id is up to 32 hexadecimal digits.")
    return text.strip().lower().zfill(32)


@dataclass(frozen=True, eq=False)
class Span:
    id: str
    parent: str
    start: int
    end: int
    service: str = ELSEWHERE
    name: str = ""
    kind: str = ""
    error: str | None = None
    attributes: Mapping[str, str] = field(default_factory=dict)
    is_hidden: bool = False
    """It is outside the scope, and only its place and time are known."""

    @property
    def duration(self) -> int:
        return max(0, self.end - self.start)


class Trace:
    def __init__(self, id: str, spans: Iterable[Span]) -> None:
        self.id, self._by_id = id, {each.id: each for each in spans}
        self.spans = sorted(self._by_id.values(), key=lambda each: (each.start, -each.end))
        self._children = defaultdict[str, list[Span]](list)
        for each in self.spans:
            self._children[each.parent].append(each)
        self.tops = [each for each in self.spans if not self.parent(each)]
        """The root, and any span whose parent is missing."""
        self.root = max(self.tops or self.spans, key=lambda each: (not each.parent, each.duration))

    def parent(self, span: Span) -> Span | None:
        return self._by_id.get(span.parent)

    def children(self, span: Span) -> list[Span]:
        return [each for each in self._children[span.id] if each is not self.root]

    def self_time(self, span: Span) -> int:
        """While none of its children ran."""
        alone, covered = span.duration, span.start
        for child in self.children(span):
            start, end = max(child.start, covered), min(child.end, span.end)
            if end > start:
                alone, covered = alone - (end - start), end
        return alone

    def critical_path(self) -> Counter[Span]:
        """The spans that the root waited for, and each one's own part of the wait. The parts add up to the root's time.

        From a span's end it goes back to the child that finished last, then to the one that had finished before that
        one began, and so on. A call that ran beside a longer one is not on the path, nor is a message's consumer.
        """
        path, pending = Counter[Span](), [(self.root, self.root.start, self.root.start + self.root.duration)]
        while pending:
            span, start, end = pending.pop()
            path[span], cursor = end - start, end
            for child in sorted(self.children(span), key=lambda each: (-min(each.end, end), each.start)):
                first, last = max(child.start, start), min(child.end, cursor)
                is_beside = min(child.end, end) - cursor > SKEW * (end - start)
                if last > first and not is_beside and child.kind != "consumer":
                    pending.append((child, first, last))
                    path[span] -= last - first
                    cursor = first
        return path
