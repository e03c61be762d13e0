"""The environment around an object, as a rule may look at it.

An object is looked for among those that are deployed with it, then in the environment's other targets in git, and then
in the cluster. Nothing is rendered or read until a rule asks for it.
"""

from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from mergeops.apps.neighbours import Neighbours
from mergeops.apps.render.rendered import as_resources
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.core.clusters import Binding
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import CLUSTER_SCOPED, ObjectKey, Resource
from mergeops.kube.cluster import UNFINISHED, Reader, Ref
from mergeops.kube.selectors import selector_text

Presence = Literal["present", "absent", "not in git", "unknown"]
"""`absent` is certain: the change removes it, or the cluster lacks it too. `not in git` rests on git alone."""


@dataclass(frozen=True)
class Context:
    objects: Sequence[Resource] = ()
    """What is deployed or applied together with the object, the object itself included."""
    before: Resource | None = None
    """The object without the change. None for a new one, and while that older state is itself being judged."""
    without_change: "Context | None" = None
    neighbours: Neighbours | None = None
    removed: Set[ObjectKey] = frozenset()
    """What the change deletes, or takes out of the environment's git."""
    connect: Callable[[], Reader | None] = lambda: None
    """Gives None if no cluster may be read."""
    kubernetes_version: Callable[[], int | None] = lambda: None
    """Gives the minor version, such as 30 for 1.30, from the config or else the cluster. None if neither tells."""
    schema_catalog: str | None = None
    """The server's folder or address of schemas for custom kinds."""
    may_be_partial: bool = False
    """Fields may be missing or empty here that are set by the time the objects are applied."""
    note: Callable[[str, str], None] = lambda topic, item: None
    """Adds an item to one of the review's notes, which reads `topic: item, item.`"""
    binding: Binding | None = None
    environment: str = NO_ENVIRONMENT
    """The target's environment, as the repository spells it."""
    is_production: bool = True
    """An environment that cannot be classified counts as production."""
    target: Target | None = None
    """What deploys the objects. None for those of live actions."""
    stand_ins: Sequence[Resource] = ()
    """The values of the target's charts that were not rendered."""
    deleted: Set[ObjectKey] = frozenset()
    """The part of `removed` that live actions delete."""
    kept: Set[ObjectKey] = frozenset()
    """What leaves the target, but is not deleted from the cluster."""

    @property
    def earlier(self) -> "Context":
        """The same environment without the change."""
        return self.without_change or self

    def in_environment(self, environment: str, *, is_production: bool) -> "Context":
        earlier = self.without_change and self.without_change.in_environment(environment, is_production=is_production)
        return replace(self, environment=environment, is_production=is_production, without_change=earlier)

    def find(self, ref: Ref) -> Resource | None:
        """The object as the change leaves it."""
        key = _key_of(ref)
        if (found := self._beside(key)) or key in self.removed:
            return found
        return (self.neighbours and self.neighbours.find(*key)) or self.find_live(ref)

    def presence(self, ref: Ref) -> Presence:
        key = _key_of(ref)
        if self._beside(key):
            return "present"
        if key in self.removed:
            return "absent"
        is_cluster_read = False
        with suppress(MergeopsError):
            if self.read_live(ref):
                return "present"
            is_cluster_read = True
        if self.neighbours and self.neighbours.find(*key):
            return "present"
        if is_cluster_read:
            return "absent"
        return "not in git" if self.neighbours and self.neighbours.is_fully_known(key[2]) else "unknown"

    def find_live(self, ref: Ref) -> Resource | None:
        """The object as the cluster has it now. None also if that cannot be read."""
        with suppress(MergeopsError):
            return self.read_live(ref)
        return None

    def read_live(self, ref: Ref) -> Resource | None:
        """None only if the cluster lacks the object. Raises MergeopsError if that cannot be told."""
        reader = self._reader()
        body = reader.get_named(reader.kind(ref.kind, ref.api_version), ref.name, ref.namespace or "default")
        return next(iter(as_resources([body], ref.namespace)), None)

    def list_live(self, api_version: str, kind: str, namespace: str) -> list[Resource]:
        """The objects of a kind that the cluster has in a namespace. Empty also if they cannot be read."""
        with suppress(MergeopsError):
            reader = self._reader()
            return as_resources(reader.list(reader.kind(kind, api_version), namespace), namespace)
        return []

    def elsewhere(self, api_version: str, kind: str, namespace: str) -> list[Resource]:
        """The objects of a kind that are in or name a namespace, as git has them, or else as the cluster does."""
        found = self.list_live(api_version, kind, namespace)
        found += self.neighbours.near(kind, namespace) if self.neighbours else []
        by_key = {each.key: each for each in found}
        return [each for key, each in by_key.items() if key not in self.removed and not self._beside(key)]

    def pod_names(self, namespace: str, labels: dict[str, str]) -> list[str] | None:
        """The running pods that have these labels. None if they cannot be read, or may not be shown."""
        with suppress(MergeopsError):
            # Nothing that a rule says of the older state is shown, so that is not worth a read.
            if self.without_change:
                selector = selector_text({"matchLabels": labels})
                pods = self._reader().list("Pod", namespace, labels=selector, fields=UNFINISHED, whole=False)
                return [each["metadata"]["name"] for each in pods]
        return None

    def _beside(self, key: ObjectKey) -> Resource | None:
        return next((each for each in self.objects if each.key == key), None)

    def _reader(self) -> Reader:
        if not (reader := self.connect()):
            raise InputError("No cluster can be read.")
        return reader


def _key_of(ref: Ref) -> ObjectKey:
    return ref.kind, ref.name, None if ref.kind in CLUSTER_SCOPED else ref.namespace or "default"
