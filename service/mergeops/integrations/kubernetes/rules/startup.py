"""Finds containers that are valid and still cannot start, or are killed once they run."""

import posixpath
import re
from collections.abc import Iterator

from mergeops.contracts.node import Node
from mergeops.contracts.rule import RuleSet, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.pod_parts import Part, pod_of
from mergeops.kube.quantities import quantity

ROOT_REFUSED = "harm/root-refused"
COMMAND = "harm/command"
HEAP = "harm/heap-above-limit"
PORT_CLASH = "harm/port-clash"
CUT_SHORT = "harm/shutdown-cut-short"

SHELLS = frozenset({"sh", "bash", "ash", "dash", "zsh"})
SCRIPT_FLAG = re.compile(r"-[a-z]*c[a-z]*")
ONE_WORD = re.compile(r"[\w./][\w./-]*")
FLAG_WITH_VALUE = re.compile(r"--?[A-Za-z][\w.-]* +\S.*")
# Where a command may stand in a container, and what follows if it cannot be run.
COMMANDS = {
    ("command",): "the container cannot start",
    ("readinessProbe", "exec", "command"): "the pod never becomes ready",
    ("startupProbe", "exec", "command"): "the container never counts as started",
    ("livenessProbe", "exec", "command"): "the probe cannot run",
    ("lifecycle", "postStart", "exec", "command"): "the container is killed as it starts",
    ("lifecycle", "preStop", "exec", "command"): "the hook cannot run",
}
JAVA_HEAP = re.compile(r"(?<![\w-])-Xm([sx])(\d{1,15})([kKmMgGtT]?)\b")
NODE_HEAP = re.compile(r"--max[-_]old[-_]space[-_]size=(\d{1,15})\b")
HEAP_UNITS = {unit: 1024**power for power, unit in enumerate(["", "k", "m", "g", "t"])}
SLEEP = re.compile(r"(?:\S*sh -c )?(?:\S*/)?sleep (\d{1,9})s?")
DEFAULT_GRACE_SECONDS = 30


def refused_root(resource: Resource) -> Iterator[Violation]:
    pod = pod_of(resource)
    if not pod or pod.is_windows:
        return
    for container in pod.containers:
        contexts = (container.security_context.node, pod.spec.security_context.node)
        user, non_root = (
            next((each.at(key) for each in contexts if each.at(key).text), Node(None))
            for key in ("runAsUser", "runAsNonRoot")
        )
        if user.text == "0" and non_root.is_true:
            message = (
                f"{container.label} runs as user 0 under `runAsNonRoot: true`, so the kubelet refuses to start it."
            )
            yield Violation(ROOT_REFUSED, "high", user.path, message, container.name, in_plan="failure")


def unsplit_commands(resource: Resource) -> Iterator[Violation]:
    """No shell splits a command into words. A message never quotes one, since it may hold a password."""
    pod = pod_of(resource)
    for container in pod.containers if pod and not pod.is_windows else ():
        for path, effect in COMMANDS.items():
            program = container.node.at(*path, 0)
            if len(program.text.split()) > 1 and not program.is_placeholder and "\\" not in program.text.split()[0]:
                message = (
                    f"The first item of `{'.'.join(path)}` in container `{container.name}` has spaces, and all of it "
                    f"is taken as the program's name, so {effect}. Make each word an item of its own."
                )
                subject = f"{container.name}:{path[0]}"
                yield Violation(COMMAND, "high", program.path, message, subject, in_plan="warning")
        yield from _misplaced_words(container)


def _misplaced_words(container: Part) -> Iterator[Violation]:
    command = list(container.node.at("command"))
    words = [*command, *container.node.at("args")]
    shell, flag, script, *dropped = [each.text for each in words] + [""] * (3 - len(words))
    if dropped and posixpath.basename(shell) in SHELLS and SCRIPT_FLAG.fullmatch(flag) and ONE_WORD.fullmatch(script):
        message = (
            f"The shell of container `{container.name}` runs only the one word after `{flag}`, and drops the items "
            "that follow. Write the whole command as one item."
        )
        yield Violation(COMMAND, "medium", words[2].path, message, f"{container.name}:script", in_plan="warning")
    if runs_shell(container):
        return
    for word in words[bool(command) :]:
        if FLAG_WITH_VALUE.fullmatch(word.text):
            flag = word.text.split()[0]
            message = (
                f"Container `{container.name}` gets `{flag}` and what follows it as one argument, which most programs "
                "refuse. Join them with `=`, or make each an item of its own."
            )
            yield Violation(COMMAND, "medium", word.path, message, f"{container.name}:{flag}", in_plan="warning")


def runs_shell(container: Part) -> bool:
    """Whether a shell or a script may read the container's arguments again."""
    words = [*container.node.at("command").texts, *container.node.at("args").texts[:2]]
    return any(posixpath.basename(word) in SHELLS or word.endswith(".sh") or word == "-c" for word in words)


def oversized_heaps(resource: Resource) -> Iterator[Violation]:
    pod = pod_of(resource)
    for container in pod.containers if pod else ():
        limit = container.node.at("resources", "limits", "memory")
        settings = [each.at("value") for each in container.node.at("env")]
        settings += [*container.node.at("command"), *container.node.at("args")]
        for setting in settings:
            heaps = _heaps(setting.text)
            most, least = heaps.get("x"), heaps.get("s")
            largest = most or least
            if most and least and least[1] > most[1]:
                message = f"{container.label} sets `{least[0]}` above `{most[0]}`, so Java refuses to start."
            elif largest and largest[1] > (quantity(limit.text) or largest[1]):
                message = (
                    f"{container.label} may grow its heap to `{largest[0]}`, above its memory limit of {limit.text}, "
                    "so it is killed before it collects garbage."
                )
            else:
                continue
            yield Violation(HEAP, "medium", setting.path, message, container.name, in_plan="warning")


def _heaps(text: str) -> dict[str, tuple[str, int]]:
    """The flag and the bytes of the initial size, `s`, and of the largest, `x`. The last flag of each counts."""
    heaps = {}
    for found in JAVA_HEAP.finditer(text):
        heaps[found[1]] = (found[0], int(found[2]) * HEAP_UNITS[found[3].lower()])
    for found in NODE_HEAP.finditer(text):
        heaps["x"] = (found[0], int(found[1]) * HEAP_UNITS["m"])
    return heaps


def clashing_ports(resource: Resource) -> Iterator[Violation]:
    pod = pod_of(resource)
    owners: dict[tuple[str, str], str] = {}
    for container in pod.containers if pod else ():
        if container.node.key != "containers" and container.node.at("restartPolicy").text != "Always":
            continue
        for port in container.node.at("ports"):
            number, protocol = port.at("containerPort"), port.at("protocol").text or "TCP"
            owner = owners.setdefault((number.text, protocol), container.name)
            if owner != container.name and number.text.isdecimal():
                message = (
                    f"Containers `{owner}` and `{container.name}` both declare port {number.text}. They share one "
                    "network, so if both listen there, the second fails."
                )
                yield Violation(PORT_CLASH, "low", number.path, message, number.text, in_plan="warning")


def hooks_beyond_grace(resource: Resource) -> Iterator[Violation]:
    pod = pod_of(resource)
    if not pod:
        return
    grace = pod.spec.node.at("terminationGracePeriodSeconds").text or str(DEFAULT_GRACE_SECONDS)
    for container in pod.containers:
        command = container.node.at("lifecycle", "preStop", "exec", "command")
        sleep = SLEEP.fullmatch(" ".join(command.texts))
        if sleep and int(sleep[1]) > (quantity(grace) or int(sleep[1])):
            message = (
                f"{container.label} sleeps {sleep[1]} s before it stops, but the pod's grace period is {grace} s, "
                "so it is killed with no time to shut down. Raise `terminationGracePeriodSeconds`."
            )
            yield Violation(CUT_SHORT, "medium", command.path, message, container.name, in_plan="warning")


RULES = RuleSet(
    "kubernetes",
    {
        ROOT_REFUSED: "A container runs as user 0 under `runAsNonRoot`, so it is never started.",
        COMMAND: "A command's words are not split as the container runtime needs them.",
        HEAP: "A Java or Node.js heap may grow beyond the container's memory limit.",
        PORT_CLASH: "Two containers of one pod declare the same port.",
        CUT_SHORT: "A `preStop` hook sleeps for longer than the pod's grace period.",
    },
    state=[refused_root, unsplit_commands, oversized_heaps, clashing_ports, hooks_beyond_grace],
)
