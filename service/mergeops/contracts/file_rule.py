"""Rules that judge a changed file as it is written, whether or not a target reads it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mergeops.apps.comparison import Comparison
from mergeops.apps.targets import Target
from mergeops.contracts.rule import Violation


class FileVerdict(NamedTuple):
    readers: Sequence[Target]
    violations: Sequence[tuple[Violation, int]] = ()
    """Each with its line in the new file."""
    unseen: str | None = None
    """What is known of a change that cannot be reviewed. It takes the place of a general reason for the file."""
    secrets: Sequence[str] = ()
    """Values in the file that nothing may show."""


FileRule = Callable[[Comparison, str], FileVerdict]
