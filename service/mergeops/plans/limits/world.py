"""What exists around an object, with a plan or without it: from the plan, then from git, then from the cluster."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.label_selectors import selector_text
from mergeops.apps.render.rendered import Rendered, as_resources
from mergeops.apps.resources import Resource
from mergeops.core.errors import InputError, MergeopsError
from mergeops.plans.limits.every import LIMITS
from mergeops.plans.limits.limit import Breach, Surroundings
from mergeops.plans.scope import Scope
from mergeops.systems.scoped import ScopedReader


@dataclass(frozen=True)
class World:
    catalog: Catalog
    objects: Sequence[Resource]
    gone: set[tuple[str, str, str | None]]
    scope: Scope
    cluster: str | None
    earlier: "World | None" = None

    def breaches(self, resource: Resource, before: Resource | None) -> list[Breach]:
        was = self.earlier or self
        around = Surroundings(
            before=before,
            beside=tuple(self.objects),
            exists=self._exists,
            find=self._find,
            find_earlier=was._find,
            beside_earlier=tuple(was.objects),
            find_live=self.live,
            binding=self.scope.binding,
            pod_names=self._pod_names,
        )
        return [breach for limit in LIMITS for breach in limit(resource, around)]

    def live(self, api_version: str, kind: str, name: str, namespace: str | None) -> Resource | None:
        with suppress(MergeopsError):
            return next(iter(as_resources([self._read(api_version, kind, name, namespace)], namespace)), None)
        return None

    def objects_in(self, namespace: str, kinds: Mapping[str, str]) -> list[Resource]:
        """Of these kinds, each given with its apiVersion: as git has them, or else as the cluster does."""
        found = []
        for kind, api_version in kinds.items():
            with suppress(MergeopsError):
                scoped = self._scoped()
                found += as_resources(scoped.list(scoped.kind(kind, api_version), namespace), namespace)
        in_git = (each for rendered in self._rendered_in(namespace) for each in rendered.resources)
        found += (each for each in in_git if each.kind in kinds)
        return list({place_of(each): each for each in found}.values())

    def _pod_names(self, namespace: str, labels: dict[str, str]) -> list[str] | None:
        """Nothing that is said of the state before the plan is shown, so that is not worth a read."""
        with suppress(MergeopsError):
            if self.earlier:
                selector = selector_text({"matchLabels": labels})
                running = "status.phase!=Succeeded,status.phase!=Failed"
                pods = self._scoped().list("Pod", namespace, labels=selector, fields=running, whole=False)
                return [each["metadata"]["name"] for each in pods]
        return None

    def _exists(self, api_version: str, kind: str, name: str, namespace: str) -> bool | None:
        place = (kind, name, namespace)
        if place in map(place_of, self.objects):
            return True
        if place in self.gone:
            return False
        with suppress(MergeopsError):
            return self._read(api_version, kind, name, namespace) is not None or self._in_git(place) is True
        return self._in_git(place)

    def _find(self, api_version: str, kind: str, name: str, namespace: str) -> Resource | None:
        place = (kind, name, namespace)
        if (found := next((each for each in self.objects if place_of(each) == place), None)) or place in self.gone:
            return found
        in_git = (each for rendered in self._rendered_in(namespace) for each in rendered.resources)
        return next((each for each in in_git if place_of(each) == place), None) or self.live(api_version, *place)

    def _rendered_in(self, namespace: str) -> list[Rendered]:
        """Another cluster may have a namespace of the same name."""
        targets = [
            each
            for each in self.catalog.targets
            if each.namespace == namespace and not each.is_terraform
            if not self.cluster or self.scope.named_cluster(each, self.catalog.config) in (None, self.cluster)
        ]
        self.catalog.render_all(targets)
        return list(map(self.catalog.rendered, targets))

    def _in_git(self, place: tuple[str, str, str]) -> bool | None:
        rendered = self._rendered_in(place[2])
        if any(place in map(place_of, each.resources) for each in rendered):
            return True
        return None if not rendered or any(each.gaps or each.error for each in rendered) else False

    def _read(self, api_version: str, kind: str, name: str, namespace: str | None) -> dict[str, Any] | None:
        scoped = self._scoped()
        return scoped.get(scoped.kind(kind, api_version), name, namespace)

    def _scoped(self) -> ScopedReader:
        if not (reader := self.scope.reader_for(self.cluster)):
            raise InputError("No cluster can be read.")
        return ScopedReader(reader, self.scope.binding)


def place_of(resource: Resource) -> tuple[str, str, str | None]:
    return resource.kind, resource.name, resource.namespace or "default"
