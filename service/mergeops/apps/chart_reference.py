"""Names a chart in a repository or a registry."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RemoteChart:
    repository: str
    """`https://…` or `oci://…`; empty if it is not known."""
    name: str
    version: str = ""

    @property
    def is_in_registry(self) -> bool:
        return self.repository.startswith("oci://")
