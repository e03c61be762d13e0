"""What an upgrade or a rollback does to each object, in a form that may be shown."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mergeops.apps.fields import Steps, path_in, steps_to, value_at
from mergeops.apps.render.unstable import GENERATED
from mergeops.contracts.action import Preview, Touch
from mergeops.core.resources import Resource, dig, leaves
from mergeops.core.text import REDACTED
from mergeops.integrations.helm.actions.values import STAND_IN, with_stand_ins
from mergeops.integrations.helm.client import StoredRelease, objects_in_manifests
from mergeops.integrations.helm.release_secrets import Mask, Rendering
from mergeops.integrations.kubernetes.objects import ref_of, touching
from mergeops.kube.objects import Object
from mergeops.secrets.in_data import decoded
from mergeops.secrets.redactor import Redactor


def upgrading(release: StoredRelease, planned: Sequence[Resource]) -> list[Touch]:
    """The new side has a mask of its own. With the release's, a plan's values could confirm a guess at a secret."""
    running = release.running()
    old, stored = stored_revision(release, running.number) if running else ([], Rendering({}, {}, []))
    old_mask = Mask([stored], Redactor())
    # A secret that other objects repeat reaches the new chart as it is.
    given = (value for _, value in leaves(with_stand_ins(stored.given, stored.objects)))
    passed_on = [each for each in given if isinstance(each, str) and old_mask.text(each) != each]
    return _previewed(old, old_mask, planned, Mask([Rendering({}, {}, planned)], Redactor(), [STAND_IN, *passed_on]))


def rolling_back(release: StoredRelease, latest: int, goal: int) -> list[Touch]:
    (old, was), (new, will_be) = stored_revision(release, latest), stored_revision(release, goal)
    mask = Mask([was, will_be], Redactor())
    return _previewed(old, mask, new, mask)


def stored_revision(release: StoredRelease, revision: int) -> tuple[list[Resource], Rendering]:
    """A revision's objects, and all that a mask learns its secrets from."""
    contents = release.contents(revision)
    objects = objects_in_manifests([contents.manifest], release)
    hooks = objects_in_manifests([each.manifest for each in contents.hooks], release)
    return objects, Rendering(contents.values, contents.chart.defaults, [*objects, *hooks], contents.chart.templates)


def _previewed(old: Sequence[Resource], old_mask: Mask, new: Sequence[Resource], new_mask: Mask) -> list[Touch]:
    earlier = {ref_of(each)[1:]: each for each in old}

    def preview(now: Resource) -> Preview:
        was, after = earlier.get(ref_of(now)[1:]), new_mask.object(now)
        if not was:
            return Preview(None, after)
        before = old_mask.object(was)
        return Preview(before, after, tuple(_hidden_changes(was, before, now, after)))

    return [replace(touch, preview=preview(each)) for touch, each in zip(touching("apply", new), new, strict=True)]


def _hidden_changes(was: Resource, before: Object, now: Resource, after: Object) -> Iterator[Steps]:
    """A value that the upgrade keeps, or that the chart makes up, is not known to change. Nor is its checksum."""
    for path, visible in leaves(after):
        steps, value = steps_to(after, path), str(dig(now.body, *path))
        if REDACTED not in str(visible) or value_at(before, steps) != visible or "annotations" in path:
            continue
        is_unknown = any(mark in text for mark in (STAND_IN, GENERATED) for text in (value, decoded(value)))
        if not is_unknown and str(dig(was.body, *path_in(before, steps))) != value:
            yield steps
