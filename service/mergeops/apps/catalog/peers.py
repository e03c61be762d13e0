"""What the other nodes are called, since whether a name is a sign often depends on those."""

from collections import defaultdict
from collections.abc import Sequence

from mergeops.apps.catalog.nodes import Node


class Peers:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.names = {each.declaration.name for each in nodes if each.declaration}
        self.namespaces = {each.target.namespace for each in nodes if each.target.namespace}
        self._by_software = defaultdict(list)
        for node in nodes:
            self._by_software[node.software].append(node)

    def twins_of(self, node: Node) -> list[Node]:
        """The other nodes that deploy the same folder or remote chart."""
        return [each for each in self._by_software[node.software] if each is not node]
