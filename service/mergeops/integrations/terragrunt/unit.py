"""A unit: one folder in which Terragrunt runs Terraform."""

import posixpath
from dataclasses import dataclass
from typing import Literal

from mergeops.apps.targets import Source, Target, TerraformRoot

UNIT_FILE = "terragrunt.hcl"
STACK_FILE = "terragrunt.stack.hcl"


@dataclass(frozen=True)
class Entry:
    """Where the evaluation of a unit starts."""

    path: str
    """Its terragrunt.hcl. For a unit of a stack, that is a template in another folder."""
    folder: str
    """Where Terragrunt runs it. A stack's folders are generated, so they are not in git."""
    stack: tuple[str, str] | None = None
    """The stack's file, and the unit's name in it."""
    environment: tuple[tuple[str, str], ...] = ()
    """The environment variables whose values the repository's files imply."""

    @property
    def own_folder(self) -> str:
        """Where its own files are in git."""
        return posixpath.dirname(self.path)


@dataclass(frozen=True, kw_only=True)
class TerragruntUnit(TerraformRoot):
    """`directory` is its module's folder, or its own if the module is not in this repository."""

    kind = "terragrunt"

    entry: Entry
    module: Literal["local", "remote", "unknown"]
    address: str = ""
    """Of a remote module."""


@dataclass(frozen=True)
class UnreadUnit(Source):
    """A member of a stack that mergeops cannot render. Its inputs are the files that it may well read."""

    kind = "terragrunt-stack"

    reason: str
    inputs: frozenset[str]
    cause: Literal["limit", "remote"] = "limit"
    is_rejected: bool = False
    """Terragrunt cannot read the stack either."""


def unit_of(target: Target | None) -> TerragruntUnit | None:
    return next((each for each in target.sources if isinstance(each, TerragruntUnit)), None) if target else None
