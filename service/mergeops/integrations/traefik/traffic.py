"""Where requests end up, through weights that are relative and services that nest."""

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil

from mergeops.core.resources import Resource
from mergeops.integrations.traefik.objects import Find, Group, Reference, groups_of, mirrors_of

MAX_DEPTH = 8


@dataclass
class Flow:
    """Both are fractions of the requests, in the order in which the backends are written."""

    served: dict[Reference, Fraction] = field(default_factory=lambda: defaultdict(Fraction))
    copied: dict[Reference, Fraction] = field(default_factory=lambda: defaultdict(Fraction))
    is_endless: bool = False


class Traffic:
    """A TraefikService that cannot be found counts as a backend of its own."""

    def __init__(self, find: Find) -> None:
        self._find = find
        self._known: dict[tuple[Reference, int], Flow] = {}

    def of_group(self, group: Group, depth: int = 0) -> Flow:
        flow, total = Flow(), sum(each.weight or 0 for each in group.entries)
        for entry in group.entries:
            # Traefik ignores the weight of a backend that stands alone.
            share = Fraction(entry.weight or 0, total or 1) if len(group.entries) > 1 else Fraction(1)
            inner = self._of_backend(entry.backend, depth)
            _add(flow.served, inner.served, share)
            _add(flow.copied, inner.copied, share)
            flow.is_endless |= inner.is_endless
        return flow

    def of_service(self, service: Resource, depth: int = 0) -> Flow:
        flow = self.of_group(next(iter(groups_of(service)), Group((), [])), depth)
        for mirror in mirrors_of(service):
            inner = self._of_backend(mirror.backend, depth)
            for part in (inner.served, inner.copied):
                _add(flow.copied, part, Fraction(mirror.percent or 0, 100))
            flow.is_endless |= inner.is_endless
        return flow

    def _of_backend(self, backend: Reference, depth: int) -> Flow:
        if (backend, depth) not in self._known:
            service = self._find(backend) if backend.kind == "TraefikService" and not backend.is_foreign else None
            if service and depth < MAX_DEPTH:
                self._known[backend, depth] = self.of_service(service, depth + 1)
            else:
                self._known[backend, depth] = Flow({backend: Fraction(1)}, is_endless=service is not None)
        return self._known[backend, depth]


def percent(share: Fraction) -> str:
    """Rounded up, so that what is above a limit never reads as the limit."""
    return f"{ceil(share * 1000) / 10:g}%"


def _add(totals: dict[Reference, Fraction], parts: dict[Reference, Fraction], share: Fraction) -> None:
    for backend, part in parts.items():
        totals[backend] += part * share
