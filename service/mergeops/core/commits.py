"""A commit as plain data, to be made again somewhere else."""

from collections.abc import Sequence
from typing import NamedTuple

PLAN_BRANCHES = "mergeops/"


class FileChange(NamedTuple):
    path: str
    mode: str
    content: bytes | None
    """None deletes the file."""


class CommitDraft(NamedTuple):
    message: str
    parent: str
    parent_tree: str
    tree: str
    """What the changes must give."""
    changes: Sequence[FileChange]
