"""Which files source-controller leaves out of an artifact, by `.sourceignore` and `spec.ignore`.

The syntax is that of `.gitignore`, but each file is judged by itself. So unlike in git, a rule can bring back a file
whose folder an earlier rule left out.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mergeops.integrations.flux.render.globs import matches

SPECIAL = re.compile(r"[*?\[\]\\]")
ALWAYS = ".git/ .gitignore .gitmodules .gitattributes"
# These apply only while the repository has no rule of its own.
DEFAULTS = """
    *.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml
    .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml
"""


@dataclass(frozen=True)
class _Rule:
    folder: str
    segments: list[str]
    brings_back: bool
    is_for_folders: bool
    plain_end: str
    """Text that every path it covers must hold, which rules most paths out quickly."""

    def covers(self, path: str) -> bool:
        prefix = f"{self.folder}/" if self.folder else ""
        if self.plain_end not in path or not path.startswith(prefix):
            return False
        names = path.removeprefix(prefix).split("/")
        if len(self.segments) == 1:
            candidates = names[:-1] if self.is_for_folders else names
            return any(_name_matches(self.segments[0], name) for name in candidates)
        return self._covers_from_top(names)

    def _covers_from_top(self, names: list[str]) -> bool:
        position, may_skip = 0, False
        for segment in self.segments:
            if segment in ("", "**"):
                may_skip = segment == "**"
                continue
            candidates = range(position, len(names) if may_skip else min(position + 1, len(names)))
            found = next((at for at in candidates if _name_matches(segment, names[at])), None)
            if found is None or "**" in segment:
                return False
            position, may_skip = found + 1, False
        return position > 0 and not (self.is_for_folders and position == len(names))


class IgnoreRules:
    def __init__(self, texts: Sequence[tuple[str, str]]) -> None:
        """Each text comes with the folder that it applies to. A later rule wins."""
        lines = [(folder, line) for folder, text in texts for line in text.splitlines()]
        own = [_rule(folder, line) for folder, line in lines if line.strip() and not line.startswith("#")]
        built_in = ALWAYS.split() if own else [*ALWAYS.split(), *DEFAULTS.split()]
        self._rules = [*(_rule("", line) for line in built_in), *own]

    def ignores(self, path: str) -> bool:
        return next((not rule.brings_back for rule in reversed(self._rules) if rule.covers(path)), False)


def _rule(folder: str, line: str) -> _Rule:
    pattern = line.removeprefix("!")
    if not pattern.endswith("\\ "):
        pattern = pattern.rstrip(" ")
    segments = pattern.removesuffix("/").split("/")
    plain_end = SPECIAL.split(segments[-1])[-1]
    return _Rule(folder, segments, line.startswith("!"), pattern.endswith("/"), plain_end)


def _name_matches(pattern: str, name: str) -> bool:
    return matches(pattern, name) if SPECIAL.search(pattern) else name == pattern
