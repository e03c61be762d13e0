"""A container that keeps exiting, with its exit code and what its log says."""

import re
from collections.abc import Iterator

from mergeops.apps.fields import Selector
from mergeops.investigate.cause import INFERRED, SYMPTOM, Blame, Cause, blame_container
from mergeops.investigate.clues.exits import keeps_crashing, last_words, mentions, quoted, services_called
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import near_miss, who
from mergeops.kube.objects import each_at

SIGNALS = {132: "SIGILL", 134: "SIGABRT", 137: "SIGKILL", 139: "SIGSEGV", 143: "SIGTERM"}
VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")


def analyse(signals: Signals) -> Iterator[Cause]:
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


def _variables_named(workload: Workload, container: Container, said: str) -> tuple[list[Blame], str]:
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


def _what_it_runs(workload: Workload, container: Container) -> list[Blame]:
    fields = [each for each in ("command", "args", "image", "env") if each in container.spec]
    return [each for field in fields for each in blame_container(workload, container, field)]
