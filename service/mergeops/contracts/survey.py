"""How a system that deploys adds its own failures to a cluster's health."""

from collections.abc import Callable
from typing import NamedTuple

from mergeops.kube.cluster import Reader
from mergeops.kube.live import Live
from mergeops.secrets.redactor import Redactor


class Survey(NamedTuple):
    total: int
    problems: list[str]
    """One line for each thing in trouble, already redacted."""
    caveat: str = ""
    """What could not be read."""


Surveyor = Callable[[Live, Reader, str | None, Redactor], Survey]
"""For the reader's cluster, in one namespace or in all. Raises UnknownKindError if the system is not installed."""
