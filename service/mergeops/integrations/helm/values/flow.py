"""Follows a release's values through templates, without running them.

Every branch is taken, so a key that is read only under a switch that is off still counts as read. An expression gives
the set of all that it may stand for. Whatever reaches a function that is not known here counts as read whole, so the
result errs only towards "read".
"""

import re
from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from mergeops.integrations.helm.values.reads import ANY, Keys, Reads
from mergeops.integrations.helm.values.syntax import (
    Action,
    Group,
    Operand,
    Pipeline,
    TemplateSyntaxError,
    Word,
    parse_template,
)

MAX_STEPS = 400_000
# These look at no more than whether a value is there, or at what it is itself.
TESTS = frozenset({"not", "empty", "eq", "ne", "len", "kindIs", "kindOf", "typeIs", "typeIsLike", "typeOf"})
# These give back one of their arguments, or parts of them under the same keys.
PASSING = frozenset(
    {
        "and",
        "or",
        "default",
        "coalesce",
        "ternary",
        "required",
        "deepCopy",
        "pick",
        "unset",
        "concat",
        "compact",
    }
)
MERGING = frozenset({"merge", "mergeOverwrite"})


class TooComplexError(ValueError):
    pass


@dataclass(frozen=True)
class Given:
    """The part of the release's values at a path."""

    path: Keys
    omitted: frozenset[str] = frozenset()
    """The keys that have been taken out of it."""


@dataclass(frozen=True)
class Made:
    """A mapping or a list that a template builds, or that Helm gives it."""

    members: "tuple[tuple[str, Value], ...]"


Value = frozenset[Given | Made | str | None]
"""A `str` is text that is written in the template. None is anything else."""

OTHER: Value = frozenset({None})
Scope = ChainMap[str, Value]


def made(members: Iterable[tuple[str, Value]]) -> Value:
    return frozenset({Made(tuple(members))})


class Flow:
    def __init__(self, templated_texts: Iterable[str]) -> None:
        """`templated_texts` are the values and files that `tpl` may be given."""
        self.reads = Reads()
        self._templates: dict[str, list[Action]] = {}
        self._for_tpl = [action for text in templated_texts for action in _parsed_if_valid(text)]
        self._done: set[tuple[str, Value]] = set()
        self._running: list[str] = []
        self._steps = 0

    def load(self, name: str, text: str) -> None:
        """Makes a file, and the templates that it defines, known by name."""
        self._templates[name] = parse_template(text)
        for action in self._templates[name]:
            if action.keyword in ("define", "block"):
                # Which of two definitions wins does not matter, if both are followed.
                self._templates.setdefault(str(action.pipeline.commands[0][0]), []).extend(action.body)

    def run(self, name: str, dot: Value) -> None:
        self._enter(name, self._templates[name], dot)

    def _enter(self, name: str, actions: list[Action], dot: Value) -> None:
        if (name, dot) in self._done:
            return
        if name in self._running:
            self._use_whole(dot)
            return
        self._done.add((name, dot))
        self._running.append(name)
        self._block(actions, ChainMap({"$": dot, ".": dot}))
        self._running.pop()

    def _block(self, actions: list[Action], scope: Scope) -> None:
        for action in actions:
            if action.keyword == "block":
                self._use_whole(self._operand(action.pipeline.commands[0][-1], scope))
            elif action.keyword in ("if", "with", "range"):
                self._branches(action, scope.new_child())
            elif not action.keyword:
                value = self._pipeline(action.pipeline, scope)
                if not action.pipeline.variables:
                    self._use_whole(value)

    def _branches(self, action: Action, scope: Scope) -> None:
        value = self._pipeline(action.pipeline, scope)
        if action.keyword == "range":
            value = self._field(value, ANY)
            scope.update(zip(reversed(action.pipeline.variables), (value, OTHER), strict=False))
        self._block(action.body, scope.new_child({} if action.keyword == "if" else {".": value}))
        self._block(action.otherwise, scope.new_child())

    def _pipeline(self, pipeline: Pipeline, scope: Scope) -> Value:
        piped: list[Value] = []
        for command in pipeline.commands:
            piped = [self._command(command, piped, scope)]
        value = piped[0] if piped else OTHER
        for name in pipeline.variables:
            owner = scope if pipeline.declares else next((each for each in scope.maps if name in each), scope)
            # An assignment may stand in a branch, so the earlier value stays possible.
            owner[name] = value if pipeline.declares else owner.get(name, OTHER) | value
        return value

    def _command(self, command: list[Operand], piped: list[Value], scope: Scope) -> Value:
        self._count_step()
        first, *operands = command
        arguments = [*(self._operand(each, scope) for each in operands), *piped]
        if not arguments:
            return self._operand(first, scope)
        function = first.start.removeprefix("must") if isinstance(first, Word) else ""
        function = function[:1].lower() + function[1:]
        if function in ("include", "template"):
            self._include(operands[:1], arguments[0], arguments[1] if len(arguments) > 1 else OTHER)
            return OTHER
        if function in MERGING:
            # The first argument is changed in place. If it has a name, the others can be read through that.
            if operands and isinstance(operands[0], Word) and operands[0].start != "dict":
                self._use_whole(*arguments[1:])
            return _any_of(arguments)
        return self._call(function, arguments)

    def _call(self, function: str, arguments: list[Value]) -> Value:
        if (result := self._part_or_collection(function, arguments)) is not None:
            return result
        first, *rest = arguments
        if function == "hasKey":
            self._fields(first, rest)
        elif function == "keys":
            self._field(_any_of(arguments), ANY)
        elif function == "set":
            self._use_whole(*rest)
            return first
        elif function == "tpl" and rest:
            self._use_whole(first)
            self._enter("tpl", self._for_tpl, rest[0])
            for text in (each for each in first if isinstance(each, str)):
                self._enter(text, _parsed_if_valid(text), rest[0])
        elif function not in TESTS:
            self._use_whole(*arguments)
        return OTHER

    def _part_or_collection(self, function: str, arguments: list[Value]) -> Value | None:
        """The result of a function that takes a value out of a collection, or puts values into one."""
        first, *rest = arguments
        match function:
            case "index" | "get":
                return self._fields(first, rest)
            case "dig" if len(arguments) > 2:
                return self._fields(arguments[-1], arguments[:-2]) | arguments[-2]
            case "omit":
                names = {each for keys in rest if len(keys) == 1 for each in keys if isinstance(each, str)}
                return frozenset(
                    Given(each.path, each.omitted | names) if isinstance(each, Given) else each for each in first
                )
            case "first" | "last":
                return self._field(first, ANY)
            case "dict":
                pairs = zip(arguments[::2], arguments[1::2], strict=False)
                return made((key, value) for keys, value in pairs for key in _keys(keys))
            case "list" | "tuple":
                return made((ANY, each) for each in arguments)
            case "append" | "prepend":
                return first | made((ANY, each) for each in rest)
        return _any_of(arguments) if function in PASSING else None

    def _include(self, written: list[Operand], name: Value, dot: Value) -> None:
        names = _keys(name)
        if names == [ANY]:
            # A name that is put together may be that of any template which has its fixed parts.
            parts = [part for text in _fixed_texts(written) for part in re.split(r"%\w", text)]
            names = [each for each in self._templates if all(part in each for part in parts)]
        if not names or not self._templates.keys() >= set(names):
            self._use_whole(dot)
            return
        for each in names:
            self.run(each, dot)

    def _operand(self, operand: Operand, scope: Scope) -> Value:
        if isinstance(operand, str):
            return frozenset({operand})
        value = (
            self._pipeline(operand.pipeline, scope) if isinstance(operand, Group) else scope.get(operand.start, OTHER)
        )
        for key in operand.fields:
            value = value if key == "AsMap" else self._field(value, key)
        return value

    def _fields(self, value: Value, path: Sequence[Value]) -> Value:
        for keys in path:
            value = _any_of([self._field(value, key) for key in _keys(keys)])
        return value

    def _field(self, value: Value, key: str) -> Value:
        found: list[Value] = []
        for each in value:
            self._count_step()
            if isinstance(each, Given):
                self.reads.add((*each.path, key))
                found.append(frozenset({Given((*each.path, key))}))
            elif isinstance(each, Made):
                members = [member for name, member in each.members if name == key or ANY in (name, key)]
                found += members or [OTHER]
            else:
                found.append(OTHER)
        return _any_of(found) or OTHER

    def _use_whole(self, *values: Value) -> None:
        for each in (each for value in values for each in value):
            self._count_step()
            if isinstance(each, Given) and each.omitted:
                self.reads.add(each.path).whole_but.add(each.omitted)
            elif isinstance(each, Given):
                self.reads.add(each.path).is_whole = True
            elif isinstance(each, Made):
                self._use_whole(*(member for _, member in each.members))

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise TooComplexError


def _any_of(values: Sequence[Value]) -> Value:
    return frozenset(each for value in values for each in value)


def _keys(value: Value) -> list[str]:
    texts = sorted(each for each in value if isinstance(each, str))
    return texts if len(texts) == len(value) else [ANY]


def _fixed_texts(written: list[Operand]) -> Iterator[str]:
    """The quoted parts of a name such as `(printf "%s.labels" .Chart.Name)`."""
    for group in (each for each in written if isinstance(each, Group) and len(each.pipeline.commands) == 1):
        function, *operands = group.pipeline.commands[0]
        if function in (Word("print", ()), Word("printf", ())):
            yield from (each for each in operands if isinstance(each, str))


def _parsed_if_valid(text: str) -> list[Action]:
    """Text that is no template is never given to `tpl`, or the chart would not render."""
    with suppress(TemplateSyntaxError):
        return parse_template(text)
    return []
