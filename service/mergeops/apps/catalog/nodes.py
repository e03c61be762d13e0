"""A target in the graph of who deploys what, before it has been given an app and an environment."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.targets import Target


@dataclass(eq=False)
class Node:
    target: Target
    folder: str | None = None
    """The folder of this repository that it is rendered from, if there is one."""
    declaration: Declaration | None = None
    """Its Application or Flux Kustomization. For an ApplicationSet that was not expanded, that set."""
    parent: "Node | None" = None
    """The node that deploys its declaration."""
    children: "list[Node]" = field(default_factory=list)

    @property
    def destination(self) -> str | None:
        """The cluster that it names, or that the nearest of its owners does."""
        controllers = (each.target.controller for each in (self, *self.ancestors()))
        return next((each.destination for each in controllers if each and each.destination), None)

    def walk(self) -> "Iterator[Node]":
        """Itself and all that it deploys, owners first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors(self) -> "Iterator[Node]":
        node = self
        while node.parent:
            node = node.parent
            yield node
