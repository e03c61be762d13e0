"""The op that undoes drift with a patch, where a deployment would not: that leaves alone what was added by hand."""

from typing import Literal, Self

from pydantic import Field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.live.drift import DesiredObject
from mergeops.apps.live.prediction import after_write
from mergeops.apps.live.server_habits import is_unknown
from mergeops.apps.merge_patch import patch_between
from mergeops.apps.targets import Target
from mergeops.contracts.action import LiveAction, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.deployer import deployer_of
from mergeops.contracts.run import Run
from mergeops.contracts.writes import Write, Writes
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import Resource, leaves
from mergeops.core.wording import listed
from mergeops.integrations.kubernetes.expectations import presence_checks
from mergeops.integrations.kubernetes.objects import placed, ref_of, touching, without_secrets
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object
from mergeops.kube.writer import Writer

MAX_CONFLICTS = 5


class Restore(LiveAction):
    """Makes some live objects of an app what git says again. It also removes the fields that were added by hand."""

    op: Literal["kubernetes.restore"] = "kubernetes.restore"
    app: str
    environment: str | None = None
    objects: list[str] = Field(min_length=1)
    """Each as `KIND/NAME`."""

    def describe(self) -> str:
        place = f" in {self.environment}" if self.environment else ""
        return f"Restore {listed(self.objects, 3)} of {self.app}{place} from git"

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        for each in self._desired(catalog) if reader else ():
            _mending(each, reader.get(ref_of(each.resource)) if reader else None)
        return self

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        return touching("apply", placed(self._resources(catalog), reader))

    def writes(self, run: Run, reader: Reader) -> Writes:
        objects = [Write(each.resource, each.restoring) for each in self._desired(run.catalog)]
        return Writes(objects, target=find_target(run.catalog, self.app, self.environment))

    def bypassed_target(self, catalog: Catalog) -> Target:
        return find_target(catalog, self.app, self.environment)

    def checks(self, catalog: Catalog) -> list[Check]:
        return presence_checks(self._resources(catalog), self.cluster)

    def proof(self) -> str:
        return f"No drift is left in {listed(self.objects)}"

    def rollback_note(self) -> str:
        return "Make the changes by hand again. The plan shows their values."

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        return [warning for each in self._desired(run.catalog) for warning in _mend(each, writer, dry_run=True)]

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        return None  # A second attempt writes only what still differs.

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        for each in self._desired(run.catalog):
            _mend(each, writer, dry_run=False)
            if each.drift(writer.get(ref := ref_of(each.resource))):
                raise MergeopsError(f"{ref} was written, and still differs from git. A webhook may be changing it.")
        return f"Restored {listed(self.objects)}."

    def _resources(self, catalog: Catalog) -> list[Resource]:
        return [each.resource for each in self._desired(catalog)]

    def _desired(self, catalog: Catalog) -> list[DesiredObject]:
        target = find_target(catalog, self.app, self.environment)
        every = [
            (f"{each.resource.kind}/{ref_of(each.resource).name}", each)
            for each in deployer_of(target).desired(target, catalog)
        ]
        if absent := set(self.objects) - {name for name, _ in every}:
            raise InputError(f"{target.label} has no {listed(sorted(absent))}.")
        return [each for name, each in every if name in self.objects]


def _mending(desired: DesiredObject, live: Object | None) -> Object | None:
    """The merge patch that undoes the drift, or the whole of an object that is missing. None if there is no drift."""
    if not desired.drift(live):
        return None
    body = desired.resource.body
    written: Object = patch_between(live, after_write(live, body, desired.restoring)) if live else body
    if any(is_unknown(value) for _, value in leaves(written)):
        raise InputError(
            f"Only its deployer knows some values of {desired.resource.label}, so deploy it again instead."
        )
    return written


def _mend(desired: DesiredObject, writer: Writer, *, dry_run: bool) -> list[str]:
    """Lists are sent whole, so the server must still hold the version that was compared."""
    ref, secrets = ref_of(desired.resource), [desired.resource]
    for _ in range(MAX_CONFLICTS):
        live = writer.get(ref)
        if not (written := _mending(desired, live)):
            return []
        try:
            if not live:
                return [without_secrets(each, secrets) for each in writer.apply(ref, written, dry_run=dry_run)]
            patch = dict(written)
            patch["metadata"] = patch.get("metadata", {}) | {"resourceVersion": live["metadata"]["resourceVersion"]}
            return [without_secrets(each, secrets) for each in writer.patch(ref, patch, dry_run=dry_run)]
        except ApiError as error:
            if error.status != 409:
                raise ApiError(error.status, without_secrets(f"{ref}: {error}", secrets)) from None
    raise MergeopsError(f"{ref} kept changing, so it was not restored.")
