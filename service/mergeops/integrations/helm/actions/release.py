"""What every op on a Helm release shares."""

from abc import ABC
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Literal

from pydantic import StringConstraints

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.targets import HelmSource
from mergeops.contracts.action import LiveAction, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.fields import Namespace, Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import MergeopsError
from mergeops.core.resources import Resource
from mergeops.integrations.helm.checks import ReleaseDeployed
from mergeops.integrations.helm.client import RELEASE_NAME, Release, Revision
from mergeops.integrations.helm.revisions import stored_objects, trouble_with
from mergeops.integrations.helm.writer import HelmError, turn
from mergeops.integrations.kubernetes.actions.ownership import controlled_targets, edit_the_source, refuse_if_controlled
from mergeops.integrations.kubernetes.objects import is_kept_by_helm, ref_of, without_secrets
from mergeops.kube.cluster import Reader


class ReleaseAction(LiveAction, ABC):
    release: Annotated[str, StringConstraints(pattern=f"^{RELEASE_NAME.pattern}$")]
    namespace: Namespace
    from_revision: Pinned[int] = None
    """The latest when the plan was made; 0 if the release was not installed."""

    def checks(self, catalog: Catalog) -> list[Check]:
        return [
            ReleaseDeployed(
                cluster=self.cluster,
                release=self.release,
                namespace=self.namespace,
                after_revision=self.from_revision or 0,
                with_workloads=True,
            )
        ]

    def moved(self, reader: Reader, run: Run) -> str | None:
        now = self._latest_number(reader)
        if self.from_revision in (None, now):
            return None
        was, is_now = (f"at revision {each}" if each else "not installed" for each in (self.from_revision, now))
        return f"The release {self.release} was {was} when this was planned, and is now {is_now}."

    def _in(self, reader: Reader) -> Release:
        return Release(reader, self.release, self.namespace)

    def _latest_number(self, reader: Reader) -> int:
        latest = self._in(reader).latest()
        return latest.number if latest else 0

    def _pinned_revision(self, reader: Reader | None) -> int | None:
        return self._latest_number(reader) if reader and self.from_revision is None else self.from_revision

    def _settled_history(self, reader: Reader, marker: str) -> list[Revision]:
        with turn(marker):
            return self._in(reader).history()

    def _running_objects(self, reader: Reader | None, *, with_hooks: bool = False) -> list[Resource]:
        running = self._in(reader).running() if reader else None
        return stored_objects(self._in(reader), running.number, with_hooks=with_hooks) if reader and running else []

    def _own_touch(self, verb: Literal["apply", "delete"]) -> Touch:
        """Helm writes its history in the release's namespace, wherever the objects go."""
        return Touch(verb, "HelmRelease", self.release, self.namespace)

    def _refuse_if_controlled(self, objects: Sequence[Resource], catalog: Catalog, reader: Reader | None) -> None:
        for target in controlled_targets(catalog, self.cluster):
            releases = {each.release for each in target.sources if isinstance(each, HelmSource)}
            if self.release in releases and target.namespace == self.namespace:
                raise edit_the_source(f"the release {self.release}", catalog, target)
        refuse_if_controlled([ref_of(each) for each in objects], self.cluster, catalog, reader)


def dropped(before: Sequence[Resource], after: Sequence[Resource]) -> list[Resource]:
    """What Helm deletes on the way from one revision to another."""
    staying = {ref_of(each)[1:] for each in after}
    return [each for each in before if ref_of(each)[1:] not in staying and not is_kept_by_helm(each)]


def refuse_unless_deployed(release: Release, revision: Revision) -> None:
    if not revision.was_deployed:
        raise MergeopsError(trouble_with(release, revision))


@contextmanager
def hiding_secrets_of(objects: Sequence[Resource]) -> Iterator[None]:
    try:
        yield
    except HelmError as error:
        raise HelmError(without_secrets(str(error), objects)) from None
