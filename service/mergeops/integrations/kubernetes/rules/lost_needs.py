"""Finds a pod that gives up something which the rest of its manifest, or of its target, still counts on."""

import re
from collections.abc import Iterator

from mergeops.contracts.node import Node, annotations, body
from mergeops.contracts.references import each_at
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.listening_ports import MOVED_PORT
from mergeops.integrations.kubernetes.rules.pod_parts import Pod, pod_of, settings_of

LOST_RIGHTS = "harm/lost-rights"
LOST_TOLERATION = "harm/lost-toleration"
LOOPBACK = "harm/loopback"
CLOUD_IDENTITIES = ("eks.amazonaws.com/role-arn", "iam.gke.io/gcp-service-account", "azure.workload.identity/client-id")
EVERY_ADDRESS = r"(?:0\.0\.0\.0|\[::\]|(?<==)|^)"


def lost_needs(step: Transition) -> Iterator[Violation]:
    old, new = (pod_of(each) if each else None for each in (step.before, step.after))
    if old and new:
        yield from _lost_rights(old, new, step)
        yield from _lost_tolerations(old.spec.node, new.spec.node)
        yield from _moved_to_loopback(old, new)
        yield from _lost_scrape_port(old, new)


def _lost_rights(old: Pod, new: Pod, step: Transition) -> Iterator[Violation]:
    account, now = _account(old), new.spec.node
    mounted = now.at("automountServiceAccountToken")
    loses_token = mounted.is_false and not old.spec.node.at(mounted.key).is_false
    if _account(new) == account and not loses_token:
        return
    pods = (pod_of(each) for each in step.all_after)
    grants = [each for each in step.all_after if _binds(each, account)]
    roles = [
        each
        for each in step.all_after
        if (each.kind, each.name) == ("ServiceAccount", account) and any(map(annotations(each).at, CLOUD_IDENTITIES))
    ]
    if _account(new) == "default" and (grants or roles) and all(_account(each) != account for each in pods if each):
        giver = (grants or roles)[0].label
        message = f"The pod now runs as `default`, and no longer has the rights that {giver} gives to `{account}`."
        yield Violation(LOST_RIGHTS, "medium", now.at("serviceAccountName").path, message, in_plan="warning")
    if loses_token and grants and "serviceAccountToken" not in str(now.at("volumes").value):
        message = f"The pod gets no token any more, so it cannot use the rights that {grants[0].label} gives it."
        yield Violation(LOST_RIGHTS, "medium", mounted.path, message, "token", in_plan="warning")


def _account(pod: Pod) -> str:
    return pod.spec.node.at("serviceAccountName").text or pod.spec.node.at("serviceAccount").text or "default"


def _binds(binding: Resource, account: str) -> bool:
    """A security context constraint is for admission, and needs no token."""
    subjects = body(binding).at("subjects") if binding.kind.endswith("RoleBinding") else ()
    is_named = any((each.at("kind").text, each.at("name").text) == ("ServiceAccount", account) for each in subjects)
    return is_named and not re.search("scc|psp", body(binding).at("roleRef", "name").text)


def _lost_tolerations(old: Node, new: Node) -> Iterator[Violation]:
    """Nodes that are set aside for some pods mostly have a taint and a label of the same name or value."""
    placement = [new.at("nodeSelector").value, new.at("affinity", "nodeAffinity").value]
    if placement != [old.at("nodeSelector").value, old.at("affinity", "nodeAffinity").value]:
        return
    for toleration in old.at("tolerations"):
        key, value = toleration.at("key").text, toleration.at("value").text
        is_for_these_nodes = repr(key) in str(placement) or (value != "true" and repr(value) in str(placement))
        if key and is_for_these_nodes and not any(_tolerates(each, toleration) for each in new.at("tolerations")):
            message = (
                f"The pod no longer tolerates the taint `{key}`, but still asks for the nodes that likely have it."
            )
            yield Violation(LOST_TOLERATION, "medium", new.at("tolerations").path, message, key, in_plan="warning")


def _tolerates(toleration: Node, earlier: Node) -> bool:
    keys = ("key", "effect") if toleration.at("operator").text == "Exists" else ("key", "effect", "value")
    return all(toleration.at(key).text in ("", earlier.at(key).text) or not earlier.at(key) for key in keys)


def _moved_to_loopback(old: Pod, new: Pod) -> Iterator[Violation]:
    """On the node's network, the kubelet reaches a loopback address too."""
    earlier = {each.name: [word.text for word in settings_of(each.node)] for each in old.containers}
    for container in () if new.spec.node.at("hostNetwork").is_true else new.containers:
        ports = {each.text for each in each_at(container.node, "ports.*.containerPort")}
        for setting in settings_of(container.node):
            found = re.fullmatch(r"(.*)(?:127\.0\.0\.1|localhost)(:(\d+))", setting.text)
            was = found and re.compile(re.escape(found[1]) + EVERY_ADDRESS + found[2])
            if found and was and found[3] in ports and any(map(was.fullmatch, earlier.get(container.name, ()))):
                message = f"{container.label} now listens on loopback, where no Service or probe reaches {found[3]}."
                yield Violation(LOOPBACK, "medium", setting.path, message, container.name, in_plan="warning")


def _lost_scrape_port(old: Pod, new: Pod) -> Iterator[Violation]:
    was, now = (each.annotations.at("prometheus.io/port") for each in (old, new))
    before, after = (
        {port.text: port for each in pod.containers for port in each_at(each.node, "ports.*.containerPort")}
        for pod in (old, new)
    )
    if now.text.isdecimal() and after and was.text in before and now.text not in after:
        message = f"`prometheus.io/port` is {now.text}, but the pod has {', '.join(after)}. Scrapes are likely to fail."
        moved = after[min(after.keys() - before.keys() or after)]
        yield Violation(MOVED_PORT, "medium", (moved if was.text == now.text else now).path, message, in_plan="warning")


RULES = RuleSet(
    "kubernetes",
    {
        LOST_RIGHTS: "A pod loses the ServiceAccount or the token through which it has its rights.",
        LOST_TOLERATION: "A pod stops tolerating the taint of the nodes that it asks for.",
        LOOPBACK: "A container starts to listen on loopback alone, on a port that it offers to others.",
    },
    change=[lost_needs],
)
