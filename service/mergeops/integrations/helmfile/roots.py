"""Finds the helmfiles that no other includes, and loads each for all of its environments."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from mergeops.apps.catalog.finder import files_of
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.other_tools import tool_of
from mergeops.apps.tree import Tree, ancestors
from mergeops.core.errors import InputError
from mergeops.integrations.helmfile import INTEGRATION
from mergeops.integrations.helmfile.state.environment import DEFAULT
from mergeops.integrations.helmfile.state.loader import Inclusion, Loader, State
from mergeops.integrations.helmfile.templates.evaluator import Templates, each_of
from mergeops.integrations.helmfile.templates.syntax import actions_in
from mergeops.integrations.helmfile.templates.unknowns import Trail, UnknownError
from mergeops.repo.snapshot import is_within

USUAL_NAME = re.compile(r"(^|/)(helmfile|helmfile\.d/[^/]+)\.ya?ml(\.gotmpl)?$")
TOP_KEY = re.compile(r"^\ufeff?(\w+):", re.MULTILINE)
HELMFILE_KEYS = {
    "apiVersions", "bases", "chart", "commonLabels", "defaultInherit", "environments", "filepath", "helmBinary",
    "helmDefaults", "helmfiles", "hooks", "kubeContext", "kubeVersion", "kustomizeBinary", "lockFilePath",
    "missingFileHandler", "missingFileHandlerConfig", "namespace", "releases", "repositories", "templates", "values",
}  # fmt: skip
# A helmfile that is loaded for an environment of this name shows which others it has.
ANY_ENVIRONMENT = "mergeops-any-environment"
SHARED_VALUES = re.compile(
    r"_.*|all|bases?|common|defaults|globals?|shared|values|versions|secrets?|examples?|template"
)
COMPARED_NAMES = re.compile(
    r'\b(eq|ne) (\$ )?\.Environment \.Name( "[^"]*")+|\b(eq|ne) "[^"]*" (\$ )?\.Environment \.Name'
    r'|\.Environment \.Name \| (eq|ne) "[^"]*"|\bhas (\$ )?\.Environment \.Name \( list( "[^"]*")+'
)
MAX_ENVIRONMENTS = 200


@dataclass(frozen=True)
class Root:
    path: str
    environments: dict[str, State]

    @property
    def states(self) -> list[State]:
        return [each for top in self.environments.values() for each in top.walk()]

    def covers(self, path: str) -> bool:
        """Whether another helmfile is a part of this one, or looks like a part that has been left out."""
        for state in self.states:
            if path in state.files.trail.files or (state.inclusion.depth and _are_siblings(path, state.path)):
                return path != self.path
        is_unread = all(any(each.error for each in top.walk()) for top in self.environments.values())
        folder = posixpath.dirname(self.path)
        return is_unread and posixpath.dirname(path) != folder and is_within(path, folder)


def load_roots(layout: Layout, templates: Templates) -> list[Root]:
    roots: list[Root] = []
    # The outer ones go first, so that a part is seldom loaded by itself.
    for _, paths in groupby(sorted(sorted(_helmfiles(layout)), key=_rank), key=_rank):
        free = [path for path in paths if not any(root.covers(path) for root in roots)]
        loaded = templates.settled(lambda: each_of(free, lambda path: _root(layout.tree, templates, path)))  # noqa: B023
        roots += loaded
    return [root for root in roots if not any(_includes(other, root) and not _includes(root, other) for other in roots)]


def _helmfiles(layout: Layout) -> Iterator[str]:
    for path in set(files_of(INTEGRATION, layout)):
        with suppress(InputError):
            if not layout.is_not_deployed(path) and (USUAL_NAME.search(path) or _looks_like_one(layout, path)):
                yield path


def _looks_like_one(layout: Layout, path: str) -> bool:
    """Other tools and charts have a list of `releases` too, so one with another name needs a further sign."""
    keys = set(TOP_KEY.findall(layout.tree.text(path)))
    if tool_of(path) or not keys <= HELMFILE_KEYS or not layout.charts.isdisjoint(ancestors(path)):
        return False
    if "helmfile" in path:
        return not keys.isdisjoint(("releases", "helmfiles", "bases"))
    return "helmfiles" in keys or ("releases" in keys and "chart:" in layout.tree.text(path))


def _rank(path: str) -> tuple[bool, int]:
    return not USUAL_NAME.search(path), path.count("/")


def _includes(root: Root, other: Root) -> bool:
    return root is not other and any(other.path in each.files.trail.files for each in root.states)


def _are_siblings(one: str, other: str) -> bool:
    """As `releases/a.yaml` and `releases/b.yaml` are, or `apps/a/helmfile.yaml` and `apps/b/helmfile.yaml`."""
    (ours, our_name), (theirs, their_name) = posixpath.split(one), posixpath.split(other)
    return ours == theirs or (our_name == their_name and posixpath.dirname(ours) == posixpath.dirname(theirs))


def _root(tree: Tree, templates: Templates, path: str) -> Root:
    def load(environment: str) -> State:
        return Loader(tree, templates, environment).load(Inclusion(path), Trail())[0]

    names = list(dict.fromkeys(_environment_names(tree, load(ANY_ENVIRONMENT))))
    if set(names) <= {DEFAULT}:
        names = sorted({DEFAULT, *_names_compared_with(tree, posixpath.dirname(path))})
    if len(names) > MAX_ENVIRONMENTS:
        state = load(DEFAULT)
        state.error, state.nested = UnknownError(f"{path} has more than {MAX_ENVIRONMENTS} environments."), []
        return Root(path, {DEFAULT: state})
    return Root(path, dict(zip(names, each_of(names, load), strict=True)))


def _environment_names(tree: Tree, top: State) -> Iterator[str]:
    for state in top.walk():
        declared = state.fields.get("environments")
        yield from (name for name in (declared if isinstance(declared, dict) else ()) if name != ANY_ENVIRONMENT)
        # A helmfile may take any name for which it finds a file, as with `envs/{{ .Environment.Name }}.yaml`.
        read = state.files.trail.files
        for pattern in sorted(path for path in read if ANY_ENVIRONMENT in path):
            before, _, after = pattern.partition(ANY_ENVIRONMENT)
            end = "/" if after.startswith("/") else re.escape(after) + "$"
            matches = map(re.compile(f"{re.escape(before)}([^/]+){end}").match, sorted(tree.files.keys() - read))
            yield from (found[1] for found in matches if found and not SHARED_VALUES.fullmatch(found[1]))


def _names_compared_with(tree: Tree, folder: str) -> Iterator[str]:
    """A helmfile that lists no environments may still take any name, and its templates may ask which it was given."""
    for path in tree.under(folder):
        if (path.endswith(".gotmpl") or USUAL_NAME.search(path)) and path not in tree.links:
            with suppress(InputError):
                for action in actions_in(tree.text(path)):
                    for found in COMPARED_NAMES.finditer(" ".join(action.words)):
                        yield from re.findall(r'"([\w.-]+)"', found[0])
