"""Finds a container that is told to use a path which its mounts do not provide, and a mount that leaves its place."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mergeops.contracts.node import Node, body
from mergeops.contracts.references import each_at, keys_in, names_in
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.conflicts import Conflict, Setting, introduced
from mergeops.integrations.kubernetes.rules.pod_parts import Part, pod_of, settings_of
from mergeops.integrations.kubernetes.rules.removals import claim_templates
from mergeops.kube.pod_specs import POD_SPEC_PATHS
from mergeops.repo.snapshot import is_within

MISSING_FILE = "harm/missing-file"
MOVED_MOUNT = "harm/moved-mount"
UNUSABLE_VOLUME = "harm/unusable-volume"
# A path that stands alone, or after a flag. One with a variable or a wildcard in it is not known.
PATH = re.compile(r"(?:^|(?<=[\s=,\"'])|(?<=file:))(/[\w.-]+(?:/[\w.-]+)*)/?(?=$|[\s,;\"'])")
TEMPORARY_FOLDERS = ("/tmp", "/var/tmp", "/var/run", "/run", "/var/cache")


class Mount(NamedTuple):
    path: str
    node: Node
    volume: Node


def missing_files(objects: Sequence[Resource]) -> Iterator[Conflict]:
    """A folder that is mounted from a ConfigMap or a Secret holds nothing but its keys."""
    for workload in objects:
        pod = pod_of(workload)
        for container in pod.containers if pod else ():
            mounts = _mounts(workload, container)
            for path, setting in _named_paths(container):
                mount = _mount_at(path, mounts)
                if not mount or mount.path == path or mount.node.at("subPath") or mount.node.at("subPathExpr"):
                    continue
                name = posixpath.relpath(path, mount.path).partition("/")[0]
                files, holder = _files_of(mount.volume, workload, objects)
                if files and name not in {each.partition("/")[0] for each in files} and not name.startswith(".."):
                    message = (
                        f"Container `{container.name}` of {workload.label} is told to use `{path}`, but the volume at "
                        f"`{mount.path}` has only {', '.join(f'`{each}`' for each in sorted(files)[:5])}."
                    )
                    settings = [Setting(workload, setting.path), holder, Setting(workload, mount.node.path)]
                    yield Conflict(MISSING_FILE, "high", message, f"{workload.name}:{container.name}:{path}", settings)


def unusable_volumes(workload: Resource) -> Iterator[Violation]:
    """The API server takes any medium, and the files of a ConfigMap or a Secret cannot be run unless it says so."""
    pod = pod_of(workload)
    for medium in each_at(pod.spec.node, "volumes.*.emptyDir.medium") if pod else ():
        if medium.text and not medium.is_placeholder and not re.fullmatch(r"Memory|HugePages(-.+)?", medium.text):
            message = f"The kubelet knows no medium `{medium.text}`, so the pod will not start. Did you mean `Memory`?"
            yield Violation(UNUSABLE_VOLUME, "high", medium.path, message, medium.text, in_plan="warning")
    for container in pod.containers if pod else ():
        program = container.node.at("command", 0)
        mount = _mount_at(program.text, _mounts(workload, container)) if program.text.startswith("/") else None
        files = mount and (mount.volume.at("configMap") or mount.volume.at("secret"))
        modes = [files.at("defaultMode").text, *names_in(each_at(files, "items.*.mode"))] if files else []
        if files and not any(each.isdecimal() and int(each) & 0o111 for each in modes):
            message = f"{container.label} runs `{program.text}`, which is not executable. Set `defaultMode: 0755`."
            field = files.at("defaultMode").path
            yield Violation(UNUSABLE_VOLUME, "high", field, message, container.name, in_plan="warning")


def moved_mounts(step: Transition) -> Iterator[Violation]:
    before, after = (pod_of(each) if each else None for each in (step.before, step.after))
    if not (before and after and step.before and step.after):
        return
    earlier = {each.name: each for each in before.containers}
    for container in (each for each in after.containers if each.name in earlier):
        mounts, old_mounts = _mounts(step.after, container), _mounts(step.before, earlier[container.name])
        for old in (each for each in old_mounts if not _mount_at(each.path, mounts)):
            moved = next((each for each in mounts if _source_of(each) == _source_of(old)), None)
            if effect := _effect_of_leaving(old, moved, container, old_mounts, step.after):
                field = moved.node.at("mountPath") if moved else container.node.at("volumeMounts")
                message = f"Container `{container.name}` no longer has a volume at `{old.path}`, {effect}"
                yield Violation(
                    MOVED_MOUNT, "medium", field.path, message, container.name + old.path, in_plan="warning"
                )


def _effect_of_leaving(
    old: Mount, moved: Mount | None, container: Part, old_mounts: Sequence[Mount], workload: Resource
) -> str | None:
    named = [path for path, _ in _named_paths(container)]
    mounts = _mounts(workload, container)
    if used := next(
        (each for each in named if _mount_at(each, old_mounts) is old and not _mount_at(each, mounts)), None
    ):
        return f"but is still told to use `{used}`."
    if moved and any(is_within(each, moved.path) for each in named):
        return None
    is_read_only = container.security_context.node.at("readOnlyRootFilesystem").is_true
    if is_read_only and old.volume.at("emptyDir").value is not None and old.path in TEMPORARY_FOLDERS:
        return "and its root file system is read-only, so it cannot write there."
    is_claim = old.volume.at("persistentVolumeClaim") or old.node.at("name").text in claim_templates(workload)
    if moved and is_claim and not is_within(moved.path, old.path):
        return (
            f"since its claim moves to `{moved.path}`. If the program keeps its data at the old path, it starts empty."
        )
    return None


def _source_of(mount: Mount) -> tuple[str, str]:
    return mount.node.at("name").text, mount.node.at("subPath").text


def _mounts(workload: Resource, container: Part) -> list[Mount]:
    volumes = {each.at("name").text: each for each in body(workload).at(*container.node.path[:-2], "volumes")}
    return [
        Mount(posixpath.normpath(each.at("mountPath").text), each, volumes.get(each.at("name").text, Node(None)))
        for each in container.node.at("volumeMounts")
        if each.at("mountPath").text.startswith("/")
    ]


def _mount_at(path: str, mounts: Sequence[Mount]) -> Mount | None:
    """The innermost one that holds a path."""
    return max((each for each in mounts if is_within(path, each.path)), key=lambda each: len(each.path), default=None)


def _named_paths(container: Part) -> Iterator[tuple[str, Node]]:
    """A script is passed over, since it may create a file or test whether one is there."""
    for setting in settings_of(container.node):
        if not re.search(r"[\n|&;]", setting.text):
            yield from ((posixpath.normpath(path), setting) for path in PATH.findall(setting.text))


def _files_of(volume: Node, workload: Resource, objects: Sequence[Resource]) -> tuple[set[str], Setting]:
    """The files of a volume, and the field that says so. There are none if git does not tell."""
    for kind, key in (("ConfigMap", "configMap"), ("Secret", "secret")):
        source = volume.at(key)
        if items := source.at("items"):
            return set(names_in(each.at("path") for each in items)), Setting(workload, items.path)
        name = source.at("secretName").text or source.at("name").text
        for holder in (each for each in objects if each.kind == kind and each.namespace == workload.namespace):
            content = body(holder)
            # An annotation may ask a controller to add a key, such as a CA bundle.
            if (
                name
                and content.at("metadata", "name").text == name
                and "inject" not in str(content.at("metadata").value)
            ):
                keys = keys_in(content.at("data"), content.at("binaryData"), content.at("stringData"))
                return set(keys), Setting(holder, min(keys.values(), default=("data",))[:1])
    return set(), Setting(workload, volume.path)


RULES = RuleSet(
    "kubernetes",
    {
        MISSING_FILE: "A container is told to use a file that the ConfigMap or Secret mounted there does not have.",
        MOVED_MOUNT: "A volume leaves a path that its container still needs.",
        UNUSABLE_VOLUME: "A volume has an unknown medium, or holds a container's command and is not executable.",
    },
    state=[unusable_volumes],
    change=[introduced(missing_files, {"ConfigMap", "Secret", *POD_SPEC_PATHS}), moved_mounts],
)
