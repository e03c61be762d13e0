"""Says whether a line belongs to the environment that a sentence names.

Besides the usual and the configured names, a file's neighbours tell: beside `values-north.yaml`, `values-south.yaml`
makes `south` an environment.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from mergeops.agent.claims.entries import Entry
from mergeops.core.environments import Environments, words_of

SHARED = frozenset({"base", "common", "default", "defaults", "shared", "global", "components", "all"})
ENVIRONMENT_FOLDERS = frozenset({"overlays", "env", "envs", "environments", "clusters", "variables"})
VARIANT_FILE = re.compile(r"values[-_.](.+)\.ya?ml|(.+?)[-_.]values\.ya?ml|(.+?)(?:[-_]config)?\.tfvars")
TOKEN = re.compile(r"\w(?:[\w./-]*\w)?")
# An environment that is also an ordinary word counts only where it is used as a place.
AS_A_PLACE = r"(?:^\W*|\b(?:in|on|for|and|but|while|whereas|than) |[,;(] ?|`){0}\b|\b{0}(?:'s| environment| cluster|:)"
OFTEN_ENVIRONMENTS = frozenset({"test", "testing", "integration"})


@dataclass(frozen=True)
class Level:
    """One choice among environments that a path makes. `prod/eu-1/app.yaml` makes two."""

    own: frozenset[str]
    others: frozenset[str] | None = None
    """None for the usual names, of which every other one is a rival."""


class Places:
    def __init__(self, environments: Environments, files: Mapping[str, Iterable[str]]) -> None:
        """`files` gives, for each cited file, the paths of its repository."""
        self._environments = environments
        self._neighbours = {location: list(_levels(location, paths)) for location, paths in files.items()}
        levels = [level for each in self._neighbours.values() for level in each]
        self._known = OFTEN_ENVIRONMENTS.union(*(each.own | (each.others or set()) for each in levels))

    def is_environment(self, word: str) -> bool:
        return bool(self.named_in(word))

    def named_in(self, text: str) -> set[str]:
        found: set[str] = set()
        for token in TOKEN.findall(text := text.lower()):
            if usual := self._environments.named(token):
                found |= {usual, token}
            elif token in self._known and (not token.isalpha() or re.search(AS_A_PLACE.format(token), text)):
                found.add(token)
            elif variant := VARIANT_FILE.fullmatch(token.rpartition("/")[2]):
                found |= self._usual([token]) | (set(variant.groups()) & self._known)
        return found

    def belongs_to_one(self, entry: Entry) -> bool:
        return bool(self._levels(entry))

    def is_elsewhere(self, entry: Entry, named: set[str]) -> bool:
        """Whether the entry is some other environment's, and none of the named ones'."""
        if named & self.named_in(entry.text):
            return False
        usual = {self._environments.named(each) or each for each in named if self._is_usual(each)}
        return any(
            not named & each.own and (usual if each.others is None else named & each.others)
            for each in self._levels(entry)
        )

    def _levels(self, entry: Entry) -> list[Level]:
        """A key such as `production:` says more than the file's name does."""
        if by_key := {name for key in (*entry.above, entry.key) if (name := self._environments.named(key))}:
            return [Level(frozenset(by_key))]
        neighbours = self._neighbours.get(entry.location)
        if neighbours is None:
            in_text = self.named_in(entry.text) or self.named_in(" ".join(entry.above[:1]))
            return [Level(frozenset(in_text))] if in_text else []
        usual = self._usual([entry.location.lower(), *(name for each in neighbours for name in each.own)])
        return [*neighbours, *([Level(frozenset(usual))] if usual else [])]

    def _is_usual(self, name: str) -> bool:
        return bool(self._environments.named(name)) or name in OFTEN_ENVIRONMENTS

    def _usual(self, names: Iterable[str]) -> set[str]:
        found = (word for name in names for word in words_of(name))
        return {self._environments.named(word) or word for word in found if self._is_usual(word)}


def _levels(location: str, paths: Iterable[str]) -> Iterator[Level]:
    parts = location.rpartition(":")[2].split("/")
    for depth, part in enumerate(parts):
        is_file = depth == len(parts) - 1
        if not (VARIANT_FILE.fullmatch(part) if is_file else depth and parts[depth - 1] in ENVIRONMENT_FOLDERS):
            continue
        folder = "".join(f"{each}/" for each in parts[:depth])
        beside = {path.removeprefix(folder).partition("/")[0] for path in paths if path.startswith(folder)}
        own = _variant(part)
        others = {_variant(each) for each in beside if bool(VARIANT_FILE.fullmatch(each)) == is_file} - SHARED
        # A `terraform.tfvars` or an `rds.tfvars` in an environment's folder is no environment itself.
        if own in others and not (part.endswith(".tfvars") and ENVIRONMENT_FOLDERS.intersection(parts[: depth - 1])):
            yield Level(frozenset({own}), frozenset(others - {own}))


def _variant(name: str) -> str:
    found = VARIANT_FILE.fullmatch(name)
    return (next(filter(None, found.groups())) if found else name).lower()
