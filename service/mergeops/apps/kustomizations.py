"""Follows a kustomization's references: which files it reads, and which of them lie elsewhere."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from mergeops.apps.charts import release_inputs
from mergeops.apps.documents import load, load_mapping
from mergeops.apps.inflated_charts import Inflated, inflated_chart, inflated_charts
from mergeops.apps.kustomize_addresses import REMOTE as REMOTE
from mergeops.apps.tree import Tree, links_on_the_way
from mergeops.core.errors import InputError
from mergeops.core.resources import FieldPath, dig, items_at, leaves
from mergeops.repo.snapshot import is_within

# Kustomize reads its keys in any case, so these are compared in lower case.
FILE_KEYS = frozenset(
    {"path", "paths", "files", "envs", "env", "crds", "configurations", "patchesstrategicmerge", "targetfilepath"}
)
NOT_FILE_PARENTS = frozenset(
    {"fieldspecs", "replicafieldspecs", "fields", "labels", "annotations", "commonlabels", "commonannotations", "pairs"}
)

FILE_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
INCLUDES = ("resources", "bases", "components")
PLUGINS = ("generators", "transformers", "validators")
# With only these, a kustomization leaves the spec of what it includes as it is written.
PASS_THROUGH = frozenset({"apiVersion", "kind", "metadata", "resources", "bases", "namespace", "commonAnnotations"})
CHART_GENERATOR = "HelmChartInflationGenerator"

Edit = Callable[[str, dict[str, Any]], dict[str, Any]]
"""Given a kustomization's path and content, it gives the content to build."""


@dataclass
class Closure:
    """Everything that building some resources reads."""

    files: dict[str, str] = field(default_factory=dict)
    """The path at which Kustomize looks, and the repository's file that is there once symlinks are followed."""
    kustomizations: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By the path of the file."""
    charts: dict[str, list[Inflated]] = field(default_factory=dict)
    """By the path of the kustomization that asks for them."""
    other_inputs: set[str] = field(default_factory=set)
    """Files that matter but are not given to Kustomize: those of charts and plugins, and symlinks."""
    remote: list[tuple[str, str]] = field(default_factory=list)
    """The kustomization, and the address that it includes."""
    plugins: list[tuple[str, str]] = field(default_factory=list)
    """The kustomization, and the kind of a plugin that is not built in."""
    withheld: set[tuple[str, str]] = field(default_factory=set)
    """The kustomization, and an entry that Kustomize must not see because it holds a plugin or a chart."""
    problems: list[str] = field(default_factory=list)

    @property
    def inputs(self) -> set[str]:
        return {*self.files, *self.files.values(), *self.kustomizations, *self.other_inputs}

    @property
    def transforms(self) -> bool:
        return any(each.keys() - PASS_THROUGH for each in self.kustomizations.values())


def kustomization_in(tree: Tree, folder: str) -> str | None:
    return next((path for name in FILE_NAMES if (path := posixpath.join(folder, name)) in tree.files), None)


def closure_of(tree: Tree, kustomization: dict[str, Any], edit: Edit = lambda _, content: content) -> Closure:
    """For a kustomization that is not in the repository, but refers to it from its root."""
    walk = _Walk(tree, edit)
    walk.pending.append(("", kustomization))
    while walk.pending:
        walk.follow(*walk.pending.pop())
    return walk.closure


class _Walk:
    """It goes on past a problem, so that every input is found."""

    def __init__(self, tree: Tree, edit: Edit) -> None:
        self._tree, self._edit = tree, edit
        self.closure = Closure()
        self.pending: list[tuple[str, dict[str, Any]]] = []

    def follow(self, path: str, content: dict[str, Any]) -> None:
        """Records the files that one kustomization reads, and queues the kustomizations that it includes."""
        folder = posixpath.dirname(path)
        for key in (key for key in content if key.lower() in (*INCLUDES, *PLUGINS)):
            add = self._include if key.lower() in INCLUDES else self._add_plugins
            for entry in (str(each) for _, each in items_at(content, key) if each):
                with self._noting_problem(path):
                    add(path, entry)
        own = {key: each for key, each in content.items() if key != "helmCharts"}
        texts = [text for _, text in _file_values(own)]
        for reference in filter(_is_file_name, texts):
            with self._noting_problem(path):
                self._add_file(folder, reference)
        with self._noting_problem(path):
            # Kustomize reads what only looks like an inline patch as a path.
            for text in texts:
                if "/../" in text:
                    self._tree.resolve(self._tree.joined(folder, text))
            for chart in inflated_charts(self._tree, folder, content):
                self._add_chart(path, chart)

    @contextmanager
    def _noting_problem(self, path: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.closure.problems.append(f"{path}: {error}" if path else str(error))

    def _include(self, path: str, entry: str) -> None:
        folder = posixpath.dirname(path)
        if REMOTE.match(entry):
            self.closure.remote.append((path, entry))
            return
        real = self._resolved(self._tree.joined(folder, entry))
        found = [each for name in FILE_NAMES if (each := posixpath.join(real, name)) in self._tree.files]
        if not found:
            self._add_file(folder, entry)
        elif len(found) > 1:
            self.closure.other_inputs.update(found)
            raise InputError(f"{real or 'The root'} has more than one kustomization file.")
        elif (included := found[0]) not in self.closure.kustomizations:
            self.closure.kustomizations[included] = {}
            self.closure.other_inputs.add(self._resolved(included))
            with self._noting_problem(included):
                content = self._edit(included, load_mapping(self._tree.text(included)))
                self.closure.kustomizations[included] = content
                self.pending.append((included, content))

    def _add_plugins(self, path: str, entry: str) -> None:
        folder = posixpath.dirname(path)
        configurations = list(self._configurations(path, entry))
        foreign = [each for each in configurations if dig(each, "apiVersion") != "builtin"]
        charts = [each for each in configurations if dig(each, "kind") == CHART_GENERATOR and each not in foreign]
        if foreign or charts:
            self.closure.withheld.add((path, entry))
        for each in configurations:
            if each in charts:
                source = inflated_chart(self._tree, folder, each, each.get("chartHome"))
                self._add_chart(path, (source, str(each.get("namespace") or "") or None))
            elif foreign or charts:
                # Even one that is built in is left out with the rest of its file.
                self.closure.plugins.append((path, str(dig(each, "kind"))))
                for reference in named_files(each):
                    with suppress(InputError):
                        self.closure.other_inputs.add(self._resolved(self._tree.joined(folder, reference)))
            else:
                for reference in named_files(each):
                    self._add_file(folder, reference)

    def _configurations(self, path: str, entry: str) -> Iterator[Any]:
        """An entry is a plugin's configuration, a file of them, or a folder whose kustomization gives them."""
        folder = posixpath.dirname(path)
        if "\n" in entry:
            yield from load(entry)
        elif REMOTE.match(entry):
            self.closure.remote.append((path, entry))
            self.closure.withheld.add((path, entry))
        elif kustomization_in(self._tree, self._resolved(self._tree.joined(folder, entry))):
            self._include(path, entry)
            for file in _resource_files(self._tree, self._tree.joined(folder, entry), set()):
                yield from load(self._tree.text(file))
        else:
            yield from load(self._tree.text(self._add_file(folder, entry)))

    def _add_chart(self, path: str, chart: Inflated) -> None:
        inputs, mount = release_inputs(self._tree, chart[0]), self._tree.mount_of(path)
        if mount and not all(is_within(each, mount.root) for each in inputs):
            raise InputError(f"The release {chart[0].release} reads a file outside the repository.")
        self.closure.charts.setdefault(path, []).append(chart)
        self.closure.other_inputs |= inputs

    def _add_file(self, folder: str, reference: str) -> str:
        if REMOTE.match(reference):
            raise InputError(f"{reference} is outside the repository.")
        path = self._tree.joined(folder, reference)
        self.closure.files[path] = self._resolved(path)
        return path

    def _resolved(self, path: str) -> str:
        self.closure.other_inputs |= links_on_the_way(self._tree, path)
        return self._tree.resolve(path)


def _resource_files(tree: Tree, path: str, seen: set[str]) -> Iterator[str]:
    """The files that a folder's kustomization includes, at any depth."""
    real = tree.resolve(path)
    if not (kustomization := kustomization_in(tree, real)):
        yield real
    elif real not in seen:
        seen.add(real)
        content = load_mapping(tree.text(kustomization))
        entries = [str(each) for key in content if key.lower() in INCLUDES for _, each in items_at(content, key)]
        for entry in (each for each in entries if not REMOTE.match(each)):
            yield from _resource_files(tree, tree.joined(real, entry), seen)


def named_files(content: Any) -> Iterator[str]:
    return (name for _, name in file_fields(content))


def file_fields(content: Any) -> Iterator[tuple[FieldPath, str]]:
    """Each field that names a file, with that name."""
    return ((path, text) for path, text in _file_values(content) if _is_file_name(text))


def _is_file_name(text: str) -> bool:
    return "\n" not in text and not text.startswith("{")


def _file_values(content: Any) -> Iterator[tuple[FieldPath, str]]:
    for path, value in leaves(content):
        keys = [step.lower() for step in path if isinstance(step, str)]
        if keys and keys[-1] in FILE_KEYS and not NOT_FILE_PARENTS.intersection(keys) and isinstance(value, str):
            yield path, value.split("=")[-1] if keys[-1] == "files" else value


def patch_files(content: Any) -> Iterator[str]:
    """Those that change other objects, and are not deployed themselves."""
    keys = [key for key in content if str(key).lower().startswith("patches")]
    return named_files({key: content[key] for key in keys})
