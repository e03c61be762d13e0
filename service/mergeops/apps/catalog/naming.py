"""Gives each node of the graph its app, environment and cluster.

The config's `layout` settles them where it matches. Otherwise the environment is named by the first of these:

1. The node's own firm hints, if one of them is a known environment: a label, a values file, a folder, its cluster.
2. Its owner's environment.
3. Its own firm hints that are a site's name, such as `east`.
4. A word that its name or namespace adds to the app's name, or its cluster's name.

A word inside the app's own name is never a hint. Whichever applies, a hint that says production is heard too.
"""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mergeops.apps.catalog import words
from mergeops.apps.catalog.configured import match_layout
from mergeops.apps.catalog.environment_hints import EnvironmentHints, Peers
from mergeops.apps.catalog.folders import SITE_FOLDERS
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.catalog.path_hints import Hint, Places, settle
from mergeops.apps.targets import NO_ENVIRONMENT, STAND_IN, HelmSource, Target

# Unlike `base`, these name an app when nothing includes them.
SHARED_APPS = ("common", "shared")


class Naming:
    def __init__(self, nodes: Sequence[TargetNode], places: Places, layout: Sequence[str]) -> None:
        self._places, self._environments, self._layout = places, places.structure.environments, layout
        self._hints = EnvironmentHints(Peers(nodes), places)
        self._named: dict[TargetNode, Target] = {}
        self._clusters: dict[TargetNode, set[str | None]] = {}
        self._sites: dict[TargetNode, dict[str | None, set[str]]] = {}
        self._named_by_cluster: set[TargetNode] = set()

    def named(self, node: TargetNode) -> Target:
        if node not in self._named:
            is_settled = node.target.named_because or node.target.is_workflow
            self._named[node] = node.target if is_settled else self._name(node)
        return self._named[node]

    def _name(self, node: TargetNode) -> Target:
        parent = self.named(node.parent) if node.parent else None
        match = match_layout(self._layout, node.paths)
        if match and (given := match.environment or match.cluster):
            environment = match.environment or words.environment_word(given, self._environments) or given
            reason = f"The layout {match.pattern} names its environment."
        else:
            hints = self._deciding_hints(node, parent)
            environment, reason = settle(hints, self._environments)
            if all(each.is_of_cluster for each in hints):
                self._named_by_cluster.add(node)
        cluster = (match and match.cluster) or self._cluster(node, parent, environment)
        if match and match.app:
            app, app_reason = match.app, f"The layout {match.pattern} names the app."
        else:
            app, app_reason = self._app(node, environment, cluster)
        because = f"{app_reason} {reason}"
        if cluster and cluster.startswith(STAND_IN):
            because += " Its cluster is a stand-in, since git does not describe the real ones."
        return replace(node.target, app=app, environment=environment, cluster=cluster, named_because=because)

    def _deciding_hints(self, node: TargetNode, parent: Target | None) -> list[Hint]:
        firm, weak = self._hints.firm(node), self._hints.weak(node)
        say_production = [each for each in weak if self._environments.says_production(each.environment)]
        if any(self._environments.classify(each.environment) for each in firm):
            return self._in_order_of_spelling(node, [*firm, *say_production])
        if parent and self._inherits(node, parent):
            is_of_cluster = node.parent in self._named_by_cluster
            return [Hint(parent.environment, f"its owner, {parent.label}", is_of_cluster), *say_production]
        if any(not each.is_of_cluster for each in firm):
            return [*firm, *say_production]
        return [*weak, *firm] or self._hints.last_resort(node)

    def _inherits(self, node: TargetNode, parent: Target) -> bool:
        """Not if it goes to a cluster that its owner's environment says nothing about, or is one of several sites."""
        assert node.parent
        if parent.environment == NO_ENVIRONMENT:
            return False
        is_elsewhere = node.own_destination not in (None, parent.cluster)
        if is_elsewhere and (len(self._clusters_under(node.parent)) > 1 or node.parent in self._named_by_cluster):
            return False
        return not self._hints.firm(node) or len(self._sites_under(node.parent)[node.folder]) < 2

    def _clusters_under(self, owner: TargetNode) -> set[str | None]:
        if owner not in self._clusters:
            self._clusters[owner] = {each.destination for each in owner.children} - {None}
        return self._clusters[owner]

    def _sites_under(self, owner: TargetNode) -> dict[str | None, set[str]]:
        """For each folder that its children deploy, the environments that they hint at."""
        if owner not in self._sites:
            sites = self._sites[owner] = defaultdict(set)
            for each in owner.children:
                sites[each.folder].update(hint.environment for hint in self._hints.firm(each)[:1])
        return self._sites[owner]

    def _in_order_of_spelling(self, node: TargetNode, hints: list[Hint]) -> list[Hint]:
        """Of hints that agree, a label gives the name, then the most exact, then the word in the owner's own name."""
        name = node.declared_name or ""
        word = words.environment_word(name, self._environments) or ""
        exact = [each for each in hints if not words.is_environment(each.environment, self._environments)]
        alike = [replace(each, environment=word) for each in hints if self._environments.same(each.environment, word)]
        return [*self._hints.from_label(node), *exact, *alike, *hints]

    def _cluster(self, node: TargetNode, parent: Target | None, environment: str) -> str | None:
        if node.destination:
            return node.destination
        # Where its declaration lies says more than where its files do, which several clusters may share.
        declared = self._places.of_file(node.target.home).cluster if node.declaration else None
        own = declared or self._places.of(node.folder).cluster
        if own and (node.target.delivery == "flux" or own != environment):
            return own
        if parent and not parent.cluster and parent.environment not in (NO_ENVIRONMENT, environment):
            # The sites `east` and `west` may both deploy one `prod` overlay.
            return None if words.is_environment(parent.environment, self._environments) else parent.environment
        return parent.cluster if parent else None

    def _app(self, node: TargetNode, environment: str, cluster: str | None) -> tuple[str, str]:
        name, folder_name = node.target.app, self._places.of(node.folder).app
        if node.declaration:
            if name != folder_name:
                name = words.without_environment(name, environment, self._environments)
                name = (cluster and words.without_word(name, cluster)) or name
            return name, f"The app is named after its {node.declaration.kind}."
        if name:
            is_chart = any(isinstance(each, HelmSource) for each in node.target.sources)
            return self._hints.files.release_name(
                node
            ), f"The app is named after its {'chart' if is_chart else 'files'}."
        folder = node.folder or ""
        name = posixpath.basename(folder) if posixpath.basename(folder) in SHARED_APPS else folder_name or ""
        if not name:
            top = folder.partition("/")[0]
            name = "root" if not top or top in SITE_FOLDERS or self._places.structure.is_place(top) else top
        if name.endswith(environment) and not self._hints.firm(node):
            name = words.without_word(name, environment) or name
        return name, "The app is named after its folder."
