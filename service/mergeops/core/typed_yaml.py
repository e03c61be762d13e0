"""Reads a YAML file that a person typed into a model, and names each mistake with its line.

The field's type says what a value means, not YAML's guess: where text is wanted, `no`, `007` and `1.10` stay
as they are. A lone item is a list of one, a choice may be in any case, and an empty key is not there.
"""

import re
from collections.abc import Iterator, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, TypeVar, Union, get_args, get_origin

import yaml
from pydantic import BaseModel, TypeAdapter, ValidationError
from yaml.composer import Composer

from mergeops.core.errors import InputError
from mergeops.core.lists import could_be_several
from mergeops.core.yaml_mistakes import Location, explain_invalid, explain_syntax, invisible_cause

BARE = "bare"
NULLS = ("", "~", "null", "Null", "NULL")
CURLY_QUOTED = re.compile("\u201c([^\u201c\u201d]*)\u201d|\u2018([^\u2018]*)\u2019")

T = TypeVar("T")


class FileError(InputError):
    def __init__(self, path: str, line: int, problem: str) -> None:
        super().__init__(f"{path}:{line}: {problem}")
        self.path, self.line, self.problem = path, line, problem


def without_curly_quotes(text: str) -> str:
    """A word processor's quotes are no quotes to YAML."""
    found = CURLY_QUOTED.fullmatch(text)
    return found[1] or found[2] or "" if found else text


class _Composer(Composer, yaml.CBaseLoader):
    """libyaml parses, but its own composer refuses an anchor's name the second time. In YAML, the latest counts."""

    def __init__(self, stream: bytes) -> None:
        yaml.CBaseLoader.__init__(self, stream)
        Composer.__init__(self)

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        if not isinstance(event := self.peek_event(), yaml.AliasEvent):
            self.anchors.pop(getattr(event, "anchor", None), None)
        node = super().compose_node(parent, index)
        if getattr(event, "tag", None) == "!" and isinstance(node, yaml.ScalarNode) and not _is_null(node):
            node.tag = "!"  # PyYAML would forget that it was there.
        return node

    def resolve(self, kind: type, value: str, implicit: tuple[bool, bool]) -> str:
        return BARE if kind is yaml.ScalarNode and implicit[0] else ""


class TypedYaml:
    MAX_DEPTH: ClassVar[int] = 20
    MAX_VALUES: ClassVar[int] = 100_000
    """Counted with aliases expanded."""
    NEVER_EMPTY: ClassVar[tuple[str, ...]] = ()
    """Keys whose default must not stand in for a forgotten value."""
    Error: ClassVar[type[FileError]] = FileError

    def __init__(self, content: bytes, path: str) -> None:
        self._content, self._path = content, path
        self._lines: dict[Location, int] = {}
        self._names: dict[Location, Sequence[str]] = {}
        self._count = 0

    def documents(self) -> list[yaml.Node]:
        """Those that are not empty."""
        try:
            self._refuse_deep_nesting()
            return [node for node in yaml.compose_all(self._content, _Composer) if not _is_null(node)]
        except yaml.YAMLError as error:
            raise self.Error(self._path, *explain_syntax(error, self._content)) from None

    def document(self) -> yaml.Node | None:
        documents = self.documents()
        if len(documents) > 1:
            raise self.error(documents[1], "a second document; keep everything in one")
        return documents[0] if documents else None

    def read(self, node: yaml.Node, wanted: Any, adapter: TypeAdapter[T], context: object = None) -> T:
        """`adapter` validates the type `wanted`."""
        self._lines, self._names = {}, {}
        try:
            return adapter.validate_python(self._value(node, wanted, ()), context=context)
        except ValidationError as error:
            location, problem = explain_invalid(error.errors(), self._typed_part, self._names)
            line = self.line_of(location)
            raise self.Error(self._path, line, problem + invisible_cause(self._content, line)) from None

    def line_of(self, location: Location) -> int:
        """In what was read last."""
        return self._lines[self._typed_part(location)]

    def error(self, node: yaml.Node, problem: str) -> FileError:
        return self.Error(self._path, node.start_mark.line + 1, problem)

    def text(self, node: yaml.ScalarNode, location: Location) -> str:
        """A scalar where the type asks for one."""
        return without_curly_quotes(node.value) if node.tag == BARE else str(node.value)

    def untyped(self, node: yaml.ScalarNode, location: Location) -> object:
        """A scalar where the type does not say what it is."""
        return self.text(node, location)

    def _value(self, node: yaml.Node, wanted: Any, location: Location) -> object:
        self._count += 1
        if len(location) > self.MAX_DEPTH:
            raise self.error(node, "nested too deeply")
        if self._count > self.MAX_VALUES:
            raise self.error(node, f"more than {self.MAX_VALUES:,} values")
        self._lines.setdefault(location, node.start_mark.line + 1)
        options = list(_options(wanted))
        item = next((get_args(each)[0] for each in options if get_origin(each) is list), Any)
        if isinstance(node, yaml.SequenceNode):
            return self._items(node.value, item, location)
        if all(get_origin(each) is list or each is NoneType for each in options) and _is_one_item(node):
            return self._items([node], item, location)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, options, location)
        assert isinstance(node, yaml.ScalarNode)
        return self._scalar(node, options, location)

    def _scalar(self, node: yaml.ScalarNode, options: list[Any], location: Location) -> object:
        choices = [choice for each in options if get_origin(each) is Literal for choice in get_args(each)]
        if not choices and not any(each in (str, int, float, bool) for each in options):
            return self.untyped(node, location)
        text = self.text(node, location)
        if str in options and int in options and node.tag == BARE and re.fullmatch(r"[1-9][0-9]{0,18}", text):
            return int(text)
        return next((each for each in choices if str(each).lower() == text.strip().lower()), text)

    def _items(self, nodes: list[yaml.Node], wanted: Any, location: Location) -> list[object]:
        if wanted is not Any:
            nodes = [node for node in nodes if node.tag != BARE or node.value]
        for node in nodes:
            if node.tag == BARE and re.fullmatch("\u201c[^\u201d]*|\u2018[^\u2019]*", node.value):
                raise self.error(node, f'{node.value[0]} is no quote to YAML, and this one is not closed; use "')
        return [self._value(node, wanted, (*location, index)) for index, node in enumerate(nodes)]

    def _mapping(self, node: yaml.MappingNode, options: list[Any], location: Location) -> dict[str, object]:
        entries = self._entries(node)
        fields = self._fields({name: value for name, (_, value) in entries.items()}, options, location)
        any_key = next((get_args(each)[1] for each in options if get_origin(each) is dict), Any)
        mapping: dict[str, object] = {}
        for name, (key, value) in entries.items():
            self._lines[*location, name] = key.start_mark.line + 1
            wanted = fields.get(name, any_key)
            if not _is_null(value):
                mapping[name] = self._value(value, wanted, (*location, name))
            elif name in self.NEVER_EMPTY:
                raise self.error(key, f"{name} has no value; give it one, or remove the key")
            elif not fields:
                mapping[name] = {} if _is_model(wanted) else None
            elif name in fields and NoneType in _options(wanted):
                mapping[name] = None
        return mapping

    def _fields(self, entries: dict[str, yaml.Node], options: list[Any], location: Location) -> dict[str, Any]:
        """The types of a model's fields. Of several models, that is the one whose tag, such as `op`, is given."""
        models = list(filter(_is_model, options))
        given = {(name, without_curly_quotes(v.value).lower()) for name, v in entries.items() if _is_scalar(v)}
        if len(models) > 1:
            self._names[location] = [tag for each in models for _, tag in _tags(each)]
            models = [each for each in models if given & _tags(each)]
        if not models:
            return {}
        fields = {field.alias or name: field.annotation for name, field in models[0].model_fields.items()}
        self._names[location] = list(fields)
        return fields

    def _entries(self, node: yaml.MappingNode, depth: int = 0) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in node.value:
            if not _is_scalar(key):
                raise self.error(key, "a key must be a plain name; put a value that has {{ or [ in quotes")
            name = without_curly_quotes(key.value) if key.tag == BARE else key.value
            if name in own:
                # The usual "last one wins" would silently drop a deny-list, or an action that lacks its dash.
                raise self.error(key, f"{name} is set twice; remove one, or start a new item with a dash")
            if (key.tag, name) != (BARE, "<<") or _is_scalar(value):
                own[name] = key, value
                continue
            for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                self._count += len(source.value) + 1
                if not isinstance(source, yaml.MappingNode):
                    raise self.error(key, "only mappings can be merged")
                if depth > self.MAX_DEPTH or self._count > self.MAX_VALUES:
                    raise self.error(key, "nested too deeply")
                merged = self._entries(source, depth + 1) | merged
        return merged | own

    def _typed_part(self, location: Location) -> Location:
        """Pydantic's locations also hold the names of a union's members."""
        found: Location = ()
        for step in location:
            found = (*found, step) if (*found, step) in self._lines else found
        return found

    def _refuse_deep_nesting(self) -> None:
        """The composer recurses in C, and some builds of libyaml set no limit."""
        depth = 0
        for event in yaml.parse(self._content, _Composer):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > self.MAX_DEPTH + 1:
                raise self.Error(self._path, event.start_mark.line + 1 if event.start_mark else 1, "nested too deeply")


def _options(wanted: Any) -> Iterator[Any]:
    if get_origin(wanted) is Annotated:
        yield from _options(get_args(wanted)[0])
    elif get_origin(wanted) in (Union, UnionType):
        for each in get_args(wanted):
            yield from _options(each)
    else:
        yield wanted


def _tags(model: type[BaseModel]) -> set[tuple[str, str]]:
    literals = {name: field.annotation for name, field in model.model_fields.items()}
    return {
        (name, get_args(each)[0])
        for name, each in literals.items()
        if get_origin(each) is Literal and len(get_args(each)) == 1
    }


def _is_model(wanted: Any) -> bool:
    return not get_origin(wanted) and isinstance(wanted, type) and issubclass(wanted, BaseModel)


def _is_scalar(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode)


def _is_null(node: yaml.Node) -> bool:
    return node.tag == "tag:yaml.org,2002:null" or (node.tag == BARE and node.value in NULLS)


def _is_one_item(node: yaml.Node) -> bool:
    return not _is_scalar(node) or not could_be_several(node.value)
