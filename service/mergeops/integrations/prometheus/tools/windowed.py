"""What the tools that read logs and traces share."""

from collections.abc import Sequence
from datetime import timedelta

from mergeops.contracts.tool import ClusterTool
from mergeops.core.query_tokens import Namespaces
from mergeops.core.window import Window
from mergeops.integrations.prometheus.promql import duration


class WindowedTool(ClusterTool):
    reads_history = True

    last: str = "1h"
    """At most 24h."""
    ago: str | None = None
    """Ends this long before now."""

    @property
    def window(self) -> Window:
        return Window.last(duration(self.last), duration(self.ago) if self.ago else timedelta())

    @property
    def period(self) -> str:
        return f"over {self.last}" + (f", {self.ago} ago" if self.ago else "")


def caveats(system: str, warnings: Sequence[str], namespaces: Namespaces) -> list[str]:
    scope = [] if namespaces is None else ["Only this repository's namespaces were read."]
    return [*(f"{system} warns: {each}" for each in dict.fromkeys(warnings)), *scope]
