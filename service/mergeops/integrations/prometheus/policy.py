"""Keeps a plan's PromQL conditions to what the repository may read, and to where they can be checked."""

from collections.abc import Iterator

from mergeops.contracts.policy import Proposal
from mergeops.core.clusters import matches
from mergeops.integrations.prometheus import promql
from mergeops.integrations.prometheus.checks import ConditionHolds


def conditions_in_scope(proposal: Proposal) -> Iterator[str]:
    scope = proposal.scope
    patterns = scope.binding.readable_namespaces if scope.binding else ["*"]
    for each in () if scope.is_local else proposal.added_checks:
        if not isinstance(each, ConditionHolds):
            continue
        if not each.cluster or (scope.holds(each.cluster) and not scope.clusters[each.cluster].prometheus):
            yield "The server's settings give no `prometheus` address here, so the condition could never be checked."
        named = (name for node in promql.nodes(promql.parse(each.query)) for name in promql.namespaces_named(node))
        for name in (name for name in named if not matches(name, patterns)):
            yield f"The condition reads the namespace {name}, which is outside this repository's scope."
