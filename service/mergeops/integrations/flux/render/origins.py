"""Where a source's files come from, as its GitRepository or OCIRepository says."""

from dataclasses import dataclass
from typing import Any

from mergeops.core.resources import dig

# Of several ways to name a revision, the first here wins.
SELECTORS = {
    "GitRepository": ("commit", "name", "semver", "tag", "branch"),
    "OCIRepository": ("digest", "semver", "tag"),
}
USUAL = {("branch", "main"), ("branch", "master"), ("name", "refs/heads/main"), ("name", "refs/heads/master")}
DEFAULTS = {"GitRepository": ("branch", "master"), "OCIRepository": ("tag", "latest")}


@dataclass(frozen=True)
class Origin:
    kind: str
    url: str
    selector: str
    revision: str
    semver_filter: str = ""
    media_type: str = ""
    has_submodules: bool = False

    @property
    def is_usual(self) -> bool:
        """Whether it follows the branch that PRs are merged into, or the latest artifact."""
        return (self.selector, self.revision) in (*USUAL, DEFAULTS[self.kind])


def origin_of(kind: str, spec: Any) -> Origin | None:
    """None for a Bucket, which only its cloud's credentials can read."""
    if kind not in SELECTORS or not dig(spec, "url"):
        return None
    named = ((key, str(value)) for key in SELECTORS[kind] if (value := dig(spec, "ref", key)))
    return Origin(
        kind,
        str(spec["url"]),
        *next(named, DEFAULTS[kind]),
        semver_filter=str(dig(spec, "ref", "semverFilter") or ""),
        media_type=str(dig(spec, "layerSelector", "mediaType") or ""),
        has_submodules=bool(dig(spec, "recurseSubmodules")),
    )
