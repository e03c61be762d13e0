"""One difference between two bodies of a resource."""

from dataclasses import dataclass, field
from typing import Any, Literal

from mergeops.apps.fields import Selector, Steps


@dataclass(frozen=True)
class Block:
    """A mapping or a list item that only one side has."""

    steps: Steps
    ahead_of: Selector | None = None
    """The next item that was there already, for a named item that is inserted into an ordered list."""


@dataclass(frozen=True)
class FieldChange:
    steps: Steps
    before: Any
    after: Any
    is_reorder: bool = False
    """If so, `before` and `after` hold the items that both sides have, in each side's order."""
    null_side: Literal["before", "after"] | None = None
    """The side on which None is a null that means something, and not a missing key."""
    block: Block | None = None
    """What comes or goes as a whole, of which this field is a part."""
    old_steps: Steps = field(default=(), compare=False)
    """Where the field stands in the old body. An item with no merge key may have had another index."""
