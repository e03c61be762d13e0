"""Containers that keep exiting, and init containers that never do."""

import re
from collections.abc import Iterator
from datetime import timedelta
from math import ceil

from mergeops.apps.fields import Selector
from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SHOWN, SYMPTOM, Cause, FaultyField, blame_container
from mergeops.investigate.clues.exits import complaints, keeps_crashing, last_words, mentions, quoted, services_called
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import near_miss, who
from mergeops.kube.objects import each_at
from mergeops.kube.quantities import quantity

MEBIBYTE = 2**20
SMALLEST_USEFUL_MEBIBYTES = 64
SIGNALS = {132: "SIGILL", 134: "SIGABRT", 137: "SIGKILL", 139: "SIGSEGV", 143: "SIGTERM"}
VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")
# A migration may take long. One that only repeats itself is waiting for something.
INIT_PATIENCE = timedelta(minutes=10)
INIT_PATIENCE_WITH_REPEATS = timedelta(seconds=15)
REPEATS = 3


def out_of_memory(signals: Signals) -> Iterator[Cause]:
    """A container that is killed for using more memory than it may."""
    for workload, container in signals.failing_containers():
        limit = dig(container.spec, "resources", "limits", "memory")
        is_certain = _is_reported(container)
        # The runtime can miss the kernel's notice. With no probe to send SIGKILL, the limit is what is left.
        is_likely = limit and _was_killed(container) and not {"livenessProbe", "startupProbe"} & container.spec.keys()
        if not (is_certain or is_likely) or not (
            container.is_crashing(signals.now) or container.waiting_reason == "CreateContainerError"
        ):
            continue
        if not limit:
            message = "is OOMKilled. It has no memory limit, so the node itself ran out."
        elif is_certain:
            message = f"runs out of memory: it is OOMKilled at its memory limit of {limit}."
        else:
            message = f"is killed (exit code 137), probably out of memory at its memory limit of {limit}."
        better = limit and f"{max(ceil(2 * (quantity(limit) or 0) / MEBIBYTE), SMALLEST_USEFUL_MEBIBYTES)}Mi"
        killed = facts.of_container(container, "was killed", lambda fresh: _was_killed(fresh) or _is_reported(fresh))
        yield Cause(
            "out-of-memory",
            workload.title,
            f"{who(workload, container)} {message}",
            [killed, *([keeps_crashing(container, signals.now)] if container.last_exit else [])],
            blame_container(workload, container, "resources", "limits", "memory", better=better),
            log=signals.log(container),
            confidence=SHOWN if is_certain else SYMPTOM,
            part=container.name,
        )


def _is_reported(container: Container) -> bool:
    """A limit may be too small even for the runtime to start it."""
    said = f"{container.last_exit.get('reason')} {container.last_exit.get('message')} {container.waiting_message}"
    return "OOMKilled" in said or "OOM-killed" in said


def _was_killed(container: Container) -> bool:
    return container.last_exit.get("exitCode") == 137 and container.last_exit.get("reason") != "ContainerStatusUnknown"


def crash_loop(signals: Signals) -> Iterator[Cause]:
    """A container that keeps exiting, with its exit code and what its log says."""
    for workload, container in signals.failing_containers():
        if not container.is_crashing(signals.now):
            continue
        lines = last_words(signals, container)
        said = " ".join(lines)
        named, remark = _variables_named(workload, container, said)
        yield Cause(
            _rule(workload, container),
            workload.title,
            f"{who(workload, container)} {_ending(container)}.{remark}{quoted(lines)}",
            [keeps_crashing(container, signals.now)],
            [*named, *_what_it_runs(workload, container)],
            log=signals.log(container),
            confidence=INFERRED if lines or container.last_exit.get("exitCode") == 0 else SYMPTOM,
            part=container.name,
            follows=services_called(signals, said),
            effect=f"{workload.title} crashes",
        )


def _rule(workload: Workload, container: Container) -> str:
    if container.is_init:
        return "init-container"
    return "job-failed" if workload.kind in ("Job", "CronJob") else "crash-loop"


def _ending(container: Container) -> str:
    code = container.last_exit.get("exitCode")
    if code == 0:
        command = f"its command “{container.command}”" if container.command else "the image's own command"
        return f"exits with code 0 and is restarted: {command} finishes, where it should keep running"
    how = f"exits with code {code}" + (f" ({SIGNALS[code]})" if code in SIGNALS else "") if code else "crashes"
    restarts = f" and has restarted {container.restarts} times" if container.restarts > 1 else ""
    return how + restarts + (", so the pod never starts" if container.is_init else "")


def _variables_named(workload: Workload, container: Container, said: str) -> tuple[list[FaultyField], str]:
    """Those whose name or value the log complains of."""
    values = {each["name"]: each.get("value", "") for each in each_at(container.spec, "env")}
    names = VARIABLE.findall(said)
    for name in names:
        if name not in values and (nearest := near_miss(name, values.keys() - set(names))):
            blamed = blame_container(workload, container, "env", Selector("name", nearest), "name", better=name)
            return blamed, f" Its log names {name}, but the variable that is set is {nearest}."
    named = [name for name, value in values.items() if name in names or (len(value) > 3 and mentions(said, value))]
    blamed = []
    for name in dict.fromkeys([*named, *names[:1]]):
        value = ["value"] if values.get(name) else []
        blamed += blame_container(workload, container, "env", Selector("name", name), *value)
    return blamed, ""


def _what_it_runs(workload: Workload, container: Container) -> list[FaultyField]:
    fields = [each for each in ("command", "args", "image", "env") if each in container.spec]
    return [each for field in fields for each in blame_container(workload, container, field)]


def unfinished_init_container(signals: Signals) -> Iterator[Cause]:
    """An init container that never finishes. One that fails is judged like any other container."""
    for workload, container in signals.failing_containers():
        if not (container.is_init and container.is_running):
            continue
        log = signals.log(container)
        written = [line.strip() for line in log.text.splitlines() if line.strip()] if log else []
        is_repeating = bool(written) and written.count(written[-1]) >= REPEATS
        if container.running_for(signals.now) < (INIT_PATIENCE_WITH_REPEATS if is_repeating else INIT_PATIENCE):
            continue
        lines = last_words(signals, container)
        lines = list(dict.fromkeys([*lines, *written[-1:]])) if is_repeating else lines
        runs = f" It runs “{container.command}”." if container.command and not (log and complaints(log.text)) else ""
        yield Cause(
            "init-container",
            workload.title,
            f"{who(workload, container)} does not finish, so the pod never starts.{quoted(lines)}{runs}",
            [facts.of_container(container, "has not finished", lambda fresh: not fresh.is_ready)],
            blame_container(workload, container),
            log=log,
            confidence=INFERRED if is_repeating else SYMPTOM,
            part=container.name,
            follows=services_called(signals, " ".join(lines)),
            effect=f"{workload.title} waits in its init container",
        )
