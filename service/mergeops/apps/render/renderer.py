"""Renders a target, whatever it is made from, with the renderers and installers that the manifests name."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol, TypeVar

from mergeops.apps.documents import MANIFEST_SUFFIXES
from mergeops.apps.facts import fact
from mergeops.apps.render.remote_files import UnfetchedError
from mergeops.apps.render.rendered import SHAPE_ERRORS, Gap, Rendered, shape_problem
from mergeops.apps.render.submodules import with_submodules
from mergeops.apps.targets import KubernetesSource, OpaqueSource, Source, SuppliedSource, Target
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.registry import Integration, integrations
from mergeops.remote.fetcher import OFFLINE, Fetcher

T = TypeVar("T")


class SharedPerCommit(Protocol):
    """The part of the catalog's `Layout` that rendering needs."""

    tree: Tree

    def shared(self, make: Callable[[Any], T], /) -> T: ...


@dataclass(frozen=True)
class Renderer:
    """Turns one kind of source into resources."""

    render: Callable[[Tree, Any, str | None, Fetcher], Rendered]
    """Takes the tree, the source, the target's namespace, and the fetcher for what is not in the tree.

    It reads no file but the source's inputs. For bad input it sets the result's `error`, or raises InputError. What it
    cannot see becomes a `Gap`. A resource with `origins` says which lines set its fields; others are traced by editing.
    """
    applied: Callable[[list[Resource]], list[Resource]] | None = None
    """Given the objects from all of a target's sources, returns those that its controller really applies."""


class Installer(ABC):
    """A controller that installs more objects for one that a target renders, as Flux does for a HelmRelease.

    Any source may hold such an object. There is one installer for each commit, made with that commit's `Layout`.
    """

    @abstractmethod
    def inputs(self, source: Source, files: frozenset[str]) -> tuple[set[str], set[str]]:
        """The further files that a source with these files needs: those it deploys, and those it only refers to."""

    @abstractmethod
    def install(self, target: Target, rendered: Rendered, fetcher: Fetcher) -> None:
        """Adds to a rendering what is installed for its objects."""


def render(layout: SharedPerCommit, target: Target, fetcher: Fetcher, *, installs_remote: bool = True) -> Rendered:
    """Never raises for bad input: the result says what is wrong."""
    rendered, renderers = Rendered(), [renderer_named((each.when_fetched or each).renderer) for each in target.sources]
    try:
        for source in target.sources:
            rendered.add(render_fetching(layout.tree, source, target.namespace, fetcher))
        for applied in dict.fromkeys(each.applied for each in renderers if each.applied):
            everything, rendered.resources = rendered.resources, applied(rendered.resources)
            kept = set(rendered.resources)
            rendered.shadowed += [each for each in everything if each not in kept]
        for each in integrations():
            if each.installer and any(resource.kind in each.installs for resource in rendered.resources):
                layout.shared(each.load(each.installer)).install(
                    target, rendered, fetcher if installs_remote else OFFLINE
                )
    except InputError as error:
        rendered.error = str(error)
    except SHAPE_ERRORS as error:
        return Rendered(gaps=[Gap(f"{target.label} was not rendered: {shape_problem(error)}.")])
    return rendered


def render_fetching(tree: Tree, source: Source, namespace: str | None, fetcher: Fetcher) -> Rendered:
    """Renders one source, with the submodules or the other repository that it reads."""
    if not source.when_fetched:
        return with_submodules(
            tree,
            source,
            fetcher,
            lambda files: renderer_named(source.renderer).render(files, source, namespace, fetcher),
        )
    try:
        return renderer_named(source.when_fetched.renderer).render(tree, source.when_fetched, namespace, fetcher)
    except UnfetchedError as error:
        return error.explaining(renderer_named(source.renderer).render(tree, source, namespace, fetcher))


@cache
def renderer_named(name: str) -> Renderer:
    found = (each.load(each.renderers[name]) for each in integrations() if name in each.renderers)
    if name == SuppliedSource.kind:
        return Renderer(lambda *_: Rendered())  # Its resources are not in git.
    return Renderer(_render_opaque) if name == OpaqueSource.kind else next(found)


def installers_for(layout: SharedPerCommit, source: Source, files: frozenset[str]) -> list[Installer]:
    """Those that may have work to do for a source, told from its files before anything is rendered."""
    return [
        layout.shared(each.load(each.installer))
        for each in integrations()
        if each.installer and isinstance(source, KubernetesSource)
        if source.renderer in each.renderers or layout.shared(_Mentions).in_any(files, tuple(each.installs))
    ]


def involved_in(target: Target, resources: Sequence[Resource]) -> list[Integration]:
    """The integrations that deliver a target, render one of its sources, or are concerned with one of its objects."""
    return [
        each
        for each in integrations()
        if target.delivery in each.deployers
        or any(each.renderers.keys() & {source.kind, source.renderer} for source in target.sources)
        or any(map(each.is_concerned_with, resources))
    ]


class _Mentions:
    """Which of one commit's manifests name a kind. Each is searched once, however many targets read it."""

    def __init__(self, layout: SharedPerCommit) -> None:
        self._tree = layout.tree
        self._found: dict[tuple[str, ...], dict[str, bool]] = {}

    def in_any(self, files: Set[str], kinds: tuple[str, ...]) -> bool:
        tree, found = self._tree, self._found.setdefault(kinds, {})
        new = {path: False for path in files if path not in found}
        manifests = [path for path in new if path in tree.files and path.endswith(MANIFEST_SUFFIXES)]
        tree.preload(manifests)
        found |= new | {path: _names(tree, path, kinds) for path in manifests}
        return any(map(found.__getitem__, files))


@fact
def _names(tree: Tree, path: str, kinds: tuple[str, ...]) -> bool:
    with suppress(InputError):
        return any(kind.encode() in tree.content(path) for kind in kinds)
    return False


def _render_opaque(tree: Tree, source: OpaqueSource, namespace: str | None, fetcher: Fetcher) -> Rendered:
    gap = Gap(source.reason, None, None, source.cause, source.fingerprint, source.is_assumption, is_pin=source.is_pin)
    return Rendered(error=source.reason) if source.is_rejected else Rendered(gaps=[gap])
