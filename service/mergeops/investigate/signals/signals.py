"""All that was read about one namespace. Analysers see this, and nothing else."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from mergeops.core.resources import dig
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.workload import Workload
from mergeops.kube.kinds import canonical_kind
from mergeops.kube.objects import Object, last_seen, name_of, title_of


class WorkloadName(NamedTuple):
    kind: str
    """Empty for any."""
    name: str

    @classmethod
    def parse(cls, text: str) -> "WorkloadName":
        kind, _, name = text.strip().rpartition("/")
        return cls(kind and canonical_kind(kind), name.lower())

    def fits(self, body: Object) -> bool:
        return self.name == name_of(body) and self.kind.lower() in ("", body["kind"].lower())


class ContainerLog(NamedTuple):
    source: str
    text: str
    """Redacted, and cut to size."""


@dataclass(frozen=True)
class Signals:
    namespace: str
    names: tuple[WorkloadName, ...]
    """With none, the whole namespace is the subject."""
    now: datetime
    workloads: list[Workload]
    found: Mapping[Query, list[Object] | None]
    """None, or no entry, means unknown. Only an empty list means absent."""
    logs: Mapping[tuple[str, str], ContainerLog]

    def all(self, kind: str) -> list[Object]:
        """Those that are known. To tell that one is absent, use `lacks`."""
        return self.found.get(Query(kind, self.namespace)) or []

    def knows(self, *kinds: str) -> bool:
        return all(self.found.get(Query(kind, self.namespace)) is not None for kind in kinds)

    def one(self, kind: str, name: str) -> Object | None:
        known = self.found.get(Query(kind, self.namespace, name)) or self.all(kind)
        return next((each for each in known if name_of(each) == name), None)

    def lacks(self, kind: str, name: str) -> bool:
        was_read = self.knows(kind) or self.found.get(Query(kind, self.namespace, name)) is not None
        return was_read and not self.one(kind, name)

    def names_of(self, kind: str) -> list[str]:
        return [
            name_of(each) for each in self.all(kind) or self.found.get(Query(kind, self.namespace, whole=False)) or ()
        ]

    def is_subject(self, body: Object) -> bool:
        return not self.names or any(each.fits(body) for each in self.names)

    def workload(self, title: str) -> Workload | None:
        return next((each for each in self.workloads if title_of(each.body) == title), None)

    def failing_containers(self) -> Iterator[tuple[Workload, Container]]:
        return ((workload, each) for workload in self.workloads for each in workload.failing_containers)

    def sampled_pods(self) -> Iterator[tuple[Workload, Object]]:
        return ((workload, each) for workload in self.workloads for each in workload.sampled_pods)

    def events(self, body: Object, *reasons: str, container: str | None = None) -> list[Object]:
        """The newest first. They only explain a failure that an object's own state shows: alone, they may be stale."""
        fitting = (
            each
            for each in self.found.get(Query.events_of(body)) or ()
            if (each.get("reason") in reasons if reasons else each.get("type") == "Warning")
            and (not container or (dig(each, "involvedObject", "fieldPath") or "").endswith(f"{{{container}}}"))
        )
        return sorted(fitting, key=last_seen, reverse=True)

    def log(self, container: Container) -> ContainerLog | None:
        return self.logs.get((name_of(container.pod), container.name))
