"""What a Flux Kustomization is rendered from."""

import re
from dataclasses import dataclass
from typing import Any

from mergeops.apps.render.rendered import output_documents
from mergeops.apps.targets import KustomizeSource

VARIABLE = re.compile(r"(?<!\$)\$\{(\w+)(?::?[-=]([^}]*))?\}")


@dataclass(frozen=True)
class FluxSource(KustomizeSource):
    substitutions: tuple[tuple[str, str], ...] | None = None
    """Flux's `${name}` variables."""

    def substituted(self, output: str) -> list[Any]:
        """A variable with no known value or default stays as it is written."""
        if self.substitutions is None:
            return output_documents(output)
        known = dict(self.substitutions)
        return output_documents(VARIABLE.sub(lambda found: known.get(found[1], found[2] or found[0]), output))
