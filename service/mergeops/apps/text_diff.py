"""Shows where two long texts differ: the lines, and within a long line the words."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
from os.path import commonprefix

from mergeops.apps.alignment import Stretch, differing_stretches

CONTEXT_LINES = 2
CONTEXT_CHARS = 40
MAX_LINES = 40
MAX_LINE_CHARS = 200
# So that one large replacement leaves room for its other side, and for the changes after it.
MAX_LINES_IN_A_RUN = 20
WORD = re.compile(r"\w+\W?|\W")


def line_diff(old: Sequence[str], new: Sequence[str], shown_old: Sequence[str], shown_new: Sequence[str]) -> str:
    """Compare `old` with `new`, and print the lines of their redacted twins, marked `-`, `+` or with a space.

    A line whose secret changed thus shows as changed, though both sides of it read the same.
    """
    stretches = list(differing_stretches(old, new))
    lines: list[str] = []
    printed_to = 0
    for number, stretch in enumerate(stretches):
        if len(lines) >= MAX_LINES:
            lines.append(f"… and {len(stretches) - number} more places that differ")
            break
        start = max(printed_to, stretch.new.start - CONTEXT_LINES)
        if start > printed_to:
            lines.append(f"@@ line {start + 1}")
        next_start = stretches[number + 1].new.start if number + 1 < len(stretches) else len(new)
        printed_to = min(stretch.new.stop + CONTEXT_LINES, next_start)
        lines += _marked(" ", shown_new[start : stretch.new.start])
        lines += _replaced([shown_old[index] for index in stretch.old], [shown_new[index] for index in stretch.new])
        lines += _marked(" ", shown_new[stretch.new.stop : printed_to])
    return "\n".join(lines)


def clipped(line: str) -> str:
    """Cut a line to a readable length."""
    line = line.replace("\r", "\\r")
    return line if len(line) <= MAX_LINE_CHARS else f"{line[:MAX_LINE_CHARS]}…"


def _replaced(removed: list[str], added: list[str]) -> Iterator[str]:
    if not (removed and added and any(len(line) > MAX_LINE_CHARS for line in (*removed, *added))):
        yield from _marked("-", removed)
        yield from _marked("+", added)
        return
    # Cutting a long line could cut off the very part that differs.
    if len(removed) == len(added):
        excerpts = chain.from_iterable(map(_excerpts, removed, added))
    else:
        excerpts = chain(_excerpts("\\n".join(removed), "\\n".join(added)))
    for was, now in islice(excerpts, MAX_LINES_IN_A_RUN):
        yield from (f"- {clipped(was)}", f"+ {clipped(now)}")
    if more := sum(1 for _ in excerpts):
        yield f"… and {more} more places that differ"


def _excerpts(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Yield each part in which two long lines differ, with a little of what surrounds it."""
    old_words, new_words = WORD.findall(old), WORD.findall(new)
    spans: list[Stretch] = []
    old_offsets, new_offsets = _offsets(old_words), _offsets(new_words)
    for words in differing_stretches(old_words, new_words):
        was = range(old_offsets[words.old.start], old_offsets[words.old.stop])
        now = range(new_offsets[words.new.start], new_offsets[words.new.stop])
        span = _without_shared_start(old, new, Stretch(was, now))
        if spans and _fit_together(spans[-1], span):
            last = spans.pop()
            span = Stretch(range(last.old.start, span.old.stop), range(last.new.start, span.new.stop))
        spans.append(span)
    for span in spans:
        yield _excerpt(old, span.old), _excerpt(new, span.new)
    if not spans:
        yield old, new


def _offsets(words: list[str]) -> list[int]:
    return list(accumulate(map(len, words), initial=0))


def _without_shared_start(old: str, new: str, span: Stretch) -> Stretch:
    """One word may be long too, as in base64."""
    shared = len(commonprefix([old[span.old.start : span.old.stop], new[span.new.start : span.new.stop]]))  # noqa: RUF071
    return Stretch(span.old[shared:], span.new[shared:])


def _fit_together(first: Stretch, second: Stretch) -> bool:
    longest = max(second.old.stop - first.old.start, second.new.stop - first.new.start)
    return longest <= MAX_LINE_CHARS - 2 * CONTEXT_CHARS


def _excerpt(text: str, span: range) -> str:
    start, stop = max(0, span.start - CONTEXT_CHARS), span.stop + CONTEXT_CHARS
    return ("…" if start else "") + text[start:stop] + ("…" if stop < len(text) else "")


def _marked(mark: str, lines: Sequence[str]) -> Iterator[str]:
    yield from (f"{mark} {clipped(line)}" for line in lines[:MAX_LINES_IN_A_RUN])
    if len(lines) > MAX_LINES_IN_A_RUN:
        yield f"{mark} … and {len(lines) - MAX_LINES_IN_A_RUN} more lines"
