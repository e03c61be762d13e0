"""A target for each release that a helmfile installs in each of its environments, and one for each part that fails."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from mergeops.apps.catalog import words
from mergeops.apps.catalog.finder import Finder
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.catalog.path_hints import Places
from mergeops.apps.render.rendered import SHAPE_ERRORS, fingerprint_of, shape_problem
from mergeops.apps.targets import NO_ENVIRONMENT, OpaqueSource, Source, Target
from mergeops.apps.tree import ancestors
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.helmfile.release.chart import Repositories, chart_of
from mergeops.integrations.helmfile.release.source import source_of
from mergeops.integrations.helmfile.roots import Root, load_roots
from mergeops.integrations.helmfile.state.environment import DEFAULT
from mergeops.integrations.helmfile.state.files import Files, MissingFileError, RemoteFileError
from mergeops.integrations.helmfile.state.loader import State
from mergeops.integrations.helmfile.state.releases import Release, is_installed, releases_of
from mergeops.integrations.helmfile.templates.evaluator import Templates, each_of
from mergeops.integrations.helmfile.templates.stand_ins import shown
from mergeops.integrations.helmfile.templates.unknowns import UnknownError

PATH = re.compile(r"[\w.-]+(?:/[\w.-]*)+")


class HelmfileFinder(Finder):
    def declared(self) -> list[TargetNode]:
        # The graph changes the nodes that it is given.
        return [TargetNode(each.target, each.folder) for each in self._nodes]

    @cached_property
    def _nodes(self) -> list[TargetNode]:
        templates = Templates(self.tree)
        roots, places = load_roots(self.layout, templates), Places(self.layout.structure)
        environments = [
            RootEnvironment(self.layout, places, root, name) for root in roots for name in root.environments
        ]
        return [
            node for nodes in templates.settled(lambda: each_of(environments, RootEnvironment.nodes)) for node in nodes
        ]


@dataclass
class RootEnvironment:
    layout: Layout
    places: Places
    root: Root
    name: str

    def nodes(self) -> list[TargetNode]:
        top = self.root.environments[self.name]
        nodes = self._below(top)
        # Many helmfiles declare `default` with no values, and cannot be used with it.
        is_unused = self.name == DEFAULT and len(self.root.environments) > 1
        if is_unused and not any(dig(each.fields, "environments", DEFAULT) for each in top.walk()):
            return [
                each for each in nodes if not any(getattr(one, "is_rejected", False) for one in each.target.sources)
            ]
        return nodes

    def _below(self, state: State) -> list[TargetNode]:
        if state.is_skipped:
            return []
        if state.error:
            return [self._failed(state, state.error)]
        own, *nested = each_of([state, *state.nested], lambda each: (self._own if each is state else self._below)(each))
        found = [node for nodes in (own, *nested) for node in nodes]
        # A variable may switch on releases that are not seen here, and hooks run with or without releases.
        hidden = [each.fingerprint for each in state.files.trail.unknowns if each.hides]
        hooks = state.fields.get("hooks")
        if (hooks and not own) or (hidden and not found):
            reason = f"{state.path} has hooks, or parts that a variable switches on. Read the change yourself."
            source = OpaqueSource(reason, digest=fingerprint_of(hidden, hooks))
            found.append(self._node(state, f"{state.path} itself", "helmfile", (source,), state.files))
        return found

    def _own(self, state: State) -> list[TargetNode]:
        try:
            return each_of(list(filter(is_installed, releases_of(state))), self._release)
        except InputError as error:
            return [self._failed(state, error)]
        except SHAPE_ERRORS as error:
            return [self._failed(state, InputError(f"In {state.path}, {shape_problem(error)}."))]

    def _release(self, release: Release) -> TargetNode:
        folder = None
        try:
            chart = chart_of(release, self._repositories)
            folder = chart if isinstance(chart, str) else None
            source: Source = source_of(release, chart)
        except InputError as error:
            source = replace(_unrendered(error, release.files, release.fields), folder=folder)
        name, namespace = shown(release.text("name")), shown(release.text("namespace")) or None
        node = self._node(release.state, f"{namespace or ''}/{name}", name, (source,), release.files, release)
        return TargetNode(replace(node.target, namespace=namespace), folder)

    @cached_property
    def _repositories(self) -> Repositories:
        """Helmfile adds each helmfile's to Helm's one list."""
        states = reversed(self.root.environments[self.name].walk())
        lists = (each.fields.get("repositories") for each in states if not each.error)
        return {str(each.get("name")).strip(): each for entries in lists for each in entries or ()}

    def _failed(self, state: State, error: InputError) -> TargetNode:
        source = _unrendered(error, state.files, state.unread_entry)
        name = " ".join(filter(None, (state.path, dig(state.unread_entry, "path"))))
        sources = [source]
        if state.unread_entry:
            sources = [replace(source, digest=fingerprint_of(state.unread_entry))]
        elif self._is_out_of_use(error):
            sources = [replace(source, digest="")]
        elif folders := sorted(set(_folders_within_reach(state))):
            # Nothing in these may pass for reviewed, or for an app of its own.
            sources = [replace(source, folder=each) for each in folders]
        return self._node(state, name, "helmfile", tuple(sources), state.files)

    def _is_out_of_use(self, error: InputError) -> bool:
        """An environment such as `scratch`, whose values are not in git, while those of others are."""
        has_others = any(not each.error for name, each in self.root.environments.items() if name != self.name)
        is_production = self.layout.structure.environments.says_production(self.name)
        return isinstance(error, MissingFileError) and has_others and not is_production

    def _node(
        self,
        state: State,
        name: str,
        app: str,
        sources: tuple[Source, ...],
        files: Files,
        release: Release | None = None,
    ) -> TargetNode:
        context = shown(release.kube_context) if release else ""
        environment, reason = self._environment(context)
        target = Target(
            app,
            environment,
            sources,
            cluster=context if context not in ("", environment) else None,
            key=(self.root.path, " ".join(filter(None, (name, "in", self.name, context)))),
            home=state.path,
            defined_by=frozenset(files.trail.files),
            named_because=f"The app is named after its {'release' if release else 'helmfile'}. {reason}",
        )
        return TargetNode(target)

    def _environment(self, context: str) -> tuple[str, str]:
        if self.name != DEFAULT:
            return self.name, f"{self.root.path} declares the environment."
        folder, file = posixpath.split(self.root.path)
        for source, text in (("file's name", file.replace(".", "-")), ("kube context", context)):
            word = words.environment_word(text, self.layout.structure.environments)
            if word and self.layout.structure.environments.says_production(word):
                return word, f"The {source} names the environment."
        if named := self.places.environment_of(folder):
            return named, f"The folder {folder} names the environment."
        for source, text in (("file's name", file.replace(".", "-")), ("kube context", context)):
            if word := words.environment_word(text, self.layout.structure.environments):
                return word, f"The {source} names the environment."
        return NO_ENVIRONMENT, "Nothing names an environment."


def _unrendered(error: InputError, files: Files, fields: object) -> OpaqueSource:
    """It stands for the content of all that was read, so that a change to any of that is not taken for reviewed."""
    read = sorted((path, files.tree.files.get(path)) for path in files.trail.files)
    return OpaqueSource(
        shown(str(error)),
        cause="remote" if isinstance(error, RemoteFileError) else "limit",
        digest=fingerprint_of(read, fields),
        is_rejected=not isinstance(error, UnknownError),
    )


def _folders_within_reach(state: State) -> Iterator[str]:
    """A helmfile's own folder, and each that it mentions. The repository's root is left out."""
    tree, folder = state.files.tree, state.files.folder
    yield from filter(None, [folder])
    with suppress(InputError):
        for written in set(PATH.findall(tree.text(state.path))):
            path = posixpath.normpath(posixpath.join(folder, written))
            nearest = next((each for each in (path, *ancestors(path)) if each in tree.folders), "")
            if nearest and not f"{nearest}/".startswith(f"{folder}/"):
                yield nearest
