"""The Argo CD and Flux objects that say what is deployed where, and the folders that an ApplicationSet may deploy."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mergeops.apps.documents import load
from mergeops.apps.render.rendered import objects_in
from mergeops.apps.targets import Pin, Source
from mergeops.apps.tree import Tree
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at, leaves
from mergeops.registry import integrations

PLACEHOLDER = re.compile(r"\{\{-?\s*\.?(.*?)\s*-?\}\}")
PLAIN_SOURCE_FIELDS = frozenset({"repoURL", "path", "targetRevision", "name", "ref"})

DEPLOYING = {owner for each in integrations() for owner in each.owners}
# Tells which files are worth parsing for one of those.
MAY_DEPLOY = re.compile(rb"kind\"?: *[\"']?Application(Set)?\b|kustomize\.toolkit\.fluxcd\.io/v")
# What these deploy may depend on a ConfigMap that is rendered beside them.
READS_CONFIG_MAPS = re.compile(rb"toolkit\.fluxcd\.io/v")


@dataclass(frozen=True, eq=False)
class Declaration:
    body: dict[str, Any]
    home: str
    """The file that holds it, or its template."""
    files: frozenset[str]
    """Every file that goes into it."""
    beside: Sequence[dict[str, Any]] = ()
    """The objects that are deployed together with it, as rendered. Empty for one that nothing here deploys."""
    owner: "Declaration | None" = None
    """The declaration that deploys this one."""
    generated_by: "Declaration | None" = None
    """The ApplicationSet that this Application comes from."""

    @cached_property
    def kind(self) -> str:
        return str(self.body["kind"])

    @cached_property
    def name(self) -> str:
        return str(dig(self.body, "metadata", "name") or "")

    @property
    def reference(self) -> str:
        """Such as `Application/argocd/web`. It is unique in a cluster."""
        return "/".join(filter(None, (self.kind, text_at(self.body, "metadata", "namespace"), self.name)))

    @property
    def group_and_kind(self) -> tuple[str, str]:
        return self.body["apiVersion"].partition("/")[0], self.kind

    @property
    def deploys(self) -> bool:
        return self.group_and_kind in DEPLOYING


@dataclass(frozen=True)
class DeclaredSources:
    """What a controller renders for one declaration."""

    sources: tuple[Source, ...]
    folder: str | None = None
    """The folder of this repository that it points at, if there is one."""
    files: frozenset[str] = frozenset()
    """Files besides the declaration's own whose content was read to work out `sources`."""
    pin: Pin | None = None


def declarations_in(tree: Tree, paths: Iterable[str]) -> Iterator[Declaration]:
    """A broken file declares nothing; the target that includes it will report it."""
    for path in paths:
        with suppress(InputError):
            yield from (Declaration(body, path, frozenset({path})) for body in objects_in(load(tree.text(path))))


def text_at(value: Any, *path: str) -> str | None:
    found = dig(value, *path)
    return str(found) if isinstance(found, str | int | float) and found != "" else None


def is_release(body: Any) -> bool:
    """Whether an object is a Flux HelmRelease."""
    return dig(body, "kind") == "HelmRelease" and str(dig(body, "apiVersion")).startswith("helm.toolkit.fluxcd.io/")


def path_patterns(application_set: Declaration) -> Iterator[str]:
    """A glob for each source's folder, with what its generators leave open as a wildcard."""
    for source in _sources(application_set):
        if isinstance(path := source.get("path"), str):
            yield _pattern(path, application_set)


def reshaping_patterns(application_set: Declaration) -> Iterator[str]:
    """Globs for the files that it may render in a way of its own, with values, overrides or a plugin."""
    is_patched = dig(application_set.body, "spec", "templatePatch")
    for source in _sources(application_set):
        folder = _pattern(path, application_set) if isinstance(path := source.get("path"), str) else None
        if folder is not None and (is_patched or source.keys() - PLAIN_SOURCE_FIELDS - {"directory"}):
            yield posixpath.join(folder, "**")
        for _, values_file in items_at(source, "helm", "valueFiles"):
            rooted = re.sub(r"^\$[^/]+/|^/", "", str(values_file))
            start = "" if rooted != values_file else folder or ""
            yield _pattern(posixpath.join(start, rooted), application_set)


def deploys_from_its_generators(application_set: Declaration) -> bool:
    """Whether its Applications read no other repository than its git generators do."""
    generators = leaves(dig(application_set.body, "spec", "generators"))
    read = [value for path, value in generators if path[-2:] == ("git", "repoURL")]
    return all(each.get("repoURL") in read for each in _sources(application_set))


def _sources(application_set: Declaration) -> list[dict[str, Any]]:
    spec = dig(application_set.body, "spec", "template", "spec")
    sources = [each for _, each in items_at(spec, "sources")] or [dig(spec, "source")]
    return [each for each in sources if isinstance(each, dict)]


def _pattern(template: str, application_set: Declaration) -> str:
    """A placeholder that is one of the generators' `values`, and has just one, is filled in."""
    given: dict[str, set[str]] = {}
    for path, value in leaves(dig(application_set.body, "spec", "generators")):
        spelled = ".".join(step for step in path if isinstance(step, str))
        if "values." in spelled:
            given.setdefault(spelled[spelled.rindex("values.") :], set()).add(str(value))

    def filled(placeholder: re.Match[str]) -> str:
        values = given.get(placeholder[1], set())
        only = next(iter(values)) if len(values) == 1 else "**"
        return "**" if "{{" in only else only

    pattern = posixpath.normpath(f"/{PLACEHOLDER.sub(filled, template)}").lstrip("/")
    return re.sub(r"[{}\[\]\\]", "?", pattern)
