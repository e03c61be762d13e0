"""Rules that find edits with no effect, such as a values key that no template reads.

Such an edit changes no resource, so these rules start from what is written. One line may feed many targets, and it is
idle only if it does nothing in any of them. So a rule does not report. It names each edited setting that a target
takes, with a way to judge it there, and the engine asks target after target until one finds a use for the setting.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.targets import Target
from mergeops.apps.trace import Cause, Tracer
from mergeops.core.severity import Severity


class IdleEdit(NamedTuple):
    rule: str
    severity: Severity
    message: str
    resource: str
    """The label of what the edit was meant for, by which a waiver may name it."""
    cause: Cause
    suggestion: str | None = None
    """The whole line as it should be."""
    is_already_so: bool = False
    """The target has no use for the edit, but has what it asks for. That is no finding there."""


class EditedSetting(NamedTuple):
    identity: Hashable
    """Equal in every target that takes the setting from the same place."""
    judge: Callable[[], IdleEdit | None]
    """Gives None if the setting has an effect in this target, or may have. It may render."""
    needs_probe: Callable[[], bool] = lambda: False
    """Whether judging it here takes a rendering. Such targets are asked last."""


def certain(edit: IdleEdit) -> EditedSetting:
    """For an edit that is wrong whatever other targets make of it."""
    return EditedSetting(object(), lambda: edit)


EditRule = Callable[[Comparison, TargetChange, Tracer], Iterable[EditedSetting]]
"""It is run only for a target that still exists, and that renders on both sides."""

UnreadFileRule = Callable[[Comparison, str], tuple[Target, IdleEdit] | None]
"""Judges an added manifest that no target reads. It gives the target that should have read it."""
