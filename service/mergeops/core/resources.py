"""One shape for everything that a target deploys, so that one diff and one set of rules serve them all."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

CLUSTER_SCOPED = frozenset(
    """
    APIService CSIDriver CSINode CustomResourceDefinition GatewayClass IngressClass MutatingWebhookConfiguration
    Namespace Node PersistentVolume PodSecurityPolicy PriorityClass RuntimeClass StorageClass
    ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration VolumeSnapshotClass
    ClusterRole ClusterRoleBinding ClusterIssuer ClusterSecretStore ClusterPolicy
    """.split()  # noqa: SIM905
)

FieldPath = tuple[str | int, ...]
"""Keys and list indexes, from the top of a body."""

ResourceIdentity = tuple[str, str, str, str]
"""The API group, kind, namespace and name."""

ObjectKey = tuple[str, str, str | None]
"""The kind, name and namespace. The namespace is None for a cluster-wide kind."""

Family = Literal["kubernetes", "terraform", "values", "chart", "workflow"]

# It reads as plain text in YAML and inside a JSON string, and rules take it for a placeholder.
UNKNOWN_PART = "$(unknown)"


class SourceLine(NamedTuple):
    path: str
    line: int


class Sensitive(str):
    """Text that comes, wholly or partly, from a value that is marked `sensitive` or is named like a secret."""

    __slots__ = ()


@dataclass(frozen=True)
class Unknown:
    """A Terraform value that only a run could tell. Two are equal when they would be computed the same way."""

    expression: str
    known_parts: str | dict[str, Any] | None = field(default=None, compare=False, repr=False)
    """For a text, or a map whose keys are texts, all but the parts that are unknown. Each of those is UNKNOWN_PART."""


@dataclass(frozen=True, kw_only=True)
class Withheld(Unknown):
    """Stands for a value that a plan marks sensitive. Two are equal when their values are."""

    digest: str


class Planned(NamedTuple):
    """What a real Terraform plan says of a resource, which rules must otherwise guess."""

    is_replaced: bool = False
    forced_by: tuple[FieldPath, ...] = ()
    """The fields whose change forces the replacement."""
    is_tainted: bool = False


@dataclass(frozen=True, eq=False)
class Resource:
    """
    | family     | kind                           | name                    | body                              |
    |------------|--------------------------------|-------------------------|-----------------------------------|
    | kubernetes | `Deployment`                   | `metadata.name`         | the whole object                  |
    | terraform  | `aws_s3_bucket`, `module`, ... | the full address        | arguments; blocks are lists       |
    | values     | `HelmValues`                   | the release             | values of a chart that is missing |
    | values     | `Deployment`, `Image`, ...     | the object or the image | what is patched in a missing base |
    | chart      | `HelmChart`                    | the release             | that chart's address and version  |
    | workflow   | `Workflow`                     | the file's name         | the file; `on` is a string key    |
    """

    family: Family
    kind: str
    name: str
    body: dict[str, Any]
    namespace: str | None = None
    group: str = ""
    """The Kubernetes API group."""
    origins: Callable[[FieldPath], Sequence[SourceLine]] | None = field(default=None, repr=False)
    """Where rendering knows them: every line that goes into a field, the one that holds its value first."""
    is_embedded: bool = False
    """It is written inside a chart's values or a Terraform resource, which may still add to it."""
    planned: Planned | None = None

    @property
    def identity(self) -> ResourceIdentity:
        return self.group, self.kind, self.namespace or "", self.name

    @property
    def key(self) -> ObjectKey:
        """How other objects refer to it."""
        is_cluster_wide = self.kind in CLUSTER_SCOPED
        return self.kind, self.name, None if is_cluster_wide else self.namespace or "default"

    @property
    def label(self) -> str:
        return self.name if self.family == "terraform" else f"{self.kind}/{self.name}"


def dig(value: Any, *path: str | int) -> Any:
    """The value at a path, or None. Manifests under review may have any shape."""
    for step in path:
        # Asking for the abstract class takes ten times as long, and this runs for every field.
        if isinstance(value, dict) or (value is not None and isinstance(value, Mapping)):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def items_at(value: Any, *path: str | int) -> Iterator[tuple[FieldPath, Any]]:
    """The members of the list or mapping at a path, each with its own path. Anything else has none."""
    found = dig(value, *path)
    return (((*path, step), member) for step, member in _members(found))


def _members(value: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(value, dict):
        return value.items()
    if isinstance(value, list):
        return enumerate(value)
    return () if value is None or isinstance(value, str) or not isinstance(value, Mapping) else value.items()


def leaves(value: Any, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    """Every scalar and empty collection, with its path."""
    if value and (members := _members(value)):
        for step, member in members:
            if isinstance(member, str):
                yield (*path, step), member
            else:
                yield from leaves(member, (*path, step))
    else:
        yield path, value
