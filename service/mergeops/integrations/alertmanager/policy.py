"""Denies a silence or a test alert that reaches too far, and any command that would make one some other way."""

from collections.abc import Iterator

import re2

from mergeops.contracts.policy import Proposal
from mergeops.core.clusters import covers
from mergeops.core.resources import leaves
from mergeops.integrations.alertmanager.actions.base import AlertmanagerAction

WRITES_TO_ALERTMANAGER = re2.compile(r"amtool .*(silence|alert) .*\b(add|expire|import|update)\b|/api/v[12]/silence")
USE_THE_OPS = "Use alertmanager.silence, which is previewed and ends within 24 hours."
BY_COMMAND = f"It runs a command that makes or ends silences or alerts. {USE_THE_OPS}"


def muting_denials(proposal: Proposal) -> Iterator[str]:
    catalog, binding = proposal.comparison.head, proposal.scope.binding
    for action in proposal.actions:
        # These are the fields of the ops that run a command in a pod.
        if writes_to_alertmanager(action.model_dump(include={"command", "env"})):
            yield BY_COMMAND
        if isinstance(action, AlertmanagerAction):
            yield from action.denials()
            reached = (each.namespace or "" for each in action.touches(catalog, None))
            if binding and not all(covers(binding.namespaces, each) for each in reached):
                yield "Its `namespace` label must keep it within the namespaces that this repository may change."


def writes_to_alertmanager(parts: object) -> bool:
    words = " ".join(str(value) for _, value in leaves(parts))
    return bool(WRITES_TO_ALERTMANAGER.search(" ".join(words.split())))
