"""What a target in Jsonnet is rendered from."""

from dataclasses import dataclass
from typing import NamedTuple

from mergeops.apps.targets import KubernetesSource


class Variable(NamedTuple):
    name: str
    value: str
    is_code: bool


@dataclass(frozen=True)
class JsonnetSource(KubernetesSource):
    """The Jsonnet files of an Argo CD directory source. Each gives an object, or a list of them."""

    kind = "jsonnet"

    paths: tuple[str, ...]
    libraries: tuple[str, ...]
    """The folders in which imports are looked for. An earlier one wins."""
    external: tuple[Variable, ...]
    arguments: tuple[Variable, ...]
    inputs: frozenset[str]


@dataclass(frozen=True)
class TankaSource(KubernetesSource):
    """One environment of a Tanka project."""

    kind = "tanka"

    root: str
    """The project's folder, which holds `lib` and `vendor`."""
    main: str
    name: str | None
    """Which of the file's inline environments it is. None if it has a `spec.json`, or if they could not be listed."""
    inputs: frozenset[str]
