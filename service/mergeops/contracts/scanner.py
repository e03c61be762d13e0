"""Scanners are other people's programs with many more checks than mergeops has rules. The server says which to run.

A scanner adds findings to a pull request's review. It has no part in a plan, which must come out the same on every
server.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import PlacedViolation, Unseen
from mergeops.core.extension_settings import ScannerSettings


@dataclass(frozen=True)
class ScannerFinding:
    target: TargetChange
    placed: PlacedViolation
    is_on_its_field: bool
    """False if the line only opens a new resource, so that other findings there are about other things."""
    same_as: Collection[str] = ()
    """The ids of mergeops' own rules for the same risk."""


@dataclass
class Scan:
    findings: list[ScannerFinding] = field(default_factory=list)
    unseen: list[Unseen] = field(default_factory=list)


class Scanner(ABC):
    def __init__(self, settings: ScannerSettings) -> None:
        self.settings = settings

    @abstractmethod
    def scan_change(self, comparison: Comparison, tracers: Mapping[TargetChange, Tracer]) -> Scan:
        """What the head fails and the base does not. If the program fails, the files are `unseen`, with the cause."""

    @abstractmethod
    def probe(self) -> str:
        """Scans a sample for `mergeops doctor`, and says how that went. Raises MergeopsError if it does not work."""
