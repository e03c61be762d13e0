"""`alertmanager.expire_silence`: ends a silence early."""

from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import Touch
from mergeops.contracts.check import Check
from mergeops.contracts.fields import Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError
from mergeops.integrations.alertmanager.actions.base import NOT_READ, AlertmanagerAction, counted
from mergeops.integrations.alertmanager.checks import SilenceEnded
from mergeops.integrations.alertmanager.matchers import namespaces_of, parse_matcher
from mergeops.integrations.alertmanager.scoped import ScopedAlerts
from mergeops.integrations.alertmanager.writer import AlertmanagerWriter
from mergeops.kube.cluster import OutOfScopeError, Reader
from mergeops.kube.writer import Writer

if TYPE_CHECKING:
    from mergeops.integrations.alertmanager.client import StoredSilence


class ExpireSilence(AlertmanagerAction):
    """End a silence now, so that its alerts notify again."""

    op: Literal["alertmanager.expire_silence"] = "alertmanager.expire_silence"
    id: str = Field(pattern=r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")
    matchers: Pinned[list[str]] = None
    mutes: Pinned[int] = None

    def describe(self) -> str:
        return f"Expire the silence {self.id}" + (f" of {{{', '.join(self.matchers)}}}" if self.matchers else "")

    def warnings(self) -> list[str]:
        return [f"The silence mutes {counted(self.mutes, 'firing alert')}, which may then page."] if self.mutes else []

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        if not reader:
            raise InputError(f"This is planned from the live silence, and Alertmanager could not be read. {NOT_READ}")
        silence = self._stored(reader)
        if silence.has_ended:
            raise InputError(f"The silence {self.id} has already ended.")
        matchers = list(map(str, silence.matchers))
        if catalog.tree.snapshot.redactor.json(matchers) != matchers:
            raise InputError(f"A plan never holds a secret's value, and the matchers of the silence {self.id} seem to.")
        muted = sum(each.is_silenced_by(self.id) for each in ScopedAlerts.through(reader).alerts(silence.matchers))
        return self.model_copy(update={"matchers": matchers, "mutes": muted})

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        """With nothing pinned there are none, and `moved` refuses it."""
        namespaces = namespaces_of(map(parse_matcher, self.matchers)) if self.matchers else []
        return [Touch("apply", "Silence", self.id, each) for each in namespaces]

    def checks(self, catalog: Catalog) -> list[Check]:
        return [SilenceEnded(cluster=self.cluster, silence=self.id)]

    def rollback_note(self) -> str:
        return "An expired silence cannot be revived. Ask for a new one with the same matchers."

    def moved(self, reader: Reader, run: Run) -> str | None:
        silence = self._stored(reader)
        if list(map(str, silence.matchers)) != self.matchers:
            return f"The silence {self.id} does not have the matchers that the plan shows."
        # Editing a silence's matchers ends it, and makes another.
        return f"The silence {self.id} has already ended, or was replaced by another." if silence.has_ended else None

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        return self._done if self._stored(reader).has_ended else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        AlertmanagerWriter(writer).expire(self.id)
        return self._done

    @property
    def _done(self) -> str:
        return f"Expired the silence {self.id}."

    def _stored(self, reader: Reader) -> "StoredSilence":
        alertmanager = ScopedAlerts.through(reader)
        if found := next((each for each in alertmanager.silences() if each.id == self.id), None):
            return found
        if alertmanager.sees_all:
            raise InputError(f"There is no silence {self.id}.")
        raise OutOfScopeError(f"There is no silence {self.id} that is confined to this repository's namespaces.")
