"""Gives each node of the graph its app, environment and cluster.

The config's `layout` settles them where it matches. Otherwise the environment comes from the node's own signs: a
label, its values files, the folders that it is in, its cluster. With none, it is its owner's. A word in a name is
a sign only where it is no part of the app's own name.
"""

import posixpath
from collections.abc import Sequence
from dataclasses import replace

from mergeops.apps.catalog import words
from mergeops.apps.catalog.nodes import Node
from mergeops.apps.catalog.own_signs import OwnSigns, values_files_of
from mergeops.apps.catalog.patterns import LayoutMatch, match_layout
from mergeops.apps.catalog.signs import Sign, settle
from mergeops.apps.catalog.structure import Structure
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.core.environments import Environments


class Naming:
    def __init__(
        self, nodes: Sequence[Node], structure: Structure, environments: Environments, layout: Sequence[str]
    ) -> None:
        self._environments, self._layout = environments, layout
        self._signs = OwnSigns(nodes, structure, environments)
        self._named: dict[Node, Target] = {}

    def named(self, node: Node) -> Target:
        if node not in self._named:
            is_settled = node.target.named_because or node.target.is_workflow
            self._named[node] = node.target if is_settled else self._name(node)
        return self._named[node]

    def _name(self, node: Node) -> Target:
        parent = self.named(node.parent) if node.parent else None
        match = match_layout(self._layout, layout_paths(node))
        if match and (given := match.environment or self._cluster_as_environment(match)):
            environment, reason = given, f"The layout {match.pattern} names its environment."
        else:
            environment, reason = settle(self._all_signs(node, parent), self._environments)
        cluster = (match and match.cluster) or self._cluster(node, parent, environment)
        if match and match.app:
            app, app_reason = match.app, f"The layout {match.pattern} names the app."
        else:
            app, app_reason = self._app(node, environment, cluster)
        because = f"{app_reason} {reason}"
        return replace(node.target, app=app, environment=environment, cluster=cluster, named_because=because)

    def _cluster_as_environment(self, match: LayoutMatch) -> str | None:
        return match.cluster and (words.environment_word(match.cluster, self._environments) or match.cluster)

    def _all_signs(self, node: Node, parent: Target | None) -> list[Sign]:
        environments = self._environments
        firm, weak = self._signs.firm(node), self._signs.weak(node)
        # Whatever says production is heard, so that a doubt never ends on the side of less care.
        warnings = [each for each in weak if environments.says_production(each.environment)]
        if any(environments.classify(each.environment) for each in firm):
            return self._in_order_of_spelling(node, [*firm, *warnings])
        inherited = []
        if parent and parent.environment != NO_ENVIRONMENT and not self._goes_elsewhere(node):
            inherited = [Sign(parent.environment, f"its owner, {parent.label}")]
        if inherited and not (firm and parent and self._is_one_of_several_sites(node, firm[0])):
            return [*inherited, *warnings]
        if any(not each.is_of_cluster for each in firm):
            return [*firm, *warnings]
        return [*weak, *firm] or self._signs.last_resort(node)

    def _in_order_of_spelling(self, node: Node, signs: list[Sign]) -> list[Sign]:
        """Of signs that agree, the most exact gives the name, and then the one that the owner's own name has."""
        name = node.target.controller.name if node.target.controller else ""
        word = words.environment_word(name, self._environments)
        exact = [each for each in signs if not words.is_environment(each.environment, self._environments)]
        alike = [each for each in signs if word and self._environments.same(each.environment, word)]
        labelled = [each for each in signs if each in self._signs.from_label(node)]
        return [*labelled, *exact, *(replace(each, environment=word or "") for each in alike), *signs]

    def _goes_elsewhere(self, node: Node) -> bool:
        """An owner in `dev` says nothing about another cluster that its child names."""
        is_remote = bool(node.target.controller and node.target.controller.destination)
        return is_remote and self._signs.deploys_to_several_clusters(node)

    def _is_one_of_several_sites(self, node: Node, sign: Sign) -> bool:
        """Whether its owner deploys the same folder again, under another site's name."""
        assert node.parent
        twins = (each for each in node.parent.children if each is not node and each.folder == node.folder)
        return any(other.environment != sign.environment for each in twins for other in self._signs.firm(each)[:1])

    def _cluster(self, node: Node, parent: Target | None, environment: str) -> str | None:
        if node.destination:
            return node.destination
        own = self._signs.cluster_folder(node)
        if own and (node.target.delivery == "flux" or own != environment):
            return own
        if parent and not parent.cluster and parent.environment != NO_ENVIRONMENT:
            # The sites `east` and `west` may both deploy one `prod` overlay.
            is_other_site = not words.is_environment(parent.environment, self._environments)
            return parent.environment if is_other_site and parent.environment != environment else None
        return parent.cluster if parent else None

    def _app(self, node: Node, environment: str, cluster: str | None) -> tuple[str, str]:
        target, folder_name = node.target, self._signs.app_folder(node)
        if node.declaration:
            name, reason = target.app, f"The app is named after its {node.declaration.kind}."
            if name != folder_name:
                name = words.without_environment(name, environment, self._environments)
                name = (cluster and words.without_word(name, cluster)) or name
            return name, reason
        if target.app:
            return self._signs.release_name(node), "The app is named after its chart."
        name = folder_name or next(filter(None, (node.folder or "").split("/")), "root")
        if not folder_name and self._signs.is_place(name):
            name = "root"
        if environment != NO_ENVIRONMENT and name.endswith(environment) and not self._signs.firm(node):
            name = words.without_word(name, environment) or name
        return name, "The app is named after its folder."


def layout_paths(node: Node) -> list[str]:
    """The paths of a node that a layout pattern may match, the most telling first."""
    paths = [*reversed(values_files_of(node)), node.folder, node.target.home]
    return [posixpath.normpath(each) for each in paths if each]
