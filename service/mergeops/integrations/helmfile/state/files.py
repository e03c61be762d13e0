"""Finds and evaluates the files that a helmfile names. None of them may lie outside the repository."""

import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mergeops.apps.documents import load_mapping
from mergeops.apps.globs import glob, go_path_pattern
from mergeops.apps.render.rendered import fingerprint_of
from mergeops.apps.tree import Tree, ancestors, files_behind
from mergeops.core.errors import InputError
from mergeops.integrations.helmfile.templates.evaluator import Templates
from mergeops.integrations.helmfile.templates.stand_ins import STAND_IN, shown, stand_in
from mergeops.integrations.helmfile.templates.unknowns import Trail, Unknown, UnknownError, subject_of

COMMENT = re.compile(r"^#.*", re.MULTILINE)
REMOTE = re.compile(r"\w+::|\w+://")
# A login may stand before the host, or in any part of the query but `ref`.
LOGIN = re.compile(r"(?<=://)[^/@]*@|(?<=[?&])(?!ref=)[^&]*&?")


class RemoteFileError(UnknownError):
    def __init__(self, address: str) -> None:
        self.address = LOGIN.sub("", address)
        super().__init__(f"{self.address} is remote, and was not fetched. To have it reviewed, copy it here.")


class MissingFileError(InputError):
    pass


class IgnoredFileError(MissingFileError, UnknownError):
    """Git ignores the file, so whoever runs Helmfile is meant to supply it."""

    def __init__(self, path: str) -> None:
        self.address = path
        super().__init__(f"{path} is kept out of git, so what it holds is not known.")


@dataclass(frozen=True)
class Files:
    """Reads for one helmfile, and notes what it has read in the trail."""

    tree: Tree
    templates: Templates
    folder: str
    trail: Trail

    def path_of(self, written: str) -> str:
        if REMOTE.match(written):
            raise RemoteFileError(written)
        if found := STAND_IN.search(written):
            raise UnknownError(f"The path {written} depends on {subject_of(found[1])}, which git does not hold.")
        return self.tree.resolve(self.tree.joined(self.folder, written))

    def matching(self, pattern: str, missing_file_handler: Any = None) -> list[str]:
        """The files and folders that a path or a glob names."""
        path = self.path_of(pattern)
        if re.search(r"[*?\[]", pattern):
            found = sorted(filter(go_path_pattern(path), (*self.tree.files, *self.tree.folders)))
            self.trail.files.update(() if found else [path])
        else:
            self.trail.files |= files_behind(self.tree, self.tree.joined(self.folder, pattern))
            found = [path] if path in self.tree.files or path in self.tree.folders else []
        if not found and missing_file_handler in (None, "Error"):
            raise self._missing(path)
        return found

    def text(self, path: str) -> str:
        self.trail.files |= files_behind(self.tree, path)
        if path not in self.tree.files:
            raise self._missing(path)
        return self.tree.text(path)

    def evaluated(self, path: str, data: dict[str, Any]) -> str:
        """A values file or a patch, which is a template if its name says so."""
        if not path.endswith(".gotmpl"):
            return self.text(path)
        return self.templates.evaluate(self.text(path), data, path, posixpath.dirname(path), self.trail)

    def secrets(self, pattern: str, missing_file_handler: Any) -> list[dict[str, Any]]:
        """Many teams keep these out of git, so one that is missing is not known, and no mistake."""
        try:
            return [self._secrets(path) for path in self.matching(pattern, missing_file_handler)]
        except (MissingFileError, UnknownError):
            subject = f"the secrets in {LOGIN.sub('', shown(pattern))}"
            self.trail.add(Unknown(subject, None, fingerprint_of(subject), hides=True))
            self.trail.lacks_secrets = True
            return []

    def _secrets(self, path: str) -> dict[str, Any]:
        """The keys of a SOPS file, which it keeps in the clear, with a stand-in for each encrypted value."""
        text, name = self.text(path), f"encrypted:{path}"
        self.trail.add(Unknown(subject_of(name), path, fingerprint_of(text), hides=True))
        try:
            content = load_mapping(text)
        except InputError as error:
            raise UnknownError(f"{path} is encrypted as a whole, so not even its keys are known.") from error
        return {key: _without_ciphertext(each, stand_in(name)) for key, each in content.items() if key != "sops"}

    def _missing(self, path: str) -> MissingFileError:
        return IgnoredFileError(path) if _is_ignored(self.tree, path) else MissingFileError(f"There is no file {path}.")


def _is_ignored(tree: Tree, path: str) -> bool:
    """By the last line of a `.gitignore` that matches it, or a folder above it."""
    for folder in ancestors(path):
        rules, inside = posixpath.join(folder, ".gitignore"), path.removeprefix(f"{folder}/")
        for line in reversed(COMMENT.sub("", tree.text(rules)).split() if rules in tree.files else []):
            pattern = line.removeprefix("!").rstrip("/")
            with suppress(InputError):
                matches = glob(pattern.lstrip("/") if "/" in pattern else f"**/{pattern}")
                if any(map(matches, filter(None, (inside, *ancestors(inside))))):
                    return not line.startswith("!")
    return False


def _without_ciphertext(value: Any, replacement: str) -> Any:
    if isinstance(value, dict):
        return {key: _without_ciphertext(each, replacement) for key, each in value.items()}
    if isinstance(value, list):
        return [_without_ciphertext(each, replacement) for each in value if not str(each).endswith("type:comment]")]
    return replacement if isinstance(value, str) and value.startswith("ENC[") else value
