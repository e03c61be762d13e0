"""What the restricted Pod Security Standard of Kubernetes 1.34 adds to the baseline.

Leaving a setting out is `low`; turning it off is `medium`. In 1.34 a user namespace (`hostUsers: false`) excuses
nothing unless an alpha feature gate is on, so it excuses nothing here.
"""

from collections.abc import Iterator

from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.pod_parts import Part, Pod, pod_of
from mergeops.integrations.kubernetes.rules.pods_baseline import DEFAULT_CAPABILITIES

ALLOWED_VOLUME_TYPES = {
    "configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image", "persistentVolumeClaim", "projected", "secret",
}  # fmt: skip


def restricted(resource: Resource) -> Iterator[Violation]:
    if not (pod := pod_of(resource)):
        return
    yield from _volume_types(pod)
    yield from root_user(pod.spec.security_context)
    for container in pod.containers:
        context = container.security_context
        yield from root_user(context)
        if _is_unset(pod, context, "runAsNonRoot"):
            message = f"{context.label} does not set `runAsNonRoot`, so its image decides whether it runs as root."
            yield Violation("pods/run-as-non-root", "low", context.node.at("runAsNonRoot").path, message, context.name)
        if not pod.is_windows:
            yield from privilege_escalation(context)
            yield from _capabilities(context)
            yield from _linux_omissions(pod, context)


def root_user(context: Part) -> Iterator[Violation]:
    if (user := context.node.at("runAsUser")).text == "0":
        message = f"{context.label} runs as root, so an escape from the container is root on the node."
        yield Violation("pods/run-as-root", "medium", user.path, message, context.name)
    if (non_root := context.node.at("runAsNonRoot")).is_false:
        message = f"{context.label} turns `runAsNonRoot` off, so it may run as root."
        yield Violation("pods/run-as-non-root", "medium", non_root.path, message, context.name, fix="true")


def privilege_escalation(context: Part) -> Iterator[Violation]:
    if (allowed := context.node.at("allowPrivilegeEscalation")).is_true:
        message = f"{context.label} allows privilege escalation, so a setuid program can make it root."
        # The API server refuses `false` on a privileged container.
        fix = None if context.node.at("privileged").is_true else "false"
        yield Violation("pods/privilege-escalation", "medium", allowed.path, message, context.name, fix)


def _linux_omissions(pod: Pod, context: Part) -> Iterator[Violation]:
    if not (escalation := context.node.at("allowPrivilegeEscalation")).text:
        message = f"{context.label} leaves `allowPrivilegeEscalation` on, so a setuid program can make it root."
        yield Violation("pods/privilege-escalation", "low", escalation.path, message, context.name)
    if _is_unset(pod, context, "seccompProfile", "type"):
        message = f"{context.label} has no seccomp profile, so it may make any system call."
        yield Violation("pods/seccomp-unset", "low", context.node.at("seccompProfile").path, message, context.name)


def _is_unset(pod: Pod, context: Part, *setting: str) -> bool:
    return not context.node.at(*setting).text and not pod.spec.security_context.node.at(*setting).text


def _capabilities(context: Part) -> Iterator[Violation]:
    capabilities = context.node.at("capabilities")
    if "ALL" not in capabilities.at("drop").texts:
        message = f"{context.label} does not drop `ALL` capabilities, so it keeps the runtime's default set."
        yield Violation("pods/drop-capabilities", "low", capabilities.at("drop").path, message, context.name)
    for added in capabilities.at("add"):
        # Any other capability breaks the baseline, and is reported there.
        if added.text in DEFAULT_CAPABILITIES and added.text != "NET_BIND_SERVICE":
            message = f"{context.label} adds the capability `{added.text}`, which the restricted standard forbids."
            yield Violation("pods/drop-capabilities", "low", added.path, message, f"{context.name}:{added.text}")


def _volume_types(pod: Pod) -> Iterator[Violation]:
    for volume in pod.spec.node.at("volumes"):
        name = volume.at("name").text
        for source in volume:
            if isinstance(source.value, dict) and source.key not in {*ALLOWED_VOLUME_TYPES, "hostPath"}:
                message = f"Volume `{name}` mounts `{source.key}` storage directly, not through a claim."
                yield Violation("pods/volume-type", "low", source.path, message, f"{name}:{source.key}")


RULES = RuleSet(
    "kubernetes",
    {
        "pods/run-as-root": "A pod or container runs as user 0.",
        "pods/run-as-non-root": "A container is not required to run as a user other than root.",
        "pods/privilege-escalation": "A container may gain privileges.",
        "pods/drop-capabilities": "A container keeps capabilities other than NET_BIND_SERVICE.",
        "pods/seccomp-unset": "A container has no seccomp profile.",
        "pods/volume-type": "A pod uses a volume type that the restricted standard forbids.",
    },
    state=[restricted],
)
