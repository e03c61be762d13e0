"""What rendering gives: resources, and an account of what could not be rendered."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from mergeops.apps.documents import load_each
from mergeops.core.resources import CLUSTER_SCOPED, Resource, ResourceIdentity, dig

# Kustomize renames a generated object whenever its content changes.
CONTENT_HASH = re.compile(r"-[245-9bcdfghkmt]{10}$")
DOCUMENT_START = re.compile(r"^---\r?\n", re.MULTILINE)
OBJECT_KEYS = {"apiVersion", "kind", "spec", "data"}
# What a list in place of a name, or the like, raises. One such file must not cost the whole review.
SHAPE_ERRORS = (AttributeError, LookupError, RecursionError, TypeError, ValueError)


class RemoteRevision(NamedTuple):
    """Files from elsewhere, as a declaration names them."""

    address: str
    revision: str


@dataclass(frozen=True)
class Gap:
    """A way in which a rendering may differ from what is really deployed."""

    reason: str
    path: str | None = None
    release: str | None = None
    """If set, only this Helm release or Terraform module is missing, and its values stand in for it."""
    cause: Literal["limit", "remote", "download"] = "limit"
    """`remote` is content elsewhere that mergeops did not try to fetch, and `download` is a fetch that failed."""
    fingerprint: str | None = None
    """A digest of all that goes into the unseen part. A change that leaves it as it was cannot reach that part."""
    is_assumption: bool = False
    """Every object was rendered, but on an assumption that git cannot confirm, such as which APIs a cluster has."""
    remote: RemoteRevision | None = None
    """The repository or the file that could not be had."""
    is_pin: bool = False
    """This commit's files were rendered in place of another revision of this repository."""


def fingerprint_of(*parts: Any) -> str:
    """A digest of some JSON values, for `Gap.fingerprint`."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]


@dataclass
class Rendered:
    resources: list[Resource] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    error: str | None = None
    """Why the target's own files could not be rendered. Any resources are then stand-ins."""
    releases: set[str] = field(default_factory=set)
    """The Helm releases and dependencies that were rendered."""
    shadowed: list[Resource] = field(default_factory=list)
    """Objects in its files that are not applied, such as the earlier of two with one name."""
    installed_by: dict[ResourceIdentity, ResourceIdentity] = field(default_factory=dict)
    """For each object that comes from a Flux HelmRelease, that HelmRelease."""
    chart_crds: set[ResourceIdentity] = field(default_factory=set)
    """Those of `installed_by` that come from a chart's `crds/` folder. Helm never deletes them."""
    blanked: set[tuple[ResourceIdentity, str]] = field(default_factory=set)
    """Each object in which Flux replaces an undefined variable with nothing, and that variable's name."""
    moved: dict[str, str] = field(default_factory=dict)
    forgotten: set[str] = field(default_factory=set)
    """Terraform's `moved` and `removed` blocks."""
    fetched: set[RemoteRevision] = field(default_factory=set)
    """The other repositories, revisions and files that went into it."""
    secrets: set[str] = field(default_factory=set, repr=False)
    """Those in fetched values files. A template may move one to where nothing else gives it away."""
    settings: list[Callable[[], list[Resource]]] = field(default_factory=list, repr=False, compare=False)
    """What went into it, such as a chart's version and values, or Terraform's variables. Only questions need these,
    so each is worked out when it is called."""
    has_downloaded_chart: bool = False
    is_inconclusive: bool = False
    """The error says nothing about the repository: the clone lacks a file's content, or mergeops ran out of time."""
    may_vary: bool = False
    """It depends on more than its files and its programs: on a remote source, on the time, or on a timeout."""

    @property
    def omissions(self) -> list[Gap]:
        """The gaps through which objects may be missing."""
        return [gap for gap in self.gaps if not gap.is_assumption]

    def unfetched_unlike(self, other: "Rendered") -> list[Gap]:
        """Its gaps for the remote sources that another rendering of the target either has, or does without."""
        ours, theirs = (Counter(gap.remote.address for gap in each.gaps if gap.remote) for each in (self, other))
        return [gap for gap in self.gaps if gap.remote and ours[gap.remote.address] > theirs[gap.remote.address]]

    def counterpart(self, resource: Resource) -> Resource | None:
        """Of a resource from another rendering."""
        return next((each for each in self.resources if each.identity == resource.identity), None)

    def add(self, other: "Rendered") -> None:
        self.resources += other.resources
        self.gaps += other.gaps
        if not self.error:
            self.error, self.is_inconclusive = other.error, other.is_inconclusive
        self.releases |= other.releases
        self.installed_by |= other.installed_by
        self.chart_crds |= other.chart_crds
        self.blanked |= other.blanked
        self.moved |= other.moved
        self.forgotten |= other.forgotten
        self.fetched |= other.fetched
        self.secrets |= other.secrets
        self.settings += other.settings
        self.has_downloaded_chart |= other.has_downloaded_chart


def shape_problem(error: Exception) -> str:
    """Without the error's own text, which may quote a secret."""
    return f"a field has a shape that was not expected ({type(error).__name__})"


def output_documents(output: str) -> list[Any]:
    """One by one, so that the documents which two renders share are parsed once and compare at once."""
    return [document for documents in load_each(DOCUMENT_START.split(output)) for document in documents]


def is_object(document: Any) -> bool:
    return isinstance(dig(document, "apiVersion"), str) and isinstance(dig(document, "kind"), str)


def missing_header(documents: Iterable[Any]) -> str | None:
    """Describes the first document that is plainly meant as an object, but lacks its `kind` or `apiVersion`."""
    for document in documents:
        if is_object(document):
            items = document.get("items") if document["kind"].endswith("List") else None
            # The items of a `PodList` and the like need not repeat their kind.
            if document["kind"] == "List" and isinstance(items, list) and (found := missing_header(items)):
                return found
        elif isinstance(name := dig(document, "metadata", "name"), str) and document.keys() & OBJECT_KEYS:
            missing = (f"`{key}`" for key in ("apiVersion", "kind") if not isinstance(document.get(key), str))
            return f"the object {name} has no {' and no '.join(missing)}, so it cannot be applied."
    return None


def objects_in(documents: Iterable[Any]) -> Iterator[dict[str, Any]]:
    for document in filter(is_object, documents):
        if document["kind"].endswith("List") and isinstance(document.get("items"), list):
            yield from objects_in(document["items"])
        else:
            yield document


def as_resources(documents: Iterable[Any], default_namespace: str | None) -> list[Resource]:
    resources = []
    for body in objects_in(documents):
        kind = body["kind"]
        name = str(dig(body, "metadata", "name") or dig(body, "metadata", "generateName") or "")
        namespace = None if kind in CLUSTER_SCOPED else dig(body, "metadata", "namespace") or default_namespace
        name = CONTENT_HASH.sub("", name) if kind in ("ConfigMap", "Secret") else name
        group = body["apiVersion"].rpartition("/")[0]
        resources.append(Resource("kubernetes", kind, name, body, namespace and str(namespace), group))
    return resources
