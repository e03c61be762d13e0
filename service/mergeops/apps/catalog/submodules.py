"""A git submodule's files are in another repository, so a target that reads from one is not fully rendered."""

from collections.abc import Sequence, Set
from dataclasses import replace

from mergeops.apps.render.rendered import Gap, Rendered
from mergeops.apps.targets import HelmSource, KustomizeSource, Source
from mergeops.apps.tree import Tree
from mergeops.repo.snapshot import is_within


def submodules_read_by(tree: Tree, source: Source, inputs: Set[str]) -> set[str]:
    """Those that hold one of a source's inputs, or that lie in its chart or in a folder that it takes whole."""
    folders: list[str] = []
    if isinstance(source, HelmSource) and isinstance(source.chart, str):
        folders = [source.chart]
    elif isinstance(source, KustomizeSource):
        folders = list(source.resources)
    holding = {each for each in tree.submodules if any(is_within(path, each) for path in (*inputs, *folders))}
    in_chart = folders if isinstance(source, HelmSource) else []
    return holding | {each for each in tree.submodules if any(is_within(each, folder) for folder in in_chart)}


def with_submodule_gaps(rendered: Rendered, submodules: Sequence[str]) -> Rendered:
    """A renderer's complaint about the files that it lacks is then no fault of the repository's."""
    if not submodules:
        return rendered
    gaps = [Gap(submodule_reason(each), cause="remote") for each in submodules]
    return replace(rendered, gaps=[*rendered.gaps, *gaps], error=None)


def submodule_reason(path: str) -> str:
    return f"{path} is a git submodule, whose files were not fetched. Review the change in its own repository."
