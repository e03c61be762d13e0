"""Reads evidence as entries: each a value, with the keys that say what it is the value of."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mergeops.agent.claims.quantities import Quantity, quantities_in
from mergeops.agent.claims.times import intervals, schedule_in_words
from mergeops.core.caching import cached_property
from mergeops.repo.search.outline import OutlineLine, is_prose, outline
from mergeops.repo.search.words import words

# Keys that say nothing by themselves: in `autoscaling.enabled` or a variable's `default`, the subject is above them.
EMPTY_KEYS = frozenset({"", "value", "default", "enabled", "enable", "create", "mode", "state", "status"})
ON, OFF = ("true", "yes", "on", "enabled"), ("false", "no", "off", "disabled")
# Unless the key or a comment gives a unit, these are counted in seconds or milliseconds.
IN_SECONDS = frozenset({"timeout", "ttl", "delay"})
MAX_QUOTED_CHARS = 120
TRAILING_COMMENT = re.compile(r"\s+(?:#|//)\s.*")
ONE_WORD = re.compile(r"""["']?[A-Za-z][\w-]*["']?""")
FLAG = re.compile(r"""["']?-{0,2}([A-Za-z][\w.-]*)(?:=| (?=true$|false$))(.+)""")
FLOW_PART = re.compile(r"""(?:["']?([\w./-]+)["']?\s*(?::\s|=)\s*)?(\{(?!\{)|\}|"[^"]*"|[^,{}\s][^,{}]*)""")


@dataclass(frozen=True, eq=False)
class Entry:
    text: str
    """The whole line."""
    value: str
    key: str = ""
    above: tuple[str, ...] = ()
    """The keys that enclose it, each with the name of its mapping, outermost first."""
    location: str = ""
    """The file, or the id of a live read. Empty for what a tool computed."""
    line: int = 0
    is_item: bool = False
    parent: str = ""
    """The nearest key above it."""
    is_remark: bool = False
    """A comment, which only mentions a value."""

    @cached_property
    def subject(self) -> str:
        """The nearest key that says what this is."""
        return next((each for each in (self.key, *reversed(self.above)) if each not in EMPTY_KEYS), "")

    @cached_property
    def quantities(self) -> list[Quantity]:
        """A bare number takes its unit from its key, as in `retention_days`."""
        units = [each for each in words(self.subject) if len(each) > 1 and each not in ("min", "cpu", "core")]
        found = list(quantities_in(" ".join([self.value, *schedule_in_words(self.value)])))
        found += intervals(self.value)
        for unit in ["cpu"] if self.key == "cpu" else reversed(units):
            found = [each.in_unit(unit) for each in found]
        if IN_SECONDS.intersection(units) and not TRAILING_COMMENT.search(self.text):
            found = [each.in_unit(unit) for each in found for unit in ("seconds", "ms")]
        return found

    @property
    def scalar(self) -> str:
        return self.value.strip("\"', ")

    @property
    def state(self) -> bool | None:
        """None unless it is a switch."""
        value = self.scalar.lower()
        if re.search("(?:en|dis)able", self.key, re.IGNORECASE):
            value = {"1": "on", "0": "off"}.get(value, value)
        return value in ON if value in (*ON, *OFF) and not self.is_remark else None

    @property
    def path(self) -> str:
        return ".".join(filter(None, (*self.above[-2:], self.key)))[:MAX_QUOTED_CHARS] or "a comment"

    @property
    def quoted(self) -> str:
        return f"`{self.text.strip()[:MAX_QUOTED_CHARS]}`"


def file_entries(location: str, lines: Sequence[str]) -> list[Entry]:
    entries: list[Entry] = []
    for number, (text, place) in enumerate(zip(lines, outline(location, list(lines)), strict=True), 1):
        # An item with no name goes by its first value, as `- size: small` does.
        if text.lstrip().startswith("- ") and place.key and place.parent and ONE_WORD.fullmatch(place.value):
            place.parent.names = place.parent.names or place.value
        whole = Entry(text, text.strip(), "", _above(place), location, number, text.lstrip().startswith(("- ", "* ")))
        whole = replace(whole, parent=_parent(place))
        if place.is_prose:
            entries += [replace(whole, is_remark=not is_prose(location))] if text.strip() else []
            continue
        # The outline cuts long lines short.
        value = text[text.find(place.value) :] if place.value else ""
        is_remark = place.key == "description"
        entries += _split(replace(whole, key=place.key, value=TRAILING_COMMENT.sub("", value), is_remark=is_remark))
        entries += [
            replace(whole, value=each, is_item=False, is_remark=True) for each in TRAILING_COMMENT.findall(value)
        ]
    return entries


def output_entries(about: str, text: str, location: str = "") -> list[Entry]:
    """A tool's output has no fixed form. A line that is no `key: value` is all value."""
    lines, entries = text.split("\n"), []
    for number, (line, place) in enumerate(zip(lines, outline("", lines), strict=True), 1):
        key, value = (
            (place.key, line[line.find(place.value) :]) if place.key[:1].isalpha() and place.value else ("", line)
        )
        entries.append(Entry(line, value, key, (about, *_above(place)), location, number, line.lstrip()[:2] == "- "))
    return [each for each in entries if each.text.strip()]


def _above(line: OutlineLine) -> tuple[str, ...]:
    found: list[str] = []
    scope = line.parent
    while scope:
        # A whole document goes by its kind and name. Its description says nothing about any one line.
        is_document = scope.name and not scope.parent
        found += [f"{scope.names.split()[0]} {scope.name}" if is_document else scope.names.strip(), scope.key]
        scope = scope.parent
    return tuple(filter(None, reversed(found)))


def _parent(line: OutlineLine) -> str:
    return line.parent.key or _parent(line.parent) if line.parent else ""


def _split(entry: Entry) -> Iterator[Entry]:
    """One line may hold several entries, as `{cpu: 1, memory: 2Gi}` does, or have its key in a `--flag=value`."""
    if not entry.key and (flag := FLAG.fullmatch(entry.value)):
        yield replace(entry, key=flag[1], value=flag[2])
    elif re.match(r"\{(?!\{).*\}", entry.value):
        keys = [entry.key]
        for key, value in FLOW_PART.findall(entry.value[1:]):
            if value in ("{", "}"):
                keys = [*keys, key] if value == "{" else keys[:-1]
            else:
                yield replace(entry, key=key, value=value, above=(*entry.above, *filter(None, keys)))
        yield replace(entry, value="")
    else:
        yield entry
