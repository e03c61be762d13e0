"""ECS tasks and Batch jobs that can reach their host, judged under the ids of the same risks in a pod."""

from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules import pods_baseline
from mergeops.integrations.kubernetes.rules.pod_parts import Part
from mergeops.integrations.terraform.rules.arguments import blocks, find, is_true, kind_of, shown

CONTAINERS = {
    "aws_ecs_task_definition": "container_definitions",
    "aws_batch_job_definition": "container_properties",
    "module/ecs/service": "container_definitions.*",
}
HOST_MODES = {"network_mode": "network", "pid_mode": "processes", "ipc_mode": "shared memory"}


def containers(resource: Resource) -> Iterator[Violation]:
    if kind_of(resource) not in CONTAINERS:
        return
    for at, container in blocks(resource.body, CONTAINERS[kind_of(resource)]):
        name = container["name"] if type(container.get("name")) is str else ""
        label = f"Container `{name}`" if name else "The container"
        if is_true(container.get("privileged")):
            message = f"{label} runs privileged, which gives it control of its host."
            yield Violation("pods/privileged", "critical", (*at, "privileged"), message, name, fix="false")
        if str(container.get("user")).partition(":")[0] in ("0", "root"):
            message = f"{label} runs as root, so an escape from the container is root on its host."
            yield Violation("pods/run-as-root", "medium", (*at, "user"), message, name)
        for field, capability in find(container, "linuxParameters.capabilities.add", at):
            if isinstance(capability, str) and capability not in pods_baseline.DEFAULT_CAPABILITIES:
                message = f"{label} adds the capability {shown(capability)}, which is beyond the default set."
                is_total = capability in ("ALL", "SYS_ADMIN")
                yield Violation(
                    "pods/capabilities", "high" if is_total else "medium", field, message, name + capability
                )


def host_access(resource: Resource) -> Iterator[Violation]:
    if resource.kind != "aws_ecs_task_definition":
        return
    for argument, what in HOST_MODES.items():
        if resource.body.get(argument) == "host":
            yield Violation("pods/host-namespace", "high", (argument,), f"The task shares its host's {what}.", argument)
    for field, path in find(resource.body, "volume.host_path"):
        if type(path) is str:
            yield pods_baseline.host_path(Part("", "The task", Node(resource.body)), Node(path, field), False)


RULES = RuleSet("terraform", state=[containers, host_access])
