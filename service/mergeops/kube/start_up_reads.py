"""The ConfigMaps and Secrets that a workload's containers read only when they start."""

from collections.abc import Iterator
from typing import NamedTuple

from mergeops.core.resources import Resource, dig
from mergeops.kube.objects import Object, each_at
from mergeops.kube.pod_specs import containers, pod_spec_path

SOURCES = {"ConfigMap": "configMap", "Secret": "secret"}


class StartUpRead(NamedTuple):
    kind: str
    name: str
    key: str | None
    """None for all of its keys."""


def read_at_start(workload: Resource) -> Iterator[StartUpRead]:
    """As a variable, or as a file that is mounted by `subPath`, which the kubelet never updates."""
    volumes = {dig(each, "name"): each for each in each_at(workload.body, *pod_spec_path(workload) or (), "volumes")}
    for (_, container), (kind, word) in ((each, source) for each in containers(workload) for source in SOURCES.items()):
        for each in each_at(container, "envFrom"):
            if name := dig(each, f"{word}Ref", "name"):
                yield StartUpRead(kind, str(name), None)
        for each in each_at(container, "env"):
            if reference := dig(each, "valueFrom", f"{word}KeyRef"):
                yield StartUpRead(kind, str(dig(reference, "name")), str(dig(reference, "key")))
        for mount in (each for each in each_at(container, "volumeMounts") if dig(each, "subPath")):
            volume = volumes.get(mount.get("name"))
            for holder in (volume, *each_at(volume, "projected", "sources")):
                if source := dig(holder, word):
                    name = dig(source, "name") or dig(source, "secretName")
                    yield StartUpRead(kind, str(name), _key_at(source, str(mount["subPath"])))


def _key_at(source: Object, path: str) -> str:
    return next((str(dig(each, "key")) for each in each_at(source, "items") if dig(each, "path") == path), path)
