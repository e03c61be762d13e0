"""Shows on a terminal that a slow command is at work."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

QUIET_SECONDS = 2.0
REDRAW_SECONDS = 0.5
CLEAR_LINE = "\x1b[K"

T = TypeVar("T")


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """Keeps one line up to date on stderr, and removes it at the end. A pipe or a log gets nothing."""
    if not sys.stderr.isatty():
        yield
        return
    done = threading.Event()
    drawing = threading.Thread(target=_draw, args=(doing, done), daemon=True)
    drawing.start()
    try:
        yield
    finally:
        done.set()
        drawing.join()


def with_progress(doing: str, results: Iterable[T]) -> Iterator[T]:
    """For results that are printed one by one. The line shows while the next is awaited, and is gone when it comes."""
    pending = iter(results)
    while True:
        with progress(doing):
            try:
                result = next(pending)
            except StopIteration:
                return
        yield result


def _draw(doing: str, done: threading.Event) -> None:
    from mergeops.apps.render.sandbox import runs_by_program

    started = time.monotonic()
    if done.wait(QUIET_SECONDS):
        return
    while not done.is_set():
        runs = "".join(f", {name} runs: {count}" for name, count in sorted(runs_by_program.copy().items()))
        _write(f"{doing}… {time.monotonic() - started:.0f} s{runs}")
        done.wait(REDRAW_SECONDS)
    _write("")


def _write(line: str) -> None:
    """The cursor goes back to the start, so that a warning takes the line's place."""
    print(f"{CLEAR_LINE}{line}", end="\r", file=sys.stderr, flush=True)
