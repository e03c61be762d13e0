"""The ConfigMaps, Secrets and claims without which a pod cannot start."""

from collections.abc import Iterator
from typing import NamedTuple

from mergeops.apps.fields import Selector, Steps
from mergeops.core.resources import dig
from mergeops.investigate.signals.container import STATUS_LISTS, Container
from mergeops.kube.objects import Object, each_at
from mergeops.kube.pods import NOT_YET_CREATED

SOURCES = {"configMap": "ConfigMap", "secret": "Secret"}


class ConfigReference(NamedTuple):
    kind: str
    name: str
    name_steps: Steps
    """From the pod's spec."""
    use: str
    container: str | None = None
    key: str | None = None
    key_steps: Steps = ()
    volume: str | None = None


def references(spec: Object) -> Iterator[ConfigReference]:
    """Optional ones are left out, as are volumes that nothing mounts."""
    for group in STATUS_LISTS:
        for container in each_at(spec, group):
            yield from _of_variables(container, (group, Selector("name", container["name"])))
    mounts = (each_at(each, "volumeMounts") for group in STATUS_LISTS for each in each_at(spec, group))
    mounted = {mount["name"] for each in mounts for mount in each}
    for volume in (each for each in each_at(spec, "volumes") if each["name"] in mounted):
        at = ("volumes", Selector("name", volume["name"]))
        yield from _of_files(volume, at, volume["name"])
        for index, source in enumerate(each_at(volume, "projected", "sources")):
            yield from _of_files(source, (*at, "projected", "sources", index), volume["name"])


def held_up(pod: Object, reference: ConfigReference) -> Container | None:
    """The container that may be waiting for it."""
    containers = Container.all_of(pod)
    if reference.container:
        unconfigured = (each for each in containers if each.waiting_reason == "CreateContainerConfigError")
        return next((each for each in unconfigured if each.name == reference.container), None)
    return containers[0] if all(each.waiting_reason in NOT_YET_CREATED for each in containers) else None


def claims(spec: Object) -> dict[str, Steps]:
    return {
        name: ("volumes", Selector("name", volume["name"]), "persistentVolumeClaim", "claimName")
        for volume in each_at(spec, "volumes")
        if (name := dig(volume, "persistentVolumeClaim", "claimName"))
    }


def _of_variables(container: Object, at: Steps) -> Iterator[ConfigReference]:
    for source, kind in SOURCES.items():
        for index, each in enumerate(each_at(container, "envFrom")):
            if _is_required(found := each.get(f"{source}Ref")):
                steps = (*at, "envFrom", index, f"{source}Ref", "name")
                yield ConfigReference(kind, found["name"], steps, "its environment", container["name"])
        for each in each_at(container, "env"):
            if _is_required(found := dig(each, "valueFrom", f"{source}KeyRef")):
                steps = (*at, "env", Selector("name", each["name"]), "valueFrom", f"{source}KeyRef")
                use, key = f"the variable {each['name']}", found["key"]
                yield ConfigReference(
                    kind, found["name"], (*steps, "name"), use, container["name"], key, (*steps, "key")
                )


def _of_files(volume: Object, at: Steps, name: str) -> Iterator[ConfigReference]:
    for source, kind in SOURCES.items():
        if _is_required(found := volume.get(source, {})):
            field = "secretName" if "secretName" in found else "name"
            whole = ConfigReference(kind, found[field], (*at, source, field), f"the volume {name}", volume=name)
            yield whole
            for index, item in enumerate(each_at(found, "items")):
                yield whole._replace(key=item["key"], key_steps=(*at, source, "items", index, "key"))


def _is_required(source: Object | None) -> bool:
    return bool(source and (source.get("name") or source.get("secretName")) and not source.get("optional"))
