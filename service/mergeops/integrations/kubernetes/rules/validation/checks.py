"""The words in which the constraints are written. Each function here makes a check of one mapping in an object."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from mergeops.contracts.node import Node
from mergeops.integrations.kubernetes.schemas.problems import Problem, not_among
from mergeops.kube.quantities import quantity

Check = Callable[[Node], Iterable[Problem]]
Table = dict[str, Sequence[Check]]
"""The checks for each definition of the schemas, by its package and name, such as `core.Container`."""

FUTURE = 1000


@dataclass(frozen=True)
class Format:
    """A check of one scalar."""

    wanted: str
    """What follows `must be`."""
    accepts: Callable[[Any], object]
    shows_value: bool = True

    def __call__(self, node: Node) -> Iterator[Problem]:
        if not self.accepts("" if node.value is None else node.value):
            yield Problem("value", node, f"must be {self.wanted}", self.shows_value)


def fields(**formats: Check) -> Check:
    """Checks each named field that is set. In a list or a mapping, it checks every member."""

    def check(node: Node) -> Iterator[Problem]:
        for name, format_check in formats.items():
            field = node.at(name)
            if isinstance(field.value, list | dict):
                yield from (problem for member in field for problem in format_check(member))
            elif is_set(field):
                yield from format_check(field)

    return check


def keys(name: str, format_check: Check) -> Check:
    """Checks the keys of the mapping in a field."""

    def check(node: Node) -> Iterator[Problem]:
        for member in node.at(name):
            for problem in format_check(Node(member.key, member.path)):
                yield replace(problem, text=f"is a key that {problem.text}", shows_value=False, fix=None)

    return check


def inside(path: str, *checks: Check) -> Check:
    """Runs checks on what is at a dotted path, or on each item if that is a list."""

    def check(node: Node) -> Iterator[Problem]:
        found = _at(node, path)
        parts = list(found) if isinstance(found.value, list) else [found] if found.value is not None else []
        return (problem for part in parts for each in checks for problem in each(part))

    return check


def when(path: str, values: str, *checks: Check, default: str = "") -> Check:
    """Runs checks if a field has one of some values, which are separated by spaces."""

    def check(node: Node) -> Iterator[Problem]:
        switch = _at(node, path)
        if (value := switch.text or default) in values.split():
            for problem in (problem for each in checks for problem in each(node)):
                yield replace(problem, text=f"{problem.text} when `{path}` is `{value}`")

    return check


def in_versions(first: int, last: int, *checks: Check) -> Check:
    """For what only some minor versions of Kubernetes reject."""
    versions = range(first, last + 1)
    return lambda node: (replace(problem, versions=versions) for each in checks for problem in each(node))


def one_of(choices: str) -> Check:
    """The choices are separated by spaces."""
    allowed = choices.split()
    return lambda node: () if node.text in allowed else [not_among(node, allowed)]


def required(*paths: str) -> Check:
    def check(node: Node) -> Iterator[Problem]:
        missing = (field for field in (_at(node, path) for path in paths) if not is_set(field))
        return (Problem("required", field, "is required") for field in missing)

    return check


def not_blank(*names: str) -> Check:
    """For optional fields in which the server tells empty text from none."""
    return lambda node: (
        Problem("value", node.at(name), "must not be empty") for name in names if node.at(name).value == ""
    )


def forbidden(*paths: str) -> Check:
    def check(node: Node) -> Iterator[Problem]:
        found = (field for field in (_at(node, path) for path in paths) if is_set(field))
        return (Problem("value", field, "must not be set") for field in found)

    return check


def any_of(*names: str) -> Check:
    def check(node: Node) -> Iterator[Problem]:
        if not any(is_set(node.at(name)) for name in names):
            yield Problem("required", node, f"needs {' or '.join(f'`{name}`' for name in names)}")

    return check


def at_most_one_of(*names: str) -> Check:
    def check(node: Node) -> Iterator[Problem]:
        present = [node.at(name) for name in names if is_set(node.at(name))]
        for other in present[1:]:
            yield Problem("value", other, f"must not be set together with `{present[0].key}`")

    return check


def exactly_one_of(*names: str) -> Check:
    return lambda node: (*any_of(*names)(node), *at_most_one_of(*names)(node))


def unique(lists: str, *names: str, **defaults: str) -> Check:
    """No two items of some lists may agree in all the named fields. Those in `defaults` count too."""

    def check(node: Node) -> Iterator[Problem]:
        seen = set()
        for item in (item for name in lists.split() for item in node.at(name)):
            field = item.at(*names[:1])
            others = (item.at(name).text or defaults.get(name) for name in (*names[1:], *defaults))
            identity = (field.text, *others)
            if field and identity in seen:
                yield Problem("value", field, "must not be repeated in its list", shows_value=True)
            seen.add(identity)

    return check


def not_above(low: str, high: str) -> Check:
    """For two numbers or quantities, at dotted paths."""
    return lambda node: exceeding(_at(node, low), _at(node, high), f"`{high}`")


def exceeding(low: Node, high: Node, name_of_high: str) -> Iterator[Problem]:
    small, large = amount(low), amount(high)
    if small is not None and large is not None and small > large:
        yield Problem("value", low, f"must not be above {name_of_high}, which is `{high.text}`", shows_value=True)


def amount(node: Node) -> Decimal | None:
    return quantity(node.text.strip())


def is_set(node: Node) -> bool:
    """To the server, empty text and an empty list are mostly the same as nothing. An empty mapping is something."""
    return node.value not in (None, "", [])


def _at(node: Node, path: str) -> Node:
    return node.at(*path.split("."))
