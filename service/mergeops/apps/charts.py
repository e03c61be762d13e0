"""The files of a chart in the repository: those that `.helmignore` leaves, and that its templates can read."""

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from typing import Any

from mergeops.apps.chart_archives import MAX_CHART_FILES
from mergeops.apps.chart_data import readable_files
from mergeops.apps.documents import load_mapping, overlay
from mergeops.apps.facts import fact
from mergeops.apps.globs import Matcher, go_path_pattern
from mergeops.apps.targets import HelmSource
from mergeops.apps.tree import Tree, files_behind, links_on_the_way
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at

MAX_LINK_DEPTH = 8
CHART_PARTS = re.compile(
    r"(Chart|requirements)\.(yaml|lock)$|values\.(yaml|schema\.json)$|\.helmignore$|(templates|crds|charts)/"
)
CODE = re.compile(r"(charts/[^/]+/)*(templates/|values\.yaml$)")
ARCHIVE = re.compile(r"(charts/[^/]+/)*charts/[^/]+\.tgz$")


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


def release_inputs(tree: Tree, source: HelmSource, *, has_all_values: bool = False) -> set[str]:
    """Every file of the repository that can change what a release renders to.

    With `has_all_values`, Helm is given no values but the source's, so those may narrow which files it reads.
    """
    named = (*source.value_files, *(path for _, path in source.file_parameters))
    inputs = set[str]().union(*(files_behind(tree, path) for path in named))
    if not isinstance(source.chart, str):
        return inputs
    chart = _Chart(tree, source, has_all_values)
    try:
        return inputs | set(chart.files(source.chart).values()) | chart.consulted
    except InputError:
        return inputs | chart.consulted | set(tree.under(source.chart))  # Rendering will report it.


def chart_files(
    tree: Tree, folder: str, release: HelmSource | None = None, *, has_all_values: bool = False
) -> dict[str, str]:
    """Each path inside the chart, with the repository's file that fills it. Local dependencies go in `charts/`."""
    return _Chart(tree, release or HelmSource(folder, ""), has_all_values).files(folder)


def dependencies(tree: Tree, files: dict[str, str]) -> list[dict[str, Any]]:
    declarations = (metadata(tree, files[name]) for name in ("Chart.yaml", "requirements.yaml") if name in files)
    return [each for declared in declarations for _, each in items_at(declared, "dependencies") if dig(each, "name")]


def metadata(tree: Tree, path: str) -> dict[str, Any]:
    """Empty if the file is broken, which Helm will report in its own words."""
    try:
        return load_mapping(tree.text(path))
    except InputError:
        return {}


@fact
def fields_of(tree: Tree, path: str, keys: tuple[str, ...]) -> dict[str, Any]:
    """Some of the top keys of a Chart.yaml or a kustomization."""
    return {key: value for key, value in metadata(tree, path).items() if key in keys}


def vendored_paths(paths: Iterable[str], name: str) -> list[str]:
    """The paths in `charts/` that hold a dependency, as a folder or as an archive."""
    pattern = re.compile(rf"charts/{re.escape(name)}(/|(-v?\d[^/]*)?\.tgz$)")
    return [path for path in paths if pattern.match(path)]


class _Chart:
    def __init__(self, tree: Tree, release: HelmSource, has_all_values: bool) -> None:
        self._tree, self._release, self._has_all_values = tree, release, has_all_values
        self.consulted: set[str] = set()
        """Symlinks and `.helmignore` files, which decide what the chart's files are."""

    def files(self, folder: str, depth: int = 0, outer_code: bytes = b"") -> dict[str, str]:
        files = self._without_ignored(self._expanded(folder, depth))
        for inside in () if depth else self._release.left_out:
            files.pop(inside, None)
        declared = dependencies(self._tree, files)
        absent = [each for each in declared if not vendored_paths(files, str(each["name"]))]
        # Dependencies are built only if one is missing, and then all of them are. Argo CD builds only the top chart's.
        if absent and depth < (1 if self._release.by_argocd else MAX_LINK_DEPTH):
            files = self._with_local_dependencies(folder, files, declared, depth, outer_code + self._code(files))
        if data := [inside for inside in files if not CHART_PARTS.match(inside)]:
            is_downloaded = any(not str(each.get("repository")).startswith("file://") for each in absent)
            is_unseen = is_downloaded or any(map(ARCHIVE.match, files))
            # A dependency has values of its own.
            given = cache(self._given_values) if self._has_all_values and not depth else None
            readable = readable_files(data, outer_code + self._code(files), given, has_unseen_templates=is_unseen)
            files = {inside: path for inside, path in files.items() if CHART_PARTS.match(inside) or inside in readable}
        return files

    def _with_local_dependencies(
        self, folder: str, files: dict[str, str], declared: list[dict[str, Any]], depth: int, code: bytes
    ) -> dict[str, str]:
        for dependency in declared:
            name, repository = str(dependency["name"]), str(dependency.get("repository"))
            if not repository.startswith("file://"):
                continue
            relative = repository.removeprefix("file://")
            written = (
                self._tree.joined(folder, relative) if self._tree.mount_of(folder) else posixpath.join(folder, relative)
            )
            self.consulted |= links_on_the_way(self._tree, written)
            if built := self.files(self._tree.resolve(written), depth + 1, code):
                replaced = set(vendored_paths(files, name))
                files = {inside: path for inside, path in files.items() if inside not in replaced}
                files |= {f"charts/{name}/{inside}": path for inside, path in built.items()}
            _check_size(files)
        return files

    def _code(self, files: dict[str, str]) -> bytes:
        """The chart's templates and all of the release's values."""
        paths = [*(path for inside, path in files.items() if CODE.match(inside)), *self._release.value_files]
        self._tree.preload(paths)
        texts = [self._release.inline_values.encode(), *(each.encode() for _, each in self._release.parameters)]
        for path in (*paths, *(path for _, path in self._release.file_parameters)):
            with suppress(InputError):  # Rendering will report it.
                texts.append(self._tree.content(path))
        return b"\n".join(texts)

    def _given_values(self) -> dict[str, Any]:
        """What the release's values files and inline values set, and no parameter may replace."""
        release = self._release
        if release.unseen_values or release.packaged_value_files:
            return {}
        try:
            texts = [self._tree.text(path) for path in release.value_files]
            texts.insert(len(texts) - release.files_over_inline_values, release.inline_values)
            values = reduce(overlay, map(load_mapping, texts))
        except InputError:
            return {}  # Rendering will report it.
        parameters = str((release.parameters, release.file_parameters))
        return {key: value for key, value in values.items() if key not in parameters}

    def _without_ignored(self, files: dict[str, str]) -> dict[str, str]:
        if ".helmignore" not in files:
            return files
        self.consulted.add(files[".helmignore"])
        kept = _not_ignored(self._tree.text(files[".helmignore"]), tuple(files))
        return {inside: files[inside] for inside in kept}

    def _expanded(self, folder: str, depth: int) -> dict[str, str]:
        tree, files = self._tree, {}
        for path in tree.under(folder):
            inside = path.removeprefix(f"{folder}/") if folder else path
            self.consulted |= links_on_the_way(tree, path)
            real = tree.resolve(path)
            if real in tree.files:
                files[inside] = real
            elif depth >= MAX_LINK_DEPTH:
                raise InputError(f"{path} is a loop of symlinks.")
            else:
                files |= {f"{inside}/{below}": each for below, each in self._expanded(real, depth + 1).items()}
                _check_size(files)
        return files


@lru_cache(maxsize=256)
def _not_ignored(helmignore: str, paths: tuple[str, ...]) -> list[str]:
    """Cached, because every release of a chart asks the same."""
    rules = HelmIgnore(helmignore)
    return [path for path in paths if not rules.ignores(path)]


def _check_size(files: dict[str, str]) -> None:
    if len(files) > MAX_CHART_FILES:
        raise InputError(f"The chart has more than {MAX_CHART_FILES:,} files.")
