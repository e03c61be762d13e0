"""Denies a taint that would evict a node's pods without a drain."""

from collections.abc import Iterator

from mergeops.contracts.policy import Proposal
from mergeops.core.resources import dig, items_at


def evicting_taints(proposal: Proposal) -> Iterator[str]:
    for touch in (each.touch for each in proposal.live_effects if each.touch.kind == "Node"):
        had, has = ([each for _, each in items_at(body, "spec", "taints")] for body in (touch.before, touch.body))
        if any(dig(each, "effect") == "NoExecute" and each not in had for each in has):
            yield f"It taints {touch} with NoExecute, which evicts pods whatever their budgets. Drain it instead."
