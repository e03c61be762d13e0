"""What a step or a deployer will write to a cluster. The engine compares it with what is live."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mergeops.apps.live.prediction import WriteMethod
from mergeops.apps.live.shown import Mask
from mergeops.apps.targets import Target
from mergeops.core.resources import Resource
from mergeops.kube.cluster import Ref


class Write(NamedTuple):
    resource: Resource
    method: WriteMethod


@dataclass(frozen=True)
class Writes:
    objects: Sequence[Write] = ()
    """Every object that it writes, changed or not."""
    prunes: Sequence[Ref] = ()
    hooks: Sequence[Resource] = ()
    """What it creates anew each time."""
    unknown: str | None = None
    """Why it may do more than this, as a sentence."""

    target: Target | None = None
    """What the objects belong to, if the repository declares that."""
    remote_cluster: str | None = None
    """Where the objects go, if that is not the step's own cluster."""
    starts_from: Sequence[Resource] | None = None
    """The objects that the plan already shows it to start from. Where the live ones differ, nobody asked for that."""
    means_removals: bool = True
    """False if the request names only what to set, so that nobody asked for a field to go."""
    last_seen: Callable[[], Sequence[Resource]] = tuple
    """Objects that the deployer has found to be live as they are. Each stands in for one that cannot be read."""
    mask: Mask | None = None
    is_settling: bool = False
    """An earlier deployment is still under way."""
