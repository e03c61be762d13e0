"""Which volume a path in a container lies on."""

from pathlib import PurePosixPath

from mergeops.investigate.signals.container import Container
from mergeops.kube.objects import Object, each_at

# These are read-only, and their files are not executable unless a mode says so.
GENERATED_VOLUMES = ("configMap", "secret", "projected", "downwardAPI")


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
