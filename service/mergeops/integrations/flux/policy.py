"""What no plan may ask of Flux. The binding itself is enforced on what each op touches."""

from collections import Counter
from collections.abc import Iterator

from mergeops.contracts.policy import Proposal
from mergeops.integrations.flux.actions.base import ANY, FluxAction


def denials(proposal: Proposal) -> Iterator[str]:
    actions = [each for each in proposal.actions if isinstance(each, FluxAction)]

    # Steps do not wait for Flux, and all checks run at the end, so two ops on one object could not both be proved.
    for (_, address), count in Counter((each.cluster, each.address) for each in actions).items():
        if count > 1:
            yield f"It has {count} Flux ops on {address}. Give each a plan of its own."

    # An op of unknown reach touches `*`, which the binding denies, also after the merge. This gives the cause.
    binding = proposal.scope.binding
    if binding and not (ANY in binding.namespaces and ANY in binding.cluster_kinds):
        for action in actions:
            if action.reach and (cause := action.reach.unbounded):
                yield f"{action.op} needs a binding to every namespace and cluster-wide kind: {cause}."
