"""Makes a target of each workflow and local action, and reads it as one resource."""

import posixpath
from collections.abc import Sequence

from mergeops.apps.catalog.finder import Finder
from mergeops.apps.catalog.nodes import TargetNode, inferred_node
from mergeops.apps.documents import load_mapping
from mergeops.apps.render.rendered import Gap, Rendered
from mergeops.apps.render.renderer import Renderer
from mergeops.apps.targets import WorkflowSource
from mergeops.apps.tree import Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig
from mergeops.remote.fetcher import Fetcher


class WorkflowFinder(Finder):
    def inferred(self, found: Sequence[TargetNode]) -> list[TargetNode]:
        return [inferred_node(WorkflowSource(path), path, "", "github-actions") for path in self.layout.workflows]


def render_workflow(tree: Tree, source: WorkflowSource, namespace: str | None, fetcher: Fetcher) -> Rendered:
    try:
        body = load_mapping(tree.text(source.path))
    except InputError as error:
        return Rendered(gaps=[Gap(f"The workflow could not be read: {error}", source.path)])
    folder, name = posixpath.split(source.path)
    if folder == ".github/workflows":
        return Rendered([Resource("workflow", "Workflow", name, body)])
    action = Resource("workflow", "Action", posixpath.basename(folder), body)
    if dig(body, "runs", "using") == "composite":
        return Rendered([action])
    return Rendered([action], [Gap("This action runs a program or an image, which is not judged. Read it yourself.")])


RENDERER = Renderer(render_workflow)
