"""Returns a release to a revision in its history."""

from typing import Literal, Self

from pydantic import PositiveInt

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import LiveAction, Touch
from mergeops.contracts.run import Run
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.integrations.helm.actions.preview import rolling_back
from mergeops.integrations.helm.actions.release import ReleaseAction, dropped, hiding_secrets_of, refuse_unless_deployed
from mergeops.integrations.helm.revisions import stored_objects
from mergeops.integrations.helm.writer import Helm
from mergeops.integrations.kubernetes.objects import touching, try_applying
from mergeops.kube.cluster import Reader
from mergeops.kube.writer import Writer


class Rollback(ReleaseAction):
    """Rolls a Helm release back. This also repairs one that a killed helm left pending."""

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
