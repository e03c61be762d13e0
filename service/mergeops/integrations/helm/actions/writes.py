"""What an install, an upgrade or a rollback writes, and how the release's secrets stay hidden in it."""

from collections.abc import Sequence

from mergeops.apps.live.prediction import WriteMethod
from mergeops.contracts.writes import Writes
from mergeops.core.resources import FieldPath, Resource, leaves
from mergeops.integrations.helm.actions.preview import stored_revision
from mergeops.integrations.helm.actions.values import STAND_IN
from mergeops.integrations.helm.client import StoredRelease
from mergeops.integrations.helm.release_secrets import CHECKSUM, Mask, Rendering
from mergeops.integrations.kubernetes.objects import is_kept_by_helm, ref_of
from mergeops.integrations.kubernetes.writes import bodies_of, hooks_for, with_unknown_values, writing
from mergeops.secrets.in_data import decoded
from mergeops.secrets.redactor import Redactor

FIELD_MANAGER = "helm"


def release_writes(release: StoredRelease, start: int | None, goal: Rendering, event: str) -> Writes:
    """From the revision `start`, which is None for an install. `event` is Helm's word for it in a hook."""
    old, stored = stored_revision(release, start) if start else ([], Rendering({}, {}, []))
    previous = bodies_of(old)
    manager = FIELD_MANAGER if start and release.contents(start).is_server_side else None

    def method_for(resource: Resource) -> WriteMethod:
        # Helm never changes a definition from the chart's `crds/` folder, and keeps none of those in its history.
        is_left_alone = resource.kind == "CustomResourceDefinition" and resource.identity not in previous
        spared: list[FieldPath] = [()] if is_left_alone else []
        return WriteMethod(manager, previous.get(resource.identity), lambda _: spared, reads_last_applied=False)

    return Writes(
        writing(_without_stand_ins(goal.objects), method_for),
        prunes=[ref_of(each) for each in dropped(old, goal.objects)],
        hooks=hooks_for(goal.objects, (f"pre-{event}", f"post-{event}")),
        starts_from=old,
        mask=Mask([stored, goal], Redactor()),
    )


def dropped(before: Sequence[Resource], after: Sequence[Resource]) -> list[Resource]:
    """What Helm deletes on the way from one revision to another."""
    staying = {ref_of(each)[1:] for each in after}
    return [each for each in before if ref_of(each)[1:] not in staying and not is_kept_by_helm(each)]


def _without_stand_ins(objects: Sequence[Resource]) -> Sequence[Resource]:
    """A kept secret was rendered as a stand-in, and so any checksum of it is not the real one either."""
    if not any(_stands_in(str(value)) for each in objects for _, value in leaves(each.body)):
        return objects

    def is_unknown(path: FieldPath, text: str) -> bool:
        return _stands_in(text) or (path[-2:-1] == ("annotations",) and bool(CHECKSUM.search(str(path[-1]))))

    return [with_unknown_values(each, is_unknown) for each in objects]


def _stands_in(text: str) -> bool:
    return STAND_IN in text or STAND_IN in decoded(text)
