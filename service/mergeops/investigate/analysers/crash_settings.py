"""Crashes that one setting of the pod explains: its command, its access to files, or its service links."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from mergeops.apps.fields import Selector
from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, Cause, FaultyField, blame_container, blame_template
from mergeops.investigate.clues.exits import keeps_crashing, last_words, mentions, quoted
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import who
from mergeops.kube.objects import Object, each_at, name_of, title_of

# As the runtime says it, and then as a shell does.
PATTERNS = [
    re.compile(r"exec: \\?\"(?P<program>.*?)\\?\": (?:stat .*?: )?(?P<why>[a-z ]+)"),
    re.compile(r"^exec (?P<program>\S+): (?P<why>exec format error|no such file or directory|permission denied)"),
]
BY_SHELL = re.compile(
    r"(?P<program>[^\s:]+): (?P<why>(?:command )?not found|No such file or directory|Permission denied)$"
)
SHELL_CODES = (126, 127)
# The last error is often only a result of this one. One from long before the end was survived.
NEAR_THE_END = 8
READ_ONLY = re.compile(r"(?i)read-only file system(?!\?)|No usable temporary directory")
DENIED = re.compile(r"(?i)permission denied|operation not permitted|AccessDeniedException")
PATH = re.compile(r"(?<![\w/:.])/[\w.@+-][\w./@+-]*")
# Then the program has understood the address.
TRIED_TO_CONNECT = re.compile(r"(?i)connect|refused|timed? ?out")
# These are read-only, and their files are not executable unless a mode says so.
GENERATED_VOLUMES = ("configMap", "secret", "projected", "downwardAPI")


def bad_command(signals: Signals) -> Iterator[Cause]:
    """A command that the image does not have, or cannot run."""
    for workload, container in signals.failing_containers():
        if not container.is_crashing(signals.now):
            continue
        lines = [container.last_exit.get("message", ""), container.waiting_message, *last_words(signals, container)]
        patterns = [*PATTERNS, BY_SHELL] if container.last_exit.get("exitCode") in SHELL_CODES else PATTERNS
        if not (found := next(filter(None, (each.search(line) for each in patterns for line in lines)), None)):
            continue
        program = found["program"]
        fields = [each for each in ("command", "args") if any(program in word for word in container.spec.get(each, ()))]
        why = _why_not_run(program, found["why"].lower(), container)
        fields += ["volumeMounts"] if mount_of(container, program) else []
        yield Cause(
            "bad-command",
            workload.title,
            f"{who(workload, container)} cannot run the command “{program}”: {why}.",
            [keeps_crashing(container, signals.now)],
            [each for field in (*fields, "image") for each in blame_container(workload, container, field)],
            log=signals.log(container),
            part=container.name,
        )


def _why_not_run(program: str, said: str, container: Container) -> str:
    image = container.spec["image"]
    if " " in program:
        return "the program and its arguments are one string, where each must be an item of the list"
    if program.startswith("-"):
        return "an option stands where the program should, as when `command` is used for `args`"
    if "format" in said:
        return f"the image {image} is built for another CPU architecture, or the script has no #! line"
    mount, volume = mount_of(container, program) or ({}, {})
    if "denied" in said and generated_from(volume):
        return f"the defaultMode of the volume {mount['name']} does not make it executable"
    if mount and "denied" not in said:
        return f"it is not in the volume {mount['name']}, which hides what the image has at {mount['mountPath']}"
    return (
        "it is not executable"
        if "denied" in said or "is a directory" in said
        else f"it is not found in the image {image}"
    )


def file_access(signals: Signals) -> Iterator[Cause]:
    """A container that crashes because its pod's settings keep it from a file."""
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


def _read_only(workload: Workload, container: Container, path: str) -> tuple[str, list[FaultyField]] | None:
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


def _denied(workload: Workload, container: Container, path: str) -> tuple[str, list[FaultyField]] | None:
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


def service_link(signals: Signals) -> Iterator[Cause]:
    """A Service called `solr` gives every pod `SOLR_PORT=tcp://…`, which a program may take for its own setting."""
    for workload, container in signals.failing_containers():
        if not container.is_crashing(signals.now) or container.pod["spec"].get("enableServiceLinks") is False:
            continue
        lines = [each for each in last_words(signals, container) if not TRIED_TO_CONNECT.search(each)]
        said, own = " ".join(lines), {each["name"] for each in each_at(container.spec, "env")}
        for service in signals.all("Service") if lines else ():
            variable, address = f"{name_of(service).upper().replace('-', '_')}_PORT", dig(service, "spec", "clusterIP")
            is_quoted = mentions(said, f"tcp://{address}") or mentions(said, variable)
            if is_quoted and address not in (None, "None") and variable not in own:
                yield Cause(
                    "service-link",
                    workload.title,
                    f"{who(workload, container)} crashes on the variable {variable}, which Kubernetes sets to a "
                    f"tcp:// address because {title_of(service)} exists and enableServiceLinks is on.{quoted(lines)}",
                    [keeps_crashing(container, signals.now), facts.field(service, "spec", "clusterIP")],
                    blame_template(workload, container.pod, ("enableServiceLinks",), False),
                    log=signals.log(container),
                    confidence=INFERRED,
                    part=container.name,
                )


def mount_of(container: Container, path: str) -> tuple[Object, Object] | None:
    """The mount, and its volume."""
    mounts = (
        each
        for each in each_at(container.spec, "volumeMounts")
        if PurePosixPath(path).is_relative_to(each["mountPath"])
    )
    mount = max(mounts, key=lambda each: len(each["mountPath"]), default=None)
    volumes = each_at(container.pod, "spec", "volumes")
    return next(((mount, each) for each in volumes if mount and each["name"] == mount["name"]), None)


def generated_from(volume: Object) -> str | None:
    return next((each for each in GENERATED_VOLUMES if each in volume), None)
