"""One reason why the API server would not take an object as it is written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from mergeops.apps.render.unstable import GENERATED
from mergeops.contracts.node import Node
from mergeops.core.resources import Unknown, leaves
from mergeops.core.text import REDACTED
from mergeops.integrations.kubernetes.schemas.near_names import nearest

MAX_LISTED_CHOICES = 8

# What Flux, Helm, SOPS, argocd-vault-plugin or a pipeline's `envsubst` or `sed` replaces before the object is applied.
PLACEHOLDER = re.compile(
    rf"\$[{{(A-Z_]|\{{\{{|#\{{|<path:|^ENC\[|^ref\+\w+://|^vault:|__[A-Z]\w{{0,80}}__|{GENERATED}|{re.escape(REDACTED)}"
)


@dataclass(frozen=True)
class Problem:
    kind: Literal["type", "unknown-field", "required", "value"]
    node: Node
    """The field at fault. For one that is missing, where it should be."""
    text: str
    """What follows the field's name in a sentence, such as `must be a whole number`."""
    shows_value: bool = False
    """Whether the sentence may quote the value."""
    hint: str = ""
    """A further sentence that helps to mend it."""
    fix: str | None = None
    """The value that was meant, or for an unknown field the name."""
    rests_on: tuple[Node, ...] = ()
    """The other values that make it a problem."""
    versions: range | None = None
    """The minor versions of Kubernetes that reject it, unless all do."""

    @property
    def is_certain(self) -> bool:
        """False if it rests on a value that is filled in later."""
        own = () if self.kind == "unknown-field" else (self.node.value,)
        others = (value for node in self.rests_on for _, value in leaves(node.value))
        return not any(map(is_placeholder, (*own, *others, *self.node.path[-1:])))


def is_placeholder(value: object) -> bool:
    return isinstance(value, Unknown) or (isinstance(value, str) and bool(PLACEHOLDER.search(value)))


def not_among(node: Node, choices: Sequence[str]) -> Problem:
    """For a value that is none of the choices. It suggests the nearest."""
    named = [f"`{each}`" for each in choices if each]
    listed = f"{', '.join(named[:-1])} or {named[-1]}" if len(named) > 1 else "".join(named)
    text = f"must be {listed}" if 0 < len(named) <= MAX_LISTED_CHOICES else "must be one of the allowed values"
    meant = nearest(node.text, filter(None, choices)) if node.text else None
    hint = f"Did you mean `{meant}`?" if meant and len(named) > 1 else ""
    return Problem("value", node, text, shows_value=True, hint=hint, fix=meant)
