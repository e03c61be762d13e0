"""Judges a custom object that has no schema by the repository's other objects of its kind.

They show which fields and values the kind has, though never all of them. So this reports only what is new in the whole
repository and one slip away from something that is in use, and a field that has another shape than everywhere else.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from mergeops.apps.catalog.layout import Layout
from mergeops.apps.documents import load
from mergeops.contracts.context import Context
from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import Violation, warning
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig
from mergeops.core.spelling import mistyped

MAX_FILES = 60
MIN_USES_OF_A_SHAPE = 3
MIN_USES_OF_A_NAME = 2
MIN_WORD_CHARS = 4
# Under these, keys and values are the user's own.
FREE_FORM = re.compile(
    r"(?i).*(labels|annotations|data|values|valuesObject|parameters|params|config|settings|selector|env|variables|vars"
    r"|substitute|elements|headers|options|properties|patch|pattern|metadata|status|arguments|args|json)|value|default"
)
FIELD_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
ENUM_VALUE = re.compile(r"[A-Z][A-Za-z]+")
ENUM_KEY = re.compile(r"(?i).*(type|policy|kind|mode|strategy|protocol|operator|effect|action|from|termination)s?")
UNSURE = "No schema was found to confirm that."


@dataclass
class Usage:
    """How one field is written in the known objects. The items of a list count as the list."""

    fields: "dict[str, Usage]" = field(default_factory=dict)
    shapes: list[str] = field(default_factory=list)
    words: set[str] = field(default_factory=set)

    def add(self, node: Node) -> None:
        if isinstance(node.value, str) and ENUM_VALUE.fullmatch(node.value):
            self.words.add(node.value)
        for member in node:
            if isinstance(node.value, list):
                self.add(member)
            elif member.value is not None:
                usage = self.fields.setdefault(member.key, Usage())
                usage.shapes.append(_shape(member))
                if not FREE_FORM.fullmatch(member.key):
                    usage.add(member)


def unprecedented(resource: Resource, context: Context) -> Iterator[Violation]:
    """The engine also judges the older side, which has nothing earlier to be compared with."""
    if not context.without_change:
        return
    usage = Usage()
    usage.add(body(context.before))
    if context.before and not any(_novelties(body(resource), usage)):
        return
    for known in _known_objects(resource, context.earlier):
        usage.add(Node(known))
    yield from filter(None, (_judged(*each, resource) for each in _novelties(body(resource), usage)))


def _novelties(node: Node, usage: Usage) -> Iterator[tuple[Node, Usage]]:
    """The fields, shapes and words that the usage lacks. Each comes with the usage of the mapping around it."""
    for member in node:
        if isinstance(node.value, list):
            yield from _novelties(member, usage)
        elif member.value is not None and not member.is_placeholder and member.path != ("kind",):
            known = usage.fields.get(member.key)
            if not known or _shape(member) not in known.shapes or _new_words(member, known):
                yield member, usage
            elif not FREE_FORM.fullmatch(member.key):
                yield from _novelties(member, known)


def _new_words(node: Node, known: Usage) -> list[Node]:
    scalars = [each for each in (node, *node) if isinstance(each.value, str) and each.key == node.key]
    is_enum = known.words and ENUM_KEY.fullmatch(node.key)
    return [each for each in scalars if each.value not in known.words] if is_enum else []


def _judged(node: Node, around: Usage, resource: Resource) -> Violation | None:
    known = around.fields.get(node.key)
    if not known:
        return _misspelt_field(node, around, resource)
    if _shape(node) not in known.shapes:
        if len(known.shapes) < MIN_USES_OF_A_SHAPE or len(set(known.shapes)) > 1:
            return None
        message = f"`{node.key}` is {_shape(node)}, but {known.shapes[0]} in every other {resource.kind} here."
        return warning("invalid/type", node.path, f"{message} {resource.label} may be rejected. {UNSURE}", "medium")
    for word in _new_words(node, known):
        if len(word.text) >= MIN_WORD_CHARS and (meant := mistyped(word.text, known.words)):
            if _are_siblings(word.text, meant):
                continue
            message = f"`{node.key}` is `{word.text}`, which looks like a misspelling of `{meant}`. {UNSURE}"
            return replace(warning("invalid/value", word.path, message, "medium"), fix=meant)
    return None


def _misspelt_field(node: Node, around: Usage, resource: Resource) -> Violation | None:
    # `source` and `sources` are both fields, and that shows in their shapes. A spelling that only one object has may
    # itself be the mistake.
    alike = (key for key, usage in around.fields.items() if usage.shapes.count(_shape(node)) >= MIN_USES_OF_A_NAME)
    is_name = len(node.key) >= MIN_WORD_CHARS and FIELD_NAME.fullmatch(node.key)
    meant = mistyped(node.key, alike) if is_name else None
    if not meant or _are_siblings(node.key, meant) or dig(resource.body, *node.path[:-1], meant) is not None:
        return None
    message = (
        f"`{node.key}` looks like a misspelling of `{meant}`. If so, {resource.label} is rejected, or the field is "
        f"dropped. {UNSURE}"
    )
    return replace(warning("invalid/unknown-field", node.path, message, "medium"), fixed_key=meant)


def _are_siblings(one: str, other: str) -> bool:
    """Whether two near names are both usual: they differ in one of the words that come in pairs."""
    pairs = ("http https", "min max", "in ex", "en de", "tcp udp", "cpu gpu", "host port", "tcp tls", "ecr gcr acr")
    first, second = one.lower(), other.lower()
    swaps = ((a, b) for pair in pairs for a in pair.split() for b in pair.split() if a != b)
    return any(a in first and first.replace(a, b, 1) == second for a, b in swaps)


def _shape(node: Node) -> str:
    return "a mapping" if isinstance(node.value, dict) else "a list" if isinstance(node.value, list) else "one value"


def _known_objects(resource: Resource, earlier: Context) -> Iterator[Any]:
    written = _written(earlier.neighbours.catalog.layout, resource.kind) if earlier.neighbours else []
    header = resource.body.get("apiVersion"), resource.kind
    for each in (*(other.body for other in earlier.objects), *written):
        if (dig(each, "apiVersion"), dig(each, "kind")) == header and dig(each, "metadata", "name") != resource.name:
            yield each


def _written(layout: Layout, kind: str) -> Iterator[Any]:
    wanted = f"kind: {kind}".encode()
    paths = [path for path in layout.manifests if wanted in layout.tree.content(path)]
    # An even sample, since the files of one folder are much alike.
    for path in paths[:: len(paths) // MAX_FILES + 1]:
        with suppress(InputError):
            yield from load(layout.tree.text(path))
