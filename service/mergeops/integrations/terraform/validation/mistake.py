"""A mistake in a configuration, with what is needed to find the changed line that causes it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from mergeops.core.resources import SourceLine
from mergeops.core.severity import Severity
from mergeops.integrations.terraform.render.values import Value

REFERENCE, CYCLE, DUPLICATE = "terraform/reference", "terraform/cycle", "terraform/duplicate"
ARGUMENT, INVALID_VALUE, MISSING_KEY = "terraform/argument", "terraform/invalid-value", "terraform/missing-key"
INVALID_CIDR, INVALID_JSON = "terraform/invalid-cidr", "terraform/invalid-json"
MISSING_FILE, UNREAD, DUPLICATE_KEY = "terraform/missing-file", "effect/unread-variable", "effect/duplicate-key"

MAX_NAME_CHARS = 100
MAX_CANDIDATES = 500


@dataclass(frozen=True)
class Mistake:
    rule: str
    address: str
    """The block that it is in, such as `aws_s3_bucket.logs` or `var.region`."""
    problem: str
    """A sentence. It has no line number, so that it is the same for as long as the mistake is."""
    lines: Sequence[SourceLine]
    """Every line that has a part in it, the one that Terraform would name first."""
    removed: str = ""
    """A regular expression for a line whose removal would bring it about."""
    meant: str | None = None
    """The nearest name that would be right."""
    doubt: Severity | None = None
    """The severity of one that need not stop Terraform. None if it certainly does."""
    inputs: Sequence[Value] = ()
    """The values that it depends on. With others it might not be a mistake."""


def nearest(name: str, names: Iterable[str], cutoff: float = 0.7) -> str | None:
    candidates = [each for each in names if len(each) <= MAX_NAME_CHARS][:MAX_CANDIDATES]
    return next(iter(get_close_matches(name[:MAX_NAME_CHARS], candidates, 1, cutoff)), None)


def assignment_of(*names: str) -> str:
    """A regular expression for a line that sets any of some arguments or keys."""
    return rf"""(?:^|[{{,])\s*"?(?:{"|".join(map(re.escape, names))})"?\s*[=:]"""


def header_of(type: str, *labels: str) -> str:
    """A regular expression for the line that opens a block."""
    return rf"^\s*{type}" + "".join(rf'\s+"?{re.escape(label)}"?' for label in labels) + r"\s*\{"
