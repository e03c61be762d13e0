"""What objects refer to, and what they provide. Each integration describes its kinds in a `ReferenceTable`.

A table only reads one object at a time. `review.references` looks for what is referred to, and decides how serious it
is when that is not there.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Protocol

from mergeops.apps.render.rendered import CONTENT_HASH
from mergeops.apps.render.unstable import GENERATED
from mergeops.contracts.node import Node, body
from mergeops.core.resources import CLUSTER_SCOPED, FieldPath, Resource, leaves

UNRESOLVED = "reference/unresolved"
MISSING_PATH = "reference/path"
ANY = "*"
"""For any kind or API group in a table, any namespace, and any part of a provided name."""
HASH = "-<hash>"
"""Stands for the suffix that Kustomize gives a generated object, which changes with that object's content."""
PLACEHOLDER = re.compile(rf"\$\{{.*\}}|\$\(.*\)|\{{\{{.*\}}\}}|<path:.*>|ENC\[.*\]|{GENERATED}")

Need = Literal["required", "expected", "accessory", "optional", "presumed"]
"""How much the referrer depends on a reference.

| need      | meaning                                                              | example                      |
|-----------|----------------------------------------------------------------------|------------------------------|
| required  | It cannot work without. Only these may refuse a plan.                | a pod's ConfigMap            |
| expected  | It may work without, though not as it was meant to.                  | an image pull Secret         |
| accessory | It only serves what it names, and is harmless once that is gone.     | a disruption budget's pods   |
| optional  | It says itself that it can do without.                               | `optional: true`             |
| presumed  | It may be no reference at all, so it counts only if it once matched. | a Service's numbered target  |
"""


class Part(NamedTuple):
    """Something inside an object, such as the key `url` or the port `80`."""

    noun: str
    name: str
    path: FieldPath


class Condition(Protocol):
    """What a referrer asks of an object beyond being there. Two that ask the same are equal."""

    def objection(self, terms: Any) -> str | None:
        """Given `Provided.terms`: a clause such as "does not permit the namespace shop", or None if all is well."""


@dataclass(frozen=True)
class Reference:
    kind: str
    name: str
    """Empty if it has a selector."""
    namespace: str | None
    """None for a cluster-wide kind, and where git does not say which namespace the referrer is in."""
    path: FieldPath
    effect: str = ""
    """A sentence on what happens if it does not resolve."""
    need: Need = "required"
    api_version: str = "v1"
    selector: Mapping[str, Any] | None = None
    """A label selector, with `matchLabels` and `matchExpressions`."""
    part: Part | None = None
    condition: Condition | None = None
    is_prerequisite: bool = False
    """The referrer waits until the other object is ready, so a cycle of these never ends."""
    rule: str = UNRESOLVED
    is_strict: bool = False
    """A plan is refused even if only git says that the object is missing, and warns if that cannot be told."""
    is_in_text: bool = False
    """The name is only a part of the field, as in a URL."""
    is_kind_guessed: bool = False
    """The kind is read from a field's name, so it may be only the end of the real one."""

    @property
    def identity(self) -> Hashable:
        """Equal for references that ask the same, wherever they are written."""
        part = self.part and (self.part.noun, self.part.name)
        return self.identity_of_object, part, repr(self.condition), self.need == "optional"

    @property
    def identity_of_object(self) -> Hashable:
        """Equal for references to the same object, whatever they ask of it."""
        selector = sorted((str(path), str(value)) for path, value in leaves(self.selector)) if self.selector else ()
        return self.kind, self.name, self.namespace, tuple(selector)

    @property
    def may_be_anywhere(self) -> bool:
        return self.namespace == ANY or is_cluster_wide(self.kind)

    def with_part(self, noun: str, node: Node) -> "Reference":
        """Asks for a key, a port or the like as well, if the node names one."""
        return replace(self, part=Part(noun, node.text, node.path)) if node.text else self


@dataclass(frozen=True)
class Provided:
    """An object that is in the cluster because of one in git: that one itself, or what a controller makes from it."""

    kind: str
    name: str
    """It may hold `*`. For pods, it is the name of their workload."""
    namespace: str | None
    labels: Mapping[str, Any] = field(default_factory=dict)
    parts: Mapping[str, Mapping[str, FieldPath]] = field(default_factory=dict)
    """By noun: each name, and the field that provides it. Of a noun that is left out, it may have any."""
    terms: Any = None
    """What a `Condition` is checked against."""
    path: FieldPath = ("metadata", "name")
    labels_path: FieldPath = ("metadata", "labels")
    is_watched: bool = True
    """Whether its referrers are judged again when it goes or changes. False for what outlives its source."""


class Claim(NamedTuple):
    """Something that only one object in a cluster can have, such as a host and path."""

    key: Hashable
    word: str
    """Text that the files of any other claimant must hold."""
    description: str
    path: FieldPath
    effect: str
    rule: str = "conflict/route"


Refers = Callable[[Resource], Iterable[Reference]]
Provides = Callable[[Resource], Iterable[Provided]]
Claims = Callable[[Resource], Iterable[Claim]]


@dataclass(frozen=True, kw_only=True)
class ReferenceTable:
    """For the API groups under which a manifest lists it. A key is one or more kinds, parted by spaces, or `*`."""

    refers: Mapping[str, Sequence[Refers]] = field(default_factory=dict)
    provides: Mapping[str, Provides] = field(default_factory=dict)
    """A kind with no entry provides itself, but nothing is judged again when it goes."""
    claims: Mapping[str, Claims] = field(default_factory=dict)
    always_there: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By kind: the names that need no manifest. They may hold `*`."""
    open_ended: Sequence[str] = ()
    """The kinds whose controller creates more than `provides` says. So does every kind of a group with no table."""
    live_referrers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a kind that a change takes something from: each `apiVersion/Kind` that is also listed in the cluster."""


def each_at(node: Node, path: str) -> Iterator[Node]:
    """The values at a dotted path, in which `*` stands for every member of a list or mapping."""
    step, _, rest = path.partition(".")
    for member in node if step == ANY else [node.at(step)]:
        if member.value is not None:
            yield from each_at(member, rest) if rest else [member]


def named(referrer: Resource, node: Node, kind: str, effect: str = "", **options: Any) -> Reference:
    """Reads a name, or a mapping with `name` and perhaps `kind`, `namespace`, `apiVersion` and `optional`.

    `kind` is the default. It may start with its API version, as in `apps/v1/Deployment`.
    """
    api_version, _, kind = kind.rpartition("/")
    name = node.at("name") if isinstance(node.value, dict) else node
    kind = node.at("kind").text or kind
    if node.at("optional").is_true:
        options["need"] = "optional"
    return Reference(
        kind,
        without_hash(kind, name.text),
        None if is_cluster_wide(kind) else node.at("namespace").text or referrer.namespace,
        name.path,
        effect,
        api_version=node.at("apiVersion").text or api_version or "v1",
        **options,
    )


def to(kind: str, path: str, effect: str = "", *, part: tuple[str, str] | None = None, **options: Any) -> Refers:
    """A table's row for the objects that are named at a path. `part` is a noun, and the field that names one."""

    def refers(resource: Resource) -> Iterator[Reference]:
        for node in each_at(body(resource), path):
            reference = named(resource, node, kind, effect, **options)
            yield reference.with_part(part[0], node.at(part[1])) if part else reference

    return refers


def selecting(referrer: Resource, node: Node, kind: str, effect: str, **options: Any) -> Reference:
    """Reads a label selector, or a plain mapping of labels. With an empty one the result names nothing."""
    selector = node.value if isinstance(node.value, dict) else {}
    if selector and selector.keys().isdisjoint(("matchLabels", "matchExpressions")):
        selector = {"matchLabels": selector}
    written = selector if any(selector.values()) else None
    return Reference(kind, "", referrer.namespace, node.path, effect, selector=written, **options)


def itself(resource: Resource, **details: Any) -> list[Provided]:
    labels = body(resource).at("metadata", "labels").value
    name = without_hash(resource.kind, body(resource).at("metadata", "name").text or resource.name)
    namespace = None if is_cluster_wide(resource.kind) else resource.namespace
    return [Provided(resource.kind, name, namespace, labels if isinstance(labels, dict) else {}, **details)]


def created(source: Resource, kind: str, name: Node, **details: Any) -> Provided:
    """What a controller makes in the namespace of its source, and names after it unless the node says otherwise."""
    details = {"namespace": source.namespace, "path": name.path, **details}
    return Provided(kind, without_hash(kind, name.text or source.name), **details)


def names_in(nodes: Iterable[Node]) -> dict[str, FieldPath]:
    return {each.text: each.path for each in nodes if each.text}


def keys_in(*mappings: Node) -> dict[str, FieldPath]:
    return {str(each.path[-1]): each.path for mapping in mappings for each in mapping}


def without_hash(kind: str, name: str) -> str:
    return CONTENT_HASH.sub(HASH, name) if kind in ("ConfigMap", "Secret") else name


def is_cluster_wide(kind: str) -> bool:
    """Custom kinds follow the custom of `ClusterRole`."""
    return kind in CLUSTER_SCOPED or (kind.startswith("Cluster") and kind != "Cluster")
