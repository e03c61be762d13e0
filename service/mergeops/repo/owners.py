"""Who owns a path, by CODEOWNERS."""

import re
from contextlib import suppress
from dataclasses import dataclass

from codeowners import CodeOwners

from mergeops.repo.snapshot import Snapshot

# GitHub uses the first of these that exists.
LOCATIONS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
# The library turns a space into slashes, which `*` does not match.
SPACE = "\ue000"


@dataclass(frozen=True)
class OwnersRule:
    path: str
    line: int


class Owners:
    """The CODEOWNERS file of one commit."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.location = next((location for location in LOCATIONS if location in snapshot.files), "")
        self._rules: dict[int, CodeOwners] = {}
        for number, line in enumerate(snapshot.lines(self.location) if self.location else (), 1):
            # Like GitHub, skip a line that is not valid and keep the rest.
            with suppress(ValueError, re.error):
                self._rules[number] = CodeOwners(line.replace("\\ ", SPACE))

    def deciding_line(self, path: str) -> int | None:
        path = path.replace(" ", SPACE)
        return next((number for number in reversed(self._rules) if self._rules[number].matching_line(path)[1]), None)

    def of(self, path: str) -> list[str]:
        line = self.deciding_line(path)
        return [name for _, name in self._rules[line].of(path.replace(" ", SPACE))] if line else []


def owners_rules(snapshot: Snapshot, path: str) -> list[OwnersRule]:
    """The rules that decide who owns a file, or the files of a folder."""
    owners = Owners(snapshot)
    lines = set(map(owners.deciding_line, [file.path for file in snapshot.under(path)] or [path]))
    return [OwnersRule(owners.location, line) for line in sorted(filter(None, lines))]
