"""Which of a chart's files its `.helmignore` keeps from Helm."""

import posixpath
from dataclasses import dataclass

from mergeops.apps.catalog.globs import Matcher, go_path_pattern
from mergeops.core.errors import InputError


@dataclass(frozen=True)
class _Rule:
    matches: Matcher
    is_negated: bool
    is_for_folders: bool
    is_for_whole_path: bool

    def ignores(self, path: str, *, is_folder: bool) -> bool:
        """Unlike git's, a negated rule ignores everything that it does not match."""
        subject = path if self.is_for_whole_path else posixpath.basename(path)
        applies = (is_folder or not self.is_for_folders) and self.matches(subject)
        return applies != self.is_negated


class HelmIgnore:
    def __init__(self, text: str) -> None:
        lines = (line.strip() for line in text.splitlines())
        self._rules = [_rule(line) for line in lines if line and not line.startswith("#")]
        self._folders = {"": False}

    def ignores(self, path: str) -> bool:
        if self._ignores_folder(posixpath.dirname(path)):
            return True
        return any(rule.ignores(path, is_folder=False) for rule in self._rules)

    def _ignores_folder(self, folder: str) -> bool:
        if folder not in self._folders:
            is_named = any(rule.ignores(folder, is_folder=True) for rule in self._rules)
            self._folders[folder] = is_named or self._ignores_folder(posixpath.dirname(folder))
        return self._folders[folder]


def _rule(line: str) -> _Rule:
    if "**" in line:
        raise InputError(f".helmignore has the pattern {line}, and Helm does not take `**`.")
    pattern = line.removeprefix("!").removesuffix("/")
    matches = go_path_pattern(pattern.removeprefix("/"))
    return _Rule(matches, line.startswith("!"), line.endswith("/"), "/" in pattern)
