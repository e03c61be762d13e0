"""The namespaces of a cluster that its bindings reach."""

from collections.abc import Iterable
from dataclasses import dataclass

from mergeops.core.clusters import Binding, matches
from mergeops.core.settings import Settings
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader


@dataclass(frozen=True)
class Namespaces:
    existing: list[str] | None
    """None if the reader may not list them."""
    bindings: list[Binding]

    @property
    def writable(self) -> list[str]:
        return self.matching(pattern for each in self.bindings for pattern in each.namespaces)

    @property
    def readable(self) -> list[str]:
        return self.matching(self._patterns)

    @property
    def unresolved(self) -> list[str]:
        """Patterns that may stand for namespaces which cannot be named."""
        return [each for each in self._patterns if is_pattern(each)] if self.existing is None else []

    def matching(self, patterns: Iterable[str]) -> list[str]:
        patterns = list(patterns)
        named = {each.lower() for each in patterns if not is_pattern(each)}
        return sorted(named | {each for each in self.existing or () if matches(each, patterns)})

    @property
    def _patterns(self) -> list[str]:
        return [pattern for each in self.bindings for pattern in (*each.namespaces, *each.read_only_namespaces)]


def namespaces_of(settings: Settings, reader: Reader) -> Namespaces:
    bindings = [each for each in settings.bindings.values() if matches(reader.name, each.clusters)]
    try:
        found = reader.list("Namespace", whole=False)
        return Namespaces([each["metadata"]["name"] for each in found], bindings)
    except ApiError as error:
        if error.status != 403:
            raise
        return Namespaces(None, bindings)


def is_pattern(name: str) -> bool:
    return not set(name).isdisjoint("*?[")
