"""A container that crashes because its pod's settings keep it from a file."""

import re
from collections.abc import Iterator

from mergeops.apps.fields import Selector
from mergeops.core.resources import dig
from mergeops.investigate.cause import INFERRED, Blame, Cause, blame_container, blame_template
from mergeops.investigate.clues.exits import keeps_crashing, last_words, quoted
from mergeops.investigate.clues.mounts import generated_from, mount_of
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import who

# The last error is often only a result of this one. One from long before the end was survived.
NEAR_THE_END = 8
READ_ONLY = re.compile(r"(?i)read-only file system(?!\?)|No usable temporary directory")
DENIED = re.compile(r"(?i)permission denied|operation not permitted|AccessDeniedException")
PATH = re.compile(r"(?<![\w/:.])/[\w.@+-][\w./@+-]*")


def analyse(signals: Signals) -> Iterator[Cause]:
    for workload, container in signals.failing_containers():
        log = signals.log(container)
        if not log or not container.is_crashing(signals.now):
            continue
        for line in reversed(log.text.splitlines()[-NEAR_THE_END:]):
            judge = _read_only if READ_ONLY.search(line) else _denied if DENIED.search(line) else None
            if judge and (paths := PATH.findall(line)) and (found := judge(workload, container, paths[-1])):
                problem, blamed = found
                lines = list(dict.fromkeys([line.strip(), *last_words(signals, container)[-1:]]))
                yield Cause(
                    "file-access",
                    workload.title,
                    f"{who(workload, container)} crashes, as it {problem}.{quoted(lines)}",
                    [keeps_crashing(container, signals.now)],
                    blamed,
                    log=log,
                    confidence=INFERRED,
                    part=container.name,
                )
                break


def _read_only(workload: Workload, container: Container, path: str) -> tuple[str, list[Blame]] | None:
    """It is not for a diagnosis to offer weaker security, so there is no better value."""
    mount, volume = mount_of(container, path) or ({}, {})
    if mount.get("readOnly") or generated_from(volume):
        blamed = blame_container(workload, container, "volumeMounts", Selector("mountPath", mount["mountPath"]))
        return f"cannot write {path}: the volume {mount['name']} at {mount['mountPath']} is read-only", blamed
    steps = ("securityContext", "readOnlyRootFilesystem")
    if not mount and dig(container.spec, *steps):
        blamed = [*blame_container(workload, container, *steps), *blame_container(workload, container, "volumeMounts")]
        return f"cannot write {path}: readOnlyRootFilesystem is true, and no volume is mounted there", blamed
    return None


def _denied(workload: Workload, container: Container, path: str) -> tuple[str, list[Blame]] | None:
    steps = ("securityContext", "runAsUser")
    if user := dig(container.spec, *steps):
        blamed = blame_container(workload, container, *steps)
    elif user := dig(container.pod["spec"], *steps):
        blamed = blame_template(workload, container.pod, steps)
    else:
        return None
    problem = f"may not use {path} with runAsUser {user}"
    if (mounted := mount_of(container, path)) and not dig(container.pod, "spec", "securityContext", "fsGroup"):
        problem += f", and no fsGroup gives it the volume {mounted[0]['name']}"
        blamed += blame_template(workload, container.pod, ("securityContext", "fsGroup"))
    return problem, blamed
