"""Reads a chart repository's `index.yaml`.

The big ones hold tens of megabytes, nearly all of it of no use here, so it is read as a stream and only a few fields of
each version are kept.
"""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import yaml

from mergeops.core.recent import Recent

MAX_VERSIONS = 200_000
KEPT_FIELDS = frozenset({"version", "appVersion", "description", "keywords", "deprecated", "urls", "digest"})


class IndexEntry(NamedTuple):
    version: str
    app_version: str
    description: str
    keywords: str
    is_deprecated: bool
    url: str
    digest: str


Index = Mapping[str, Sequence[IndexEntry]]
"""The versions of each chart."""

_parsed = Recent[Index](max_entries=8, max_size=100_000)
"""An index's size is the number of its versions."""


def parse_index(content: bytes) -> Index:
    """Raises ValueError or YAMLError if it is no index. The latest few are not parsed again."""
    key = hashlib.sha256(content).digest()
    return _parsed.get(key, lambda: _Stream(content).index(), lambda index: sum(map(len, index.values())))


class _Stream:
    def __init__(self, content: bytes) -> None:
        self._next: Callable[[], Any] = yaml.CBaseLoader(content).get_event
        self._anchors: dict[str, list[str]] = {}
        self._texts_seen: dict[str, str] = {}
        self._count = 0

    def index(self) -> Index:
        self._next(), self._next()  # The starts of the stream and of its document.
        for key, value in self._pairs(self._next()):
            if key == "entries":
                return {name: self._versions(listed) for name, listed in self._pairs(value)}
            self._skip(value)
        raise ValueError("it has no entries")

    def _versions(self, start: Any) -> list[IndexEntry]:
        if type(start) is not yaml.SequenceStartEvent:
            self._skip(start)
            return []
        entries = []
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            entries.append(self._entry(event))
        return [each for each in entries if each.version]

    def _entry(self, start: Any) -> IndexEntry:
        self._count += 1
        if self._count > MAX_VERSIONS:
            raise ValueError(f"it lists more than {MAX_VERSIONS:,} versions")
        fields: dict[str, list[str]] = {}
        for key, value in self._pairs(start):
            if key in KEPT_FIELDS:
                fields[key] = self._texts(value)
            else:
                self._skip(value)

        def text(key: str) -> str:
            # Most versions of a chart repeat its description. Python 3.12 never frees what `sys.intern` is given.
            joined = " ".join(fields.get(key, ()))
            return self._texts_seen.setdefault(joined, joined)

        url = next(iter(fields.get("urls", ())), "")
        described = text("version"), text("appVersion"), text("description"), text("keywords")
        return IndexEntry(*described, text("deprecated") == "true", url, text("digest"))

    def _pairs(self, start: Any) -> Iterator[tuple[str, Any]]:
        """Each key, with the first event of its value. The caller reads or skips the rest of that."""
        if type(start) is not yaml.MappingStartEvent:
            raise ValueError("expected keys and values")
        while type(key := self._next()) is yaml.ScalarEvent:
            yield key.value, self._next()
        if type(key) is not yaml.MappingEndEvent:
            raise ValueError("a key is not a name")

    def _texts(self, start: Any) -> list[str]:
        """A scalar, or the scalars of a list."""
        if type(start) is yaml.AliasEvent:
            return self._anchors.get(str(start.anchor), [])
        texts = [start.value] if type(start) is yaml.ScalarEvent else []
        if type(start) is yaml.SequenceStartEvent:
            while type(item := self._next()) is not yaml.SequenceEndEvent:
                texts += [item.value] if type(item) is yaml.ScalarEvent else []
                self._skip(item)
        else:
            self._skip(start)
        if start.anchor:
            self._anchors[start.anchor] = texts
        return texts

    def _skip(self, start: Any) -> None:
        depth = _DEPTH_CHANGE.get(type(start), 0)
        while depth:
            depth += _DEPTH_CHANGE.get(type(self._next()), 0)


_DEPTH_CHANGE: dict[type, int] = {
    yaml.MappingStartEvent: 1,
    yaml.SequenceStartEvent: 1,
    yaml.MappingEndEvent: -1,
    yaml.SequenceEndEvent: -1,
}
