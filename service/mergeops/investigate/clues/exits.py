"""What the analysers of crashes share: the fact of the crash, and the lines of a log that tell why."""

import re
from datetime import datetime

from mergeops.investigate import facts
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Signals
from mergeops.kube.objects import name_of, title_of

MAX_TELLING_LINES = 2
# The gravest first.
TELLING = [
    re.compile(r"(?i)\b(fatal|panic|emerg|critical)\b|^Caused by: |^[\w.]*(Error|Exception)\b.*: "),
    re.compile(
        r"(?i)error|exception|fail|refused|denied|cannot|can't|unable|invalid|missing|required|not (found|set)|no such"
        r"|unknown|unrecognized|timed? ?out|read-only|not permitted|in use"
    ),
]
STACK_FRAME = re.compile(r"\s+(at |File \"|raise |/|\.\.\. \d+ )|Traceback |goroutine \d")
CANNOT_CONNECT = re.compile(r"(?i)connect|refused|unreachable|timed? ?out|no such host|resolve|bad address|waiting for")
COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def keeps_crashing(container: Container, now: datetime) -> facts.Fact:
    """True all the way round the loop: running, ended, and backing off."""
    return facts.of_container(
        container,
        "has failed and has not recovered",
        lambda fresh: fresh.is_crashing(now) or (bool(fresh.last_exit) and not fresh.has_recovered(now)),
    )


def complaints(text: str) -> list[str]:
    """The last of its gravest lines."""
    lines = _lines(text)
    telling = next((found for pattern in TELLING if (found := list(filter(pattern.search, lines)))), [])
    return list(dict.fromkeys(reversed(telling)))[:MAX_TELLING_LINES][::-1]


def last_words(signals: Signals, container: Container) -> list[str]:
    log = signals.log(container)
    text = (log and log.text.strip()) or container.last_exit.get("message") or ""
    return complaints(text) or _lines(text)[-1:]


def quoted(lines: list[str]) -> str:
    return " Its log says: " + " ".join(f"“{line}”" for line in lines) if lines else ""


def services_called(signals: Signals, said: str) -> list[str]:
    services = signals.all("Service") if CANNOT_CONNECT.search(said) else []
    return [title_of(each) for each in services if mentions(said, name_of(each))]


def services_blamed(signals: Signals) -> set[str]:
    """Those that a failing container says it cannot reach."""
    said = (" ".join(last_words(signals, each)) for _, each in signals.failing_containers())
    return {title for each in said for title in services_called(signals, each)}


def mentions(text: str, word: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text))


def _lines(text: str) -> list[str]:
    return [line.strip() for line in COLOUR.sub("", text).splitlines() if line.strip() and not STACK_FRAME.match(line)]
