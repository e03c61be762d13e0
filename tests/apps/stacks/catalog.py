from dataclasses import dataclass

from mergeops.apps.catalog.finder import Finder
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.documents import load, load_mapping
from mergeops.apps.render.rendered import Rendered, as_resources
from mergeops.apps.render.renderer import Renderer
from mergeops.apps.targets import Source, Target
from tests.samples import deployment


@dataclass(frozen=True)
class Stack(Source):
    kind = "stack"

    path: str
    inputs: frozenset[str]


class StackFinder(Finder):
    def declared(self):
        return [self._node(path) for path in self.tree.files if path.endswith("stack.yaml")]

    def _node(self, path):
        stack = load_mapping(self.tree.text(path))
        sources, files = (Stack(path, frozenset({path})),), frozenset({path})
        target = Target(stack["name"], stack["env"], sources, key=(path, stack["name"]), home=path, defined_by=files)
        return TargetNode(target, path.rpartition("/")[0])


def render(tree, source, namespace, fetcher):
    stack = load_mapping(tree.text(source.path))
    return Rendered(as_resources(load(deployment(stack["name"], replicas=stack["replicas"])), namespace))


RENDERER = Renderer(render)
