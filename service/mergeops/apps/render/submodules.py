"""Renders a source with the git submodules that it reads, each at the commit that the repository records."""

from collections.abc import Callable
from dataclasses import replace

from mergeops.apps.inputs import inputs_of, submodules_read_by
from mergeops.apps.render.remote_files import RemoteFiles, UnfetchedError
from mergeops.apps.render.rendered import Gap, Rendered
from mergeops.apps.targets import Source
from mergeops.apps.tree import Tree
from mergeops.remote.fetcher import Fetcher


def with_submodules(tree: Tree, source: Source, fetcher: Fetcher, render: Callable[[Tree], Rendered]) -> Rendered:
    """One submodule's files may show that another is needed."""
    remote, missing = RemoteFiles(fetcher), dict[str, Gap]()
    while tree.submodules and (needed := submodules_read_by(tree, source, inputs_of(tree, source)) - missing.keys()):
        path = min(needed)
        if not source.reads_submodules:
            missing[path] = Gap(
                f"{path} is a git submodule, which its source is not known to check out.", cause="remote"
            )
            continue
        try:
            tree = tree.mounting(remote.submodule(tree, path))
        except UnfetchedError as error:
            missing[path] = error.gap
    rendered, gaps = render(tree), list(missing.values())
    if tree.mounts and "outside the repository" in (rendered.error or ""):
        gaps.append(Gap(f"A submodule's files are not allowed to read any outside it. {rendered.error}"))
    # A renderer's complaint about the files that it lacks is no fault of the repository's.
    error_left = None if gaps else rendered.error
    return replace(rendered, gaps=[*rendered.gaps, *gaps], error=error_left, fetched=rendered.fetched | remote.fetched)
