"""Sorts a repository's files by what they are, before anything is parsed."""

import posixpath
import re
from collections.abc import Callable
from typing import Any, TypeVar, cast

from mergeops.apps.catalog.folders import APP_FOLDERS, CONVENTIONS, SITE_FOLDERS
from mergeops.apps.catalog.structure import Structure
from mergeops.apps.documents import MANIFEST_SUFFIXES, load
from mergeops.apps.facts import fact, has_text
from mergeops.apps.kustomizations import FILE_NAMES
from mergeops.apps.render.rendered import is_object
from mergeops.apps.tree import Tree, ancestors
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.repo.config import RepoConfig

TESTS_AND_EXAMPLES = re.compile(
    r"(\w+_|unit|smoke|integration|e2e|conf)?tests?|testdata|fixtures?|e2e|docs?|examples?|samples?|node_modules"
    r"|\.archived?"
)
# What is in these may be deployed by a pipeline, but is not taken for a target without a sign of that.
TOOLING = re.compile(r"ci|hack|\.(?!(k8s|kube|kubernetes|helm|deploy|deployment|infra|argocd)$).+")
API_VERSION = re.compile(rb"""^(?:\xef\xbb\xbf)?["']?apiVersion["']?\s*:""", re.MULTILINE)
# JSON, a flow mapping or an indented document, where only parsing tells whether the key is at the top.
FREE_FORM = re.compile(rb"(?:\xef\xbb\xbf)?(?>(?:[ \t]*(?:#.*|---)?\r?\n)*)(?:--- )?[ {]")
KIND = re.compile(rb"""kind["']?\s*:""")
OWN_KIND = re.compile(rb"^kind: *[A-Z]", re.MULTILINE)
METADATA = re.compile(rb"^metadata:", re.MULTILINE)
# These tools borrow the shape of a manifest for files of their own.
NOT_FOR_A_CLUSTER = re.compile(rb"^apiVersion: *[\"']?(backstage\.io|skaffold|kind\.x-k8s\.io|k3d\.io)/", re.MULTILINE)
TEMPLATED_LINE = re.compile(rb"^\s*\{[{%]|: +\{\{", re.MULTILINE)
WORKFLOW = re.compile(r"\.github/(workflows/[^/]+|(actions|workflows)/.+/action)\.ya?ml")

T = TypeVar("T")
LiveObjects = Callable[[str, str], list[dict[str, Any]]]
"""Given an API version and a kind, the objects of that kind in the clusters that may be read."""


class Layout:
    def __init__(self, tree: Tree, structure: Structure, config: RepoConfig, live: LiveObjects | None = None) -> None:
        self.tree, self.structure, self.config, self.live = tree, structure, config, live
        self.charts = {posixpath.dirname(path) for path in tree.files if posixpath.basename(path) == "Chart.yaml"}
        self.kustomizations = [path for path in tree.files if posixpath.basename(path) in FILE_NAMES]
        self.terraform = [path for path in tree.files if path.endswith((".tf", ".tofu"))]
        self.workflows = [path for path in tree.files if WORKFLOW.fullmatch(path)]
        self._shared: dict[object, Any] = {}

    def shared(self, make: Callable[["Layout"], T]) -> T:
        """This commit's one instance of a class, in which an integration keeps what it has worked out."""
        return cast(T, self._shared.get(make) or self._shared.setdefault(make, make(self)))

    @cached_property
    def data_files(self) -> list[str]:
        """YAML and JSON that is no part of a chart."""
        parts = {posixpath.join(chart, part) for chart in self.charts for part in ("templates", "crds", "charts")}
        paths = [
            path
            for path in self.tree.files
            if path.endswith(MANIFEST_SUFFIXES) and self.is_readable(path)
            if not parts.intersection(ancestors(path))
        ]
        # The catalog goes on to read the templates too, and one git process is quicker than one for each chart.
        templates = (path for chart in self.charts for path in self.tree.under(posixpath.join(chart, "templates")))
        self.tree.preload([*paths, *templates])
        return paths

    def is_readable(self, path: str) -> bool:
        """A symlink counts as the file that it leads to."""
        try:
            real = self.tree.resolve(path)
        except InputError:
            return False
        return real in self.tree.files and real not in self.tree.unreadable

    @cached_property
    def manifests(self) -> list[str]:
        kustomizations = set(self.kustomizations)
        return [path for path in self.data_files if path not in kustomizations and self.looks_like_manifest(path)]

    def looks_like_manifest(self, path: str) -> bool:
        return _looks_like_manifest(self.tree, path)

    def is_not_deployed(self, path: str) -> bool:
        """Whether it lies in a folder for tests, examples or tools."""
        return self.is_test_or_example(path) or self._lies_in(TOOLING, path)

    def is_test_or_example(self, path: str) -> bool:
        return self._lies_in(TESTS_AND_EXAMPLES, path)

    def _lies_in(self, names: re.Pattern[str], path: str) -> bool:
        if not any(map(names.fullmatch, path.split("/")[:-1])):
            return False
        suspects = (each for each in ancestors(path) if names.fullmatch(posixpath.basename(each)))
        return not all(map(self._is_app_or_environment, suspects))

    def _is_app_or_environment(self, folder: str) -> bool:
        """`apps/docs` and `clusters/prod/docs` are apps. `overlays/e2e`, or `test` beside `prod`, is an environment."""
        parent, name = posixpath.split(folder)
        container = posixpath.basename(parent)
        if name.startswith(".") or name == "node_modules":
            return False
        if container in SITE_FOLDERS or self.structure.is_place(parent):
            return True
        if name == "test":
            siblings = map(posixpath.basename, self.structure.folders.siblings(folder))
            return container in CONVENTIONS - {"app", "chart"} or any(map(self.structure.environments.named, siblings))
        return container in APP_FOLDERS - {"modules"} and "test" not in name

    def is_template(self, path: str) -> bool:
        """For another tool, such as Ansible or Terraform."""
        return has_text(self.tree, path, TEMPLATED_LINE)


@fact
def _looks_like_manifest(tree: Tree, path: str) -> bool:
    content = tree.content(path)
    if (b"apiVersion" not in content and b"kind" not in content) or NOT_FOR_A_CLUSTER.search(content[:2000]):
        return False
    if b"apiVersion" not in content or not KIND.search(content):
        # One that has lost either line must stay in its target, which then reports that.
        return bool(METADATA.search(content) and (API_VERSION.search(content) or OWN_KIND.search(content)))
    if API_VERSION.search(content):
        return True
    try:
        return bool(FREE_FORM.match(content)) and any(map(is_object, load(tree.text(path))))
    except InputError:
        return True  # Its target will report it.
