"""One unit's view of the repository: which files its evaluation reads, and what it could not see."""

import posixpath
import re
from collections.abc import Iterable

from mergeops.apps.hcl import syntax
from mergeops.apps.hcl.parser import parse
from mergeops.apps.render.rendered import Gap, fingerprint_of
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import UNKNOWN_PART
from mergeops.integrations.terraform.render.expressions import Failure
from mergeops.integrations.terraform.render.limits import Budget
from mergeops.integrations.terraform.render.sources import Sources
from mergeops.integrations.terraform.render.values import Value, describe, innermost_pieces, known_text
from mergeops.integrations.terragrunt.unit import Entry
from mergeops.repo.snapshot import is_binary, is_within

# Terragrunt's functions give absolute paths. This stands for the folder that the repository is checked out in.
CHECKOUT = "/checkout"
ENVIRONMENT_VARIABLE = re.compile(r'get_env\("(\w+)"[^()]*\)')
MAX_UNKNOWN_PARTS = 3


def absolute(path: str) -> str:
    return f"{CHECKOUT}/{path}".removesuffix("/")


class Reader:
    def __init__(self, tree: Tree, entry: Entry) -> None:
        self.tree, self.entry = tree, entry
        self.sources, self.budget = Sources(tree), Budget()
        self.sources.aliases[CHECKOUT] = ""
        self.files: set[str] = set()
        self.gaps: dict[Gap, None] = {}
        self.failures: list[Failure] = []
        self.commands: dict[str, Value] = {}
        """Each call of `run_cmd`, by how it is spelled."""
        self.choices: dict[str, set[str]] = {}
        """For an environment variable that picks a file, the values for which there is one."""
        self.reading: list[str] = []
        """The files that `read_terragrunt_config` is in the middle of."""

    def locate(self, folder: str, path: str) -> str | None:
        """Where a path leads in git, whether or not anything is there. None is outside the repository."""
        found, entry = self.sources.locate(folder, path), self.entry
        if found is not None and entry.stack and is_within(found, entry.folder):
            return entry.own_folder + found.removeprefix(entry.folder)
        return found

    def find(self, folder: str, named: Value) -> str | None:
        """The file that a path names, which is then one of the unit's inputs. None if git has no such file."""
        if named.is_opaque:
            self.consider([folder], named)
        path = self.locate(folder, named.data) if isinstance(named.data, str) else None
        if path is None or path not in self.tree.files:
            return None
        self.files.add(path)
        return path

    def parsed(self, path: str) -> syntax.Block:
        self.files.add(path)
        try:
            if is_binary(content := self.tree.content(path)):
                raise InputError("The file is encrypted or is not text.")
            return parse(content)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    def note(self, path: str, reason: str, *causes: Value) -> None:
        """A gap that matters only to a change that brings it about, or that alters its `causes`."""
        self.gaps[Gap(reason, path, fingerprint=fingerprint_of(reason, *map(describe, causes)))] = None

    def cannot_judge(self, path: str, reason: str) -> None:
        """A file whose effect is not known. That matters only to a change of the file."""
        self.files.add(path)
        self.gaps[Gap(reason, path)] = None

    def consider(self, folders: Iterable[str], named: Value, text: str | None = None) -> None:
        """A path with unknown parts may be that of any file which fits it, from any of some folders.

        `text` is the path, if that is only a part of what `named` spells.
        """
        holes = {describe(piece) for piece in innermost_pieces(named) if piece.is_opaque}
        variable = ENVIRONMENT_VARIABLE.fullmatch(min(holes)) if len(holes) == 1 else None
        for folder in folders:
            for path, value in self._fitting(folder, text or known_text(named)).items():
                unseen = " and ".join(sorted(holes))
                self.cannot_judge(path, f"Whether Terragrunt reads {path} depends on `{unseen}`. Run a plan.")
                if variable:
                    self.choices.setdefault(variable[1], set()).add(value)

    def _fitting(self, folder: str, text: str) -> dict[str, str]:
        """The files that fit, each with what it has in place of the first unknown part."""
        pattern = None if text.startswith(UNKNOWN_PART) else self.locate(folder, text)
        if not pattern or not 0 < pattern.count(UNKNOWN_PART) <= MAX_UNKNOWN_PARTS:
            return {}
        known = pattern.split(UNKNOWN_PART)
        expression = re.compile("([^/]+)".join(map(re.escape, known)))
        found = map(expression.fullmatch, self.tree.under(posixpath.dirname(known[0])))
        return {each[0]: each[1] for each in found if each}
