"""NetworkPolicies that shut off a Service, or keep a pod from DNS."""

import re
from collections.abc import Iterator

from mergeops.core.resources import dig
from mergeops.core.severity import Severity
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SYMPTOM, Cause, FaultyField
from mergeops.investigate.clues.exits import last_words, quoted
from mergeops.investigate.clues.services import known_workloads, served
from mergeops.investigate.signals.handoff import peer_pods
from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import mismatches, some, who
from mergeops.kube.objects import Object, each_at, labels_of, title_of
from mergeops.kube.pod_specs import port_number, serving_containers, template_of
from mergeops.kube.selectors import selects

DNS_PORT = 53
CANNOT_RESOLVE = re.compile(r"(?i)resolv|name resolution|lookup |bad address|EAI_AGAIN|UnknownHost|no such host")


def dns_blocked(signals: Signals) -> Iterator[Cause]:
    """NetworkPolicies that keep a failing container from DNS."""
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
                [FaultyField(each, ("spec", "egress")) for each in policies],
                log=signals.log(container),
                confidence=INFERRED,
                part=container.name,
            )


def service_blocked(signals: Signals) -> Iterator[Cause]:
    """NetworkPolicies that let nothing reach a Service's pods."""
    for service, behind in served(signals):
        template, entries = template_of(behind[0]), each_at(service, "spec", "ports")
        containers, policies = (
            serving_containers(template["spec"]),
            isolating(signals.all("NetworkPolicy"), labels_of(template), "Ingress"),
        )
        ports = [
            (port, each.get("protocol", "TCP"))
            for each in entries
            if (port := port_number(each["targetPort"], containers))
        ]
        if not policies or not ports or template["spec"].get("hostNetwork"):
            continue
        # To close some of a Service's ports is a choice. To close all of them leaves it with no use.
        rules = [rule for policy in policies for rule in each_at(policy, "spec", "ingress")]
        open_rules = [rule for rule in rules if any(opens(rule, *port, containers) for port in ports)]
        proof = [_no_other_policy(signals, labels_of(template), policies)]
        blamed = [
            FaultyField(each, ("spec", "ingress") if each_at(each, "spec", "ingress") else ("spec",))
            for each in policies
        ]
        confidence = INFERRED
        if not open_rules:
            allowed = {entry.get("port", entry.get("protocol")) for rule in rules for entry in each_at(rule, "ports")}
            problem = f"only port {some(allowed)} is open" if allowed else "no rule lets anything in"
            problem += f", and its pods serve on {some(port for port, _ in ports)}."
        elif absent := _absent_peers(signals, open_rules):
            slips = _slips(signals, open_rules)
            problem = f"only {some(absent)} may connect, and there are none."
            problem += f" There are pods with {some(slips)}." if slips else ""
            proof += map(facts.absent, absent)
            confidence = INFERRED if slips else SYMPTOM
        else:
            continue
        message = f"Nothing can reach {title_of(service)} through {some(map(title_of, policies))}: {problem}"
        severity: Severity = "high" if confidence == INFERRED else "medium"
        yield Cause(
            "network-policy", title_of(service), message, proof, blamed, confidence=confidence, severity=severity
        )


def _no_other_policy(signals: Signals, labels: dict[str, str], policies: list[Object]) -> facts.Fact:
    titles = set(map(title_of, policies))
    return facts.Fact(
        Query("NetworkPolicy", signals.namespace),
        f"Only {some(titles)} decides what reaches those pods",
        lambda fresh: set(map(title_of, isolating(fresh, labels, "Ingress"))) == titles,
    )


def _absent_peers(signals: Signals, rules: list[Object]) -> list[Query]:
    """Empty if anyone may connect, or might. A workload that is at rest counts."""
    absent = []
    for peer in (peer for rule in rules for peer in each_at(rule, "from") or [{}]):
        pods = peer_pods(peer, signals.namespace)
        if not pods or signals.found.get(pods.query) != []:
            return []
        templates = map(template_of, known_workloads(signals)) if pods.namespace == signals.namespace else ()
        if any(selects(peer["podSelector"], labels_of(each)) for each in templates):
            return []
        absent.append(pods.query)
    return absent


def _slips(signals: Signals, rules: list[Object]) -> list[str]:
    selectors = [dig(peer, "podSelector", "matchLabels") or {} for rule in rules for peer in rule["from"]]
    templates = [labels_of(template_of(each)) for each in known_workloads(signals)]
    missed = (mismatches(selector, labels) for selector in selectors for labels in templates)
    return [str(each[0]) for each in missed if len(each) == 1 and each[0].is_slip]


def isolating(policies: list[Object], labels: dict[str, str], direction: str) -> list[Object]:
    """With none, all traffic passes. With any, only what one of their rules allows."""
    directed = (each for each in policies if direction in each_at(each, "spec", "policyTypes"))
    return [each for each in directed if selects(each["spec"].get("podSelector") or {}, labels)]


def opens(rule: Object, port: int, protocol: str, containers: list[Object]) -> bool:
    def covers(entry: Object) -> bool:
        first = port_number(entry.get("port", port), containers)
        return entry.get("protocol", "TCP") == protocol and bool(first and first <= port <= entry.get("endPort", first))

    return not rule.get("ports") or any(map(covers, rule["ports"]))
