"""Which checks show that a change works. They follow from the objects that it touches, whichever op touched them.

Each integration's `HealthChecks` gives the checks of its own kinds, and of the objects that depend on a touched one,
such as the routes to a Service. It is asked again at each look, because a sync or a chart shows its objects only once
it has run. So these checks are in no plan file.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from mergeops.contracts.check import CheckContext, ObjectCheck, Observation
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import OutOfScopeError, Reader, Ref
from mergeops.kube.discovery import UnknownKindError
from mergeops.kube.objects import Object, deletion_time


@dataclass(frozen=True)
class TouchedObject:
    ref: Ref
    before: Object | None
    """Its labels, owners and spec before the change, with secrets hidden. None if it is new, or that is not known."""
    now: Object | None
    """None if it is gone, or is being deleted. If the reader may not read it, only its kind and name."""
    is_changed: bool
    """False if its spec and data are known to be as they were."""

    @property
    def sides(self) -> list[Object]:
        return [each for each in (self.before, self.now) if each]


class Surroundings:
    """What lies around the touched objects in one cluster, within the binding. It lasts for one look."""

    def __init__(self, cluster: str | None, reader: Reader) -> None:
        self.cluster, self.reader = cluster, reader
        self.unread: list[str] = []
        """What the reader was refused. An object that depends on the change may be among it."""
        self._lists: dict[tuple[str, str, str], list[Object]] = {}

    def all(self, api_version: str, kind: str, namespace: str | None) -> list[Object]:
        key = (api_version, kind, namespace or "default")
        if key not in self._lists:
            self._lists[key] = []
            try:
                self._lists[key] = [each for each in self.reader.select(*key, {}) if not deletion_time(each)]
            except UnknownKindError:
                pass
            except (ApiError, OutOfScopeError) as error:
                if not is_refusal(error):
                    raise
                self.unread.append(f"the kind {kind} in {key[2]}")
        return self._lists[key]

    def one(self, ref: Ref) -> Object | None:
        listed = self.all(ref.api_version, ref.kind, ref.namespace)
        return next((each for each in listed if each["metadata"]["name"] == ref.name), None)


def is_refusal(error: Exception) -> bool:
    """Whether a read failed for lack of rights, so that asking again cannot help."""
    return isinstance(error, OutOfScopeError) or (isinstance(error, ApiError) and error.status == 403)


def live_ref(body: Object) -> Ref:
    return Ref(body["apiVersion"], body["kind"], body["metadata"]["name"], body["metadata"].get("namespace"))


class Unprovable(ObjectCheck):
    """An effect of the change that no read can show. It keeps the receipt from saying that all was verified."""

    awaits_arrival = awaits_workloads = True

    type: Literal["unprovable"] = "unprovable"
    claim: str
    reason: str

    @property
    def name(self) -> str:
        return self.claim

    def observe(self, context: CheckContext) -> Observation:
        return Observation("skipped", f"Not checked: {self.reason}")


HealthChecks = Callable[[Sequence[TouchedObject], Surroundings], Iterable[ObjectCheck]]
"""From all the objects that a change touches in one cluster, of whatever kind."""
