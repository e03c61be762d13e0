"""The ops on an existing Helm release, `helm.rollback` and `helm.uninstall`, and the base class of all release ops."""

import time
from abc import ABC
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Literal, Self

from pydantic import PositiveInt, StringConstraints

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.targets import HelmSource
from mergeops.contracts.action import LiveAction, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.fields import Namespace, Pinned
from mergeops.contracts.run import Run
from mergeops.contracts.writes import Writes
from mergeops.core.errors import ChoiceNeededError, InputError, MergeopsError
from mergeops.core.resources import Resource
from mergeops.integrations.helm.actions.preview import rolling_back, stored_revision
from mergeops.integrations.helm.actions.writes import dropped, release_writes
from mergeops.integrations.helm.checks import ReleaseAbsent, ReleaseDeployed
from mergeops.integrations.helm.client import RELEASE_NAME, Revision, StoredRelease, stored_objects, trouble_with
from mergeops.integrations.helm.writer import TIMEOUT_SECONDS, Helm, HelmError, turn, was_started_here
from mergeops.integrations.kubernetes.actions.ownership import controlled_targets, edit_the_source, refuse_if_controlled
from mergeops.integrations.kubernetes.dry_run import try_applying
from mergeops.integrations.kubernetes.objects import in_namespace, ref_of, touching, without_secrets
from mergeops.kube.cluster import Reader
from mergeops.kube.writer import Writer

POLL_SECONDS = 1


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

    def _in(self, reader: Reader) -> StoredRelease:
        return StoredRelease(reader, self.release, self.namespace)

    def _latest_number(self, reader: Reader) -> int:
        latest = self._in(reader).latest()
        return latest.number if latest else 0

    def _pinned_revision(self, reader: Reader | None) -> int | None:
        return self._latest_number(reader) if reader and self.from_revision is None else self.from_revision

    def _settled_history(self, reader: Reader, marker: str) -> list[Revision]:
        """After a takeover, the other replica's helm may still be at work, and only the release shows that."""
        may_run_elsewhere = not was_started_here(marker)
        with turn(marker):
            history = self._in(reader).history()
        deadline = min(history[-1].written_at, time.time()) + TIMEOUT_SECONDS if history else 0
        while may_run_elsewhere and self._is_under_way(history) and time.time() < deadline:
            time.sleep(POLL_SECONDS)
            history = self._in(reader).history()
        return history

    def _is_under_way(self, history: Sequence[Revision]) -> bool:
        """A revision that was pending when the plan was made is what a rollback is there to repair."""
        return bool(history) and history[-1].is_pending and history[-1].number > (self.from_revision or 0)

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


def refuse_unless_deployed(release: StoredRelease, revision: Revision) -> None:
    if not revision.was_deployed:
        raise MergeopsError(trouble_with(release, revision))


@contextmanager
def hiding_secrets_of(objects: Sequence[Resource]) -> Iterator[None]:
    try:
        yield
    except HelmError as error:
        raise HelmError(without_secrets(str(error), objects)) from None


class Rollback(ReleaseAction):
    """Rolls a Helm release back. This also repairs one that a killed helm left pending."""

    goes_back = True

    op: Literal["helm.rollback"] = "helm.rollback"
    revision: PositiveInt | None = None
    """By default, the last one before the latest that was deployed."""

    def describe(self) -> str:
        goal = f"revision {self.revision}" if self.revision else "its previous revision"
        return f"Roll the release {self.release} in {self.namespace} back to {goal}"

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        self._refuse_if_controlled(self._running_objects(reader), catalog, reader)
        if not reader:
            return self
        return self.model_copy(update={"revision": self._goal(reader), "from_revision": self._pinned_revision(reader)})

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        if not reader:
            return [self._own_touch("apply")]
        # Unlike an upgrade, a rollback starts from the latest revision, even one that failed.
        release, goal, latest = self._in(reader), self._goal(reader), self._latest_number(reader)
        gone = dropped(stored_objects(release, latest), stored_objects(release, goal))
        return [self._own_touch("apply"), *rolling_back(release, latest, goal), *touching("delete", gone)]

    def writes(self, run: Run, reader: Reader) -> Writes:
        release = self._in(reader)
        _, goal = stored_revision(release, self._goal(reader))
        return release_writes(release, self._latest_number(reader), goal, "rollback")

    def rollback_note(self) -> str:
        return f"{undo.describe()}." if (undo := self.undo()) else "Roll back again, to the revision that runs now."

    def undo(self) -> LiveAction | None:
        if not self.from_revision:
            return None
        return Rollback(
            cluster=self.cluster, release=self.release, namespace=self.namespace, revision=self.from_revision
        )

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        return try_applying(writer, stored_objects(self._in(writer), self._goal(writer)))

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        """`helm rollback` takes no label, so it is known by its place in the history and Helm's words for it."""
        release, history = self._in(reader), self._settled_history(reader, marker)
        if self.from_revision is None or self.revision is None:
            raise InputError(f"An earlier attempt may have rolled {self.release} back already. Plan it again.")
        if not (following := next((each for each in history if each.number > self.from_revision), None)):
            return None
        refuse_unless_deployed(release, following)
        if release.contents(following.number).description != f"Rollback to {self.revision}":
            raise InputError(f"Someone else has made revision {following.number} of {self.release}. Plan it again.")
        return self._done(self.revision)

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        release, goal = self._in(writer), self._goal(writer)
        objects = stored_objects(release, goal)
        try_applying(writer, objects)
        with hiding_secrets_of([*objects, *self._running_objects(writer)]):
            helm = Helm(writer, self.release, self.namespace, marker)
            helm.rollback(goal, is_server_side=release.contents(goal).is_server_side)
        return self._done(goal)

    def _done(self, goal: int) -> str:
        return f"Rolled the release {self.release} back to revision {goal}."

    def _goal(self, reader: Reader) -> int:
        history = self._in(reader).history()
        if not history or history[-1].status == "uninstalled":
            raise InputError(f"There is no release {self.release} in {self.namespace}.")
        good = [each.number for each in history if each.was_deployed]
        if self.revision in good:
            return self.revision
        earlier = [number for number in good if number < history[-1].number]
        if not earlier:
            raise InputError(f"The release {self.release} has no earlier revision that was deployed.")
        if self.revision:
            question = f"The history of {self.release} has no good revision {self.revision}. Which do you mean?"
            raise ChoiceNeededError(question, [str(number) for number in earlier])
        return earlier[-1]


class Uninstall(ReleaseAction):
    """Uninstalls a Helm release, and deletes its objects."""

    is_told_by_touches = True

    op: Literal["helm.uninstall"] = "helm.uninstall"

    def describe(self) -> str:
        return f"Uninstall the release {self.release} from {self.namespace}"

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        self._refuse_if_controlled(self._running_objects(reader), catalog, reader)
        if (revision := self._pinned_revision(reader)) == 0:
            raise InputError(f"There is no release {self.release} in {self.namespace}.")
        return self.model_copy(update={"from_revision": revision})

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        objects = self._installed(reader) if reader else self._as_in_git(catalog)
        return [self._own_touch("delete"), *touching("delete", objects)]

    def checks(self, catalog: Catalog) -> list[Check]:
        return [ReleaseAbsent(cluster=self.cluster, release=self.release, namespace=self.namespace)]

    def rollback_note(self) -> str:
        return "Install the chart again. The release's history, and any data in its volumes, cannot be brought back."

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        live = ((ref, writer.get(ref)) for ref in map(ref_of, self._installed(writer)))
        return [
            warning
            for ref, body in live
            if body
            for warning in writer.delete(ref, body["metadata"]["uid"], force=False, dry_run=True)
        ]

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        # One that was cut short is `uninstalling`, and running helm again finishes it.
        if not self._settled_history(reader, marker):
            return self._done()
        if moved := self.moved(reader, run):
            raise InputError(moved)
        return None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        with hiding_secrets_of(self._installed(writer)):
            Helm(writer, self.release, self.namespace, marker).uninstall()
        return self._done()

    def _done(self) -> str:
        return f"Uninstalled the release {self.release} from {self.namespace}."

    def _installed(self, reader: Reader) -> list[Resource]:
        latest = self._latest_number(reader)
        return dropped(stored_objects(self._in(reader), latest), []) if latest else []

    def _as_in_git(self, catalog: Catalog) -> list[Resource]:
        targets = [
            target
            for target in catalog.targets
            if target.namespace in (self.namespace, None)
            and any(isinstance(each, HelmSource) and each.release == self.release for each in target.sources)
        ]
        objects = [each for target in targets for each in catalog.rendered(target).resources]
        # Helm never deletes the definitions in `crds/`, and a render does not tell them from others.
        objects = [each for each in objects if each.family == "kubernetes" and each.kind != "CustomResourceDefinition"]
        return dropped(in_namespace(objects, self.namespace), [])
