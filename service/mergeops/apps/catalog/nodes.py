"""A target in the graph of who deploys what, before it has been given an app and an environment."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.targets import NO_ENVIRONMENT, HelmSource, RemoteChart, Source, Target


@dataclass(eq=False)
class TargetNode:
    target: Target
    folder: str | None = None
    """The folder of this repository that it is rendered from, if there is one."""
    declaration: Declaration | None = None
    """Its Application or Flux Kustomization. For an ApplicationSet that was not expanded, that set."""
    parent: "TargetNode | None" = None
    """The node that deploys its declaration."""
    children: "list[TargetNode]" = field(default_factory=list)
    cluster_environment: str | None = None
    """The environment of the cluster that it deploys to, if a label or the like gives one."""

    @property
    def declared_name(self) -> str | None:
        """Its declaration's name, less that of a cluster which it was generated for."""
        return self.target.app if self.declaration else None

    @property
    def destination(self) -> str | None:
        """The cluster that it names, or that the nearest of its owners does."""
        return next(filter(None, (each.own_destination for each in (self, *self.ancestors()))), None)

    @property
    def own_destination(self) -> str | None:
        return self.target.controller.destination if self.target.controller else None

    @property
    def values_files(self) -> list[str]:
        return [path for each in self.target.sources if isinstance(each, HelmSource) for path in each.value_files]

    @property
    def software(self) -> str:
        """The name of its remote chart, or else its folder."""
        charts = (each.chart for each in self.target.sources if isinstance(each, HelmSource))
        return next((each.name for each in charts if isinstance(each, RemoteChart)), self.folder or "")

    @property
    def paths(self) -> list[str]:
        """Those that may say what it is, the most telling first."""
        paths = [*reversed(self.values_files), self.folder, self.target.home]
        return [posixpath.normpath(each) for each in paths if each]

    def walk(self) -> "Iterator[TargetNode]":
        """Itself and all that it deploys, owners first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors(self) -> "Iterator[TargetNode]":
        node = self
        while node.parent:
            node = node.parent
            yield node


def inferred_node(
    source: Source,
    origin: str,
    folder: str,
    app: str = "",
    *,
    environment: str = NO_ENVIRONMENT,
    namespace: str | None = None,
) -> TargetNode:
    """A target that nothing declares, and that the file or folder `origin` implies.

    `app` and `environment` are given where the files themselves say them. Otherwise the path will.
    """
    key = (origin, type(source).__name__, folder, environment)
    target = Target(app, environment, (source,), namespace=namespace, inferred_from=origin, key=key, home=origin)
    return TargetNode(target, folder)
