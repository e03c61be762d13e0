"""A change that the team worked out itself and handed to a review: a Terraform plan, or rendered manifests.

It is judged like a rendered change. It may add findings, but a pull request can forge it, so it takes none away.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.diff import ResourceChange
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.resources import ResourceIdentity, SourceLine

MAX_BYTES = 256 * 1024**2
PROSE_SUFFIXES = (".md", ".mdx", ".rst", ".adoc")
WITH_ENVIRONMENT = re.compile(r"([\w.-]+)=(.+)")

InputKind = Literal["terraform-plan", "rendered"]


@dataclass(frozen=True)
class SuppliedInput:
    kind: InputKind
    path: str
    """As the user wrote it."""
    base_path: str = ""
    """The other side, where that is a folder of its own."""
    environment: str | None = None
    folder: Path = Path()
    """Where relative paths start."""

    def read(self, path: str) -> bytes:
        try:
            with (self.folder / path).open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None
        if len(content) > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES // 1024**2} MB.")
        return content


@dataclass(frozen=True)
class SuppliedInputs:
    inputs: Sequence[SuppliedInput] = ()
    covers: Sequence[str] = ()
    """Patterns for the files whose whole effect the inputs show, on the team's word."""

    @classmethod
    def from_options(
        cls, plans: Iterable[str], rendered: tuple[str, str] | None, covers: Sequence[str], folder: Path = Path()
    ) -> "SuppliedInputs":
        """Each plan is `FILE` or `ENVIRONMENT=FILE`."""
        if rendered and not all(rendered):
            raise InputError("Give both folders of rendered manifests: the base's and the head's.")
        inputs = [_plan(each.strip(), folder) for each in dict.fromkeys(plans)]
        inputs += [SuppliedInput("rendered", rendered[1], rendered[0], folder=folder)] if rendered else []
        for path in (path for each in inputs for path in (each.path, each.base_path)):
            if not (folder / path).exists():
                raise InputError(f"{path} does not exist.")
        if covers and not inputs:
            raise InputError("--covers needs --terraform-plan or --rendered.")
        return cls(inputs, covers)


def _plan(option: str, folder: Path) -> SuppliedInput:
    if not (folder / option).exists() and (named := WITH_ENVIRONMENT.fullmatch(option)):
        return SuppliedInput("terraform-plan", named[2], environment=named[1], folder=folder)
    return SuppliedInput("terraform-plan", option, folder=folder)


@dataclass(frozen=True, eq=False, kw_only=True)
class SuppliedChange(TargetChange):
    """Its `paths` are the changed files that may have gone into it."""

    stated: list[ResourceChange]

    @cached_property
    def changes(self) -> list[ResourceChange]:
        return self.stated


class Problem(NamedTuple):
    """Why a supplied input is no proof."""

    reason: str
    is_failure: bool = False
    """The plan or the rendering failed, or cannot be read."""


@dataclass
class SuppliedTarget:
    input: SuppliedInput
    shown: SuppliedChange
    """With a `Withheld` in place of each value that is marked sensitive."""
    real: SuppliedChange | None = None
    """With those values, if there are any. Only rules may see it."""
    secrets: set[str] = field(default_factory=set)
    """The values to hide wherever else they turn up."""
    stands_for: TargetChange | None = None
    """The repository's target that it is known to be for."""
    places: dict[ResourceIdentity, SourceLine] = field(default_factory=dict)
    """Where the input itself holds each resource."""
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def unrendered_paths(comparison: Comparison) -> list[str]:
    """The changed files that may have gone into an input: all but prose, and what is rendered in full."""
    whole = (each for each in comparison.targets if not each.now.gaps and not each.now.error and each.changes)
    rendered = {path for each in whole for path in each.paths}
    return [path for path in comparison.paths if path not in rendered and not path.lower().endswith(PROSE_SUFFIXES)]
