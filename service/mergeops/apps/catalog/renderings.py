"""The files that feed each target of one commit, and its rendering. This much is known without the graph of targets."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple

from mergeops.apps.catalog.layout import Layout, LiveObjects
from mergeops.apps.catalog.structure import Structure
from mergeops.apps.inputs import inputs_of, submodules_read_by
from mergeops.apps.render.remote_files import GITMODULES
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.render.renderer import installers_for, render
from mergeops.apps.render.threads import rendering_threads
from mergeops.apps.targets import Source, Target
from mergeops.apps.tree import Tree
from mergeops.core import results
from mergeops.remote.fetcher import Fetcher
from mergeops.repo.config import RepoConfig
from mergeops.repo.objects import MISSING


class SourceFiles(NamedTuple):
    read: frozenset[str]
    borrowed: frozenset[str]
    """The manifests among them that the source only refers to."""


class Renderings:
    def __init__(self, tree: Tree, config: RepoConfig, fetcher: Fetcher, live: LiveObjects | None) -> None:
        self.tree, self.config, self.fetcher = tree, config, fetcher
        self.environments = config.environment_names()
        self.layout = Layout(tree, Structure(tree, self.environments), config, live)
        self.source_files: dict[Source, SourceFiles] = {}
        self.by_content: dict[Hashable, Rendered] = {}
        """Each rendering, under the content of its inputs. Commits share this, and so render what is common once."""
        self._rendered: dict[Target, Rendered] = {}

    @property
    def is_trusted_branch(self) -> bool:
        """Whether the sources that it renders from are trusted in other commits for that reason."""
        return self.tree.is_as_committed and self.fetcher.learns_from(self.tree.snapshot.commit)

    def inputs(self, target: Target) -> set[str]:
        """The files that it is rendered from, and those that it would be if they existed."""
        return set().union(*(self._files_of(source).read for source in target.sources))

    def existing_inputs(self, target: Target) -> set[str]:
        return {path for path in self.inputs(target) if path in self.tree.files}

    def deployed_inputs(self, target: Target) -> set[str]:
        """Its inputs, without the manifests that it only refers to, such as another target's HelmRepository."""
        files = [self._files_of(source) for source in target.sources]
        found = set[str]().union(*(each.read for each in files))
        found.difference_update(*(each.borrowed for each in files))
        return found

    def reads_any(self, target: Target, paths: Iterable[str]) -> bool:
        return not all(self._files_of(source).read.isdisjoint(paths) for source in target.sources)

    def rendered(self, target: Target) -> Rendered:
        if target not in self._rendered:
            rendered = self.render_once(target, installs_remote=True)
            self._rendered[target] = replace(rendered, error=target.conflict) if target.conflict else rendered
        return self._rendered[target]

    def rendered_as_owner(self, target: Target) -> Rendered:
        """Enough to tell what it declares. The charts of its HelmReleases are not downloaded for that."""
        if not self.fetcher.is_on or target.conflict:
            return self.rendered(target)
        return self.render_once(target, installs_remote=False)

    def render_owners(self, targets: Iterable[Target]) -> None:
        with rendering_threads() as pool:
            list(pool.map(self.rendered_as_owner, targets))

    def render_once(self, target: Target, *, installs_remote: bool) -> Rendered:
        inputs = self.inputs(target)
        content = frozenset((path, self.tree.files.get(path) or self.tree.submodules.get(path)) for path in inputs)
        key = (target.sources, target.namespace, content, installs_remote)
        if key not in self.by_content:
            fetcher = (self.fetcher.vouching() if self.is_trusted_branch else self.fetcher).watched()
            transients = results.transients()
            self.tree.preload(inputs)
            rendered = render(self.layout, target, fetcher, installs_remote=installs_remote)
            sizes = (self.tree.files[path].size for path in self.existing_inputs(target))
            rendered.is_inconclusive |= MISSING in sizes
            was_cut_short = rendered.is_inconclusive or results.transients() > transients
            rendered.may_vary = bool(fetcher.asked or rendered.fetched) or was_cut_short
            self.by_content[key] = rendered
        return self.by_content[key]

    def _files_of(self, source: Source) -> SourceFiles:
        if (found := self.source_files.get(source)) is None:
            own = inputs_of(self.tree, source)
            further = [each.inputs(source, own) for each in installers_for(self.layout, source, own)]
            borrowed = frozenset(path for _, borrowed in further for path in borrowed)
            files = own.union(borrowed, *(deployed for deployed, _ in further)) if further else own
            if submodules := submodules_read_by(self.tree, source, files):
                files |= {*submodules, GITMODULES}
            found = self.source_files[source] = SourceFiles(files, borrowed)
        return found
