"""Reads YAML as Helm does, and keeps the place of every value.

It builds on libyaml's events, because the ready-made loaders reject files that Helm accepts: a reused anchor
name, a bare `=`, an unknown tag.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import yaml

from mergeops.core import plain_pickle, results
from mergeops.core.errors import InputError
from mergeops.core.recent import Recent
from mergeops.core.shipped import code_digest

# Jsonnet, other than the libraries that jsonnet-bundler installs and overwrites.
OWN_JSONNET = re.compile(r"(?!(.*/)?vendor/).*\.(jsonnet|libsonnet)$")
MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")
MAX_DEPTH = 150
# Counted with aliases expanded. The largest CRDs in use have about 50,000.
MAX_VALUES = 1_000_000
# Less than this is parsed about as fast as it is stored.
MIN_STORED_CHARS = 30_000

CONSTANTS: dict[str, object] = {
    spelling: value
    for value, words in ((True, "y yes on true"), (False, "n no off false"), (None, "~ null"))
    for word in words.split()
    for spelling in (word, word.capitalize(), word.upper())
} | {"": None}
INTEGER = re.compile(r"[-+]?(?:0x[0-9a-fA-F]{1,16}|0o?[0-7]{1,22}|0b[01]{1,64}|0|[1-9][0-9]{0,19})")
FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")

# Sized by the text. Parsed, it takes up to fifteen times as much.
_loaded = Recent[tuple[Any, ...]](max_entries=4096, max_size=8_000_000)


class YamlError(InputError):
    def __init__(self, problem: str, line: int) -> None:
        super().__init__(f"line {line}: {problem}")
        self.line = line


@dataclass(slots=True)
class TextNode:
    """`start` and `end` are offsets in the text, and include an anchor or a tag."""

    value: Any
    line: int
    start: int
    end: int
    column: int
    members: "dict[str, TextNode] | list[TextNode] | None" = None
    is_flow: bool = False
    style: str = ""
    anchor: str | None = None
    key: "TextNode | None" = None
    is_alias: bool = False
    """The node stands where the alias does; its members stand at the anchor."""
    is_merged: bool = False
    """It came in by `<<`, and stands in another mapping."""
    size: int = 1


def plain_scalar(text: str) -> object:
    if text in CONSTANTS:
        return CONSTANTS[text]
    if text[0] not in "0123456789+-.":
        return text
    digits = text.replace("_", "")
    if INTEGER.fullmatch(digits):
        return int(digits, 8 if re.fullmatch(r"[-+]?0\d+", digits) else 0)
    if FLOAT.fullmatch(digits) and abs(float(digits)) != float("inf"):
        return float(digits)
    return text


def parse(text: str, read_scalar: Callable[[str], object] = plain_scalar) -> list[TextNode]:
    """The root of each document that is not empty. `read_scalar` gives the value of a scalar that has no quotes."""
    try:
        events = yaml.parse(text, yaml.CSafeLoader)
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        roots = [_Builder(events, read_scalar).node(next(events), 0) for _ in starts]
    except yaml.MarkedYAMLError as error:
        raise YamlError(str(error.problem), error.problem_mark.line + 1 if error.problem_mark else 1) from None
    except yaml.YAMLError as error:
        raise YamlError(str(error).partition("\n")[0], 1) from None
    return [root for root in roots if root.value is not None]


def load(text: str) -> tuple[Any, ...]:
    """The value of each document. The results are shared, so never change them."""
    return load_each([text])[0]


def load_each(texts: Sequence[str]) -> list[tuple[Any, ...]]:
    """As `load` for each. Texts that are long enough together are kept on disk, as one entry."""
    generation = results.generation()
    found = {text: _loaded.find((generation, text)) for text in texts}
    if new := [text for text, values in found.items() if values is None]:
        read = _stored_or_parsed if sum(map(len, new)) >= MIN_STORED_CHARS and results.is_on_disk() else _parsed
        for text, values in zip(new, read(new), strict=True):
            found[text] = values
            _loaded.keep((generation, text), values, len(text))
    return [found[text] or () for text in texts]


def _parsed(texts: list[str]) -> list[tuple[Any, ...]]:
    return [tuple(root.value for root in parse(text)) for text in texts]


def _stored_or_parsed(texts: list[str]) -> list[tuple[Any, ...]]:
    key = ("parsed", code_digest(), yaml.__version__, texts)
    if content := results.stored(key):
        return plain_pickle.loads(content, list)
    values = _parsed(texts)
    results.store(key, plain_pickle.dumps(values))
    return values


def load_mapping(text: str) -> dict[str, Any]:
    """A values file or the like. Later documents are laid over earlier ones."""
    merged: dict[str, Any] = {}
    for document in load(text):
        if not isinstance(document, dict):
            raise YamlError("expected keys and values", 1)
        merged = overlay(merged, document)
    return merged


def overlay(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    """Helm's merge: mappings are merged, and anything else is replaced."""
    both = (key for key in base.keys() & over.keys() if isinstance(base[key], dict) and isinstance(over[key], dict))
    return {**base, **over, **{key: overlay(base[key], over[key]) for key in both}}


class _Builder:
    def __init__(self, events: Iterator[Any], read_scalar: Callable[[str], object]) -> None:
        self._events, self._read_scalar = events, read_scalar
        self._anchors: dict[str, TextNode] = {}

    def node(self, event: Any, depth: int) -> TextNode:
        mark, kind = event.start_mark, type(event)
        node = TextNode(None, mark.line + 1, mark.index, event.end_mark.index, mark.column, anchor=event.anchor)
        if kind is yaml.ScalarEvent:
            is_text = event.tag == "tag:yaml.org,2002:str" or (event.style and not event.tag)
            node.value, node.style = event.value if is_text else self._read_scalar(event.value), event.style or ""
        elif kind is yaml.AliasEvent:
            if not (anchored := self._anchors.get(event.anchor)):
                raise YamlError(f"the anchor {event.anchor} is not defined", node.line)
            return replace(node, value=anchored.value, members=anchored.members, size=anchored.size, is_alias=True)
        elif depth > MAX_DEPTH:
            raise YamlError(f"nested more than {MAX_DEPTH} deep", node.line)
        else:
            node.is_flow = bool(event.flow_style)
            (self._mapping if kind is yaml.MappingStartEvent else self._sequence)(node, depth + 1)
        if node.anchor:
            self._anchors[node.anchor] = node
        return node

    def _sequence(self, node: TextNode, depth: int) -> None:
        items: list[TextNode] = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.append(self._member(node, event, depth))
        node.members, node.value = items, [item.value for item in items]
        _close(node, event)

    def _mapping(self, node: TextNode, depth: int) -> None:
        entries: dict[str, TextNode] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key = self.node(event, depth)
            if key.members is not None:
                raise YamlError("a key must be a plain name", key.line)
            name = str(key.value) if key.is_alias else event.value
            member = self._member(node, next(self._events), depth)
            if name == "<<" and not key.style and member.members is not None:
                entries |= _merged_entries(member)
            else:
                member.key, entries[name] = key, member
        node.members, node.value = entries, {name: member.value for name, member in entries.items()}
        _close(node, event)

    def _member(self, parent: TextNode, event: Any, depth: int) -> TextNode:
        member = self.node(event, depth)
        parent.size, parent.end = parent.size + member.size, member.end
        if parent.size > MAX_VALUES:
            raise YamlError(f"more than {MAX_VALUES:,} values", member.line)
        return member


def _close(node: TextNode, end_event: Any) -> None:
    """A block collection ends with its last member; its end event comes only where the next thing starts."""
    if node.is_flow:
        node.end = end_event.end_mark.index


def _merged_entries(source: TextNode) -> dict[str, TextNode]:
    entries: dict[str, TextNode] = {}
    for each in reversed(source.members) if isinstance(source.members, list) else [source]:
        if not isinstance(each.members, dict):
            raise YamlError("only mappings can be merged", each.line)
        entries |= {name: replace(member, is_merged=True) for name, member in each.members.items()}
    return entries
