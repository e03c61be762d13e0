"""NetworkPolicies that keep a failing container from DNS."""

import re
from collections.abc import Iterator

from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, Blame, Cause
from mergeops.investigate.clues.exits import last_words, quoted
from mergeops.investigate.clues.policies import isolating, opens
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import some, who
from mergeops.kube.objects import each_at, labels_of, title_of

DNS_PORT = 53
CANNOT_RESOLVE = re.compile(r"(?i)resolv|name resolution|lookup |bad address|EAI_AGAIN|UnknownHost|no such host")


def analyse(signals: Signals) -> Iterator[Cause]:
    for workload, container in signals.failing_containers():
        policies = isolating(signals.all("NetworkPolicy"), labels_of(container.pod), "Egress")
        rules = (rule for each in policies for rule in each_at(each, "spec", "egress"))
        lines = last_words(signals, container)
        if (
            policies
            and any(map(CANNOT_RESOLVE.search, lines))
            and not any(opens(each, DNS_PORT, "UDP", []) for each in rules)
        ):
            yield Cause(
                "network-policy",
                workload.title,
                f"{who(workload, container)} cannot resolve names: {some(map(title_of, policies))} allows no egress "
                f"to UDP port {DNS_PORT}.{quoted(lines)}",
                [facts.field(each, "spec") for each in policies],
                [Blame(each, ("spec", "egress")) for each in policies],
                log=signals.log(container),
                confidence=INFERRED,
                part=container.name,
            )
