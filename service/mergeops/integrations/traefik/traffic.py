"""Where requests end up, through weights that are relative and services that nest."""

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil

from mergeops.core.resources import Resource
from mergeops.integrations.traefik.objects import BackendGroup, Find, ObjectReference, groups_of, mirrors_of

MAX_DEPTH = 8
STABLE_WORDS = {"stable", "primary", "active"}
CANDIDATE_WORDS = {"canary", "preview", "candidate", "next", "new", "beta"}


@dataclass
class TrafficShares:
    """Both are fractions of the requests, in the order in which the backends are written."""

    served: dict[ObjectReference, Fraction] = field(default_factory=lambda: defaultdict(Fraction))
    copied: dict[ObjectReference, Fraction] = field(default_factory=lambda: defaultdict(Fraction))
    is_endless: bool = False


class Traffic:
    """A TraefikService that cannot be found counts as a backend of its own."""

    def __init__(self, find: Find) -> None:
        self._find = find
        self._known: dict[tuple[ObjectReference, int], TrafficShares] = {}

    def of_group(self, group: BackendGroup, depth: int = 0) -> TrafficShares:
        flow, total = TrafficShares(), sum(each.weight or 0 for each in group.entries)
        for entry in group.entries:
            # Traefik ignores the weight of a backend that stands alone.
            share = Fraction(entry.weight or 0, total or 1) if len(group.entries) > 1 else Fraction(1)
            inner = self._of_backend(entry.backend, depth)
            _add(flow.served, inner.served, share)
            _add(flow.copied, inner.copied, share)
            flow.is_endless |= inner.is_endless
        return flow

    def of_service(self, service: Resource, depth: int = 0) -> TrafficShares:
        flow = self.of_group(next(iter(groups_of(service)), BackendGroup((), [])), depth)
        for mirror in mirrors_of(service):
            inner = self._of_backend(mirror.backend, depth)
            for part in (inner.served, inner.copied):
                _add(flow.copied, part, Fraction(mirror.percent or 0, 100))
            flow.is_endless |= inner.is_endless
        return flow

    def _of_backend(self, backend: ObjectReference, depth: int) -> TrafficShares:
        if (backend, depth) not in self._known:
            service = self._find(backend) if backend.kind == "TraefikService" and not backend.is_foreign else None
            if service and depth < MAX_DEPTH:
                self._known[backend, depth] = self.of_service(service, depth + 1)
            else:
                self._known[backend, depth] = TrafficShares({backend: Fraction(1)}, is_endless=service is not None)
        return self._known[backend, depth]


def stable_backend(flow: TrafficShares) -> ObjectReference | None:
    """The first that is listed, unless the names say otherwise. The weights have no say: they change with each step."""

    def rank(backend: ObjectReference) -> int:
        words = set(backend.name.split("-"))
        return bool(words & CANDIDATE_WORDS) - bool(words & STABLE_WORDS)

    return min(flow.served, key=rank, default=None)


def percent(share: Fraction) -> str:
    """Rounded up, so that what is above a limit never reads as the limit."""
    return f"{ceil(share * 1000) / 10:g}%"


def _add(totals: dict[ObjectReference, Fraction], parts: dict[ObjectReference, Fraction], share: Fraction) -> None:
    for backend, part in parts.items():
        totals[backend] += part * share
