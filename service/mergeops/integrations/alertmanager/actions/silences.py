"""The ops that mute alerts for a while, and that end such a silence early."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, Self

from pydantic import Field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import Level, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.fields import Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.text import REDACTED
from mergeops.integrations.alertmanager.actions.base import NOT_READ, SHORTEST, AlertmanagerAction, Duration, length_of
from mergeops.integrations.alertmanager.checks import SilenceActive, SilenceEnded, author, counted
from mergeops.integrations.alertmanager.client import LONGEST_SILENCE, ScopedAlerts, StoredSilence
from mergeops.integrations.alertmanager.matchers import (
    EVERYWHERE,
    NAMESPACE,
    NAMESPACE_PATTERN,
    OPERATOR,
    Labels,
    Matcher,
    Matchers,
    is_broad,
    matchers_from,
    namespaces_of,
    parse_matcher,
    spell_matchers,
    within,
)
from mergeops.integrations.alertmanager.writer import AlertmanagerWriter
from mergeops.kube.cluster import OutOfScopeError, Reader
from mergeops.kube.writer import Writer
from mergeops.secrets.redactor import Redactor

SPARE_ALERTS = 5
MAX_PREVIEWED = 10
WILDCARD = re.compile(r"\*|\.\+")


class Silence(AlertmanagerAction):
    """Mute the alerts that match, from the merge on. One matcher must name what it is after. Unless one names
    namespaces, it covers those of this repository."""

    is_known_by_marker = True

    op: Literal["alertmanager.silence"] = "alertmanager.silence"
    matchers: Matchers
    """Label to value. A value may start with `=~`, `!=` or `!~`."""
    duration: Duration
    """Such as `90m`. At most `24h`."""
    comment: str = Field("", max_length=500)
    """Why, for whoever is on call."""
    namespaces: Pinned[list[str]] = None
    """Where the binding keeps it."""
    would_mute: Pinned[int] = None
    preview: Pinned[str] = None
    """Which alerts those are, or why that is not known."""

    @property
    def all_matchers(self) -> list[Matcher]:
        return [*matchers_from(self.matchers), *([within(self.namespaces)] if self.namespaces else [])]

    @property
    def tolerated(self) -> int:
        """The most that it may mute at the merge."""
        planned = self.would_mute or 0
        return max(2 * planned, planned + SPARE_ALERTS)

    def describe(self) -> str:
        return f"Silence {spell_matchers(self.all_matchers)} for {self.duration}"

    def denials(self) -> Iterator[str]:
        if not SHORTEST <= length_of(self.duration) <= LONGEST_SILENCE:
            yield f"A silence lasts at least a minute and at most 24 hours, and this one would last {self.duration}."
        if not any(each.narrows for each in matchers_from(self.matchers)):
            yield (
                "A silence needs a matcher that does not match everything: a value, or an expression that spells out "
                "at least three characters, such as =~api-.*"
            )
        for name, value in self.matchers.items():
            if WILDCARD.search(value) and not re.match(OPERATOR, value):
                yield f"{name} would have to be the very text {value}. Start it with =~ for a pattern, or = for text."

    def risks(self) -> list[tuple[Level, str]]:
        if is_broad(self.all_matchers):
            return [("high", "The silence names no alert, service or workload, so it mutes whatever goes wrong there.")]
        return [("medium", f"For {self.duration}, nobody is told of the alerts that match.")]

    def warnings(self) -> list[str]:
        limit = f"It is refused if it would mute more than {self.tolerated} at the merge."
        if self.would_mute is None:
            return [f"Alertmanager could not be read, so there is no preview. {self.preview or NOT_READ} {limit}"]
        if not self.would_mute:
            return [f"The silence matches no alert that is firing now. {limit}"]
        return [f"The silence would now mute {counted(self.would_mute, 'alert')}: {self.preview}. {limit}"]

    def confined(self, namespaces: Sequence[str]) -> Self:
        if EVERYWHERE in namespaces or namespaces_of(self.all_matchers) != [EVERYWHERE]:
            return self
        usable = sorted(filter(NAMESPACE_PATTERN.fullmatch, {each.lower() for each in namespaces}))
        return self.model_copy(update={"namespaces": usable or None})

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        if not reader:
            return self
        redactor = catalog.tree.snapshot.redactor
        try:
            muted = [each.labels for each in ScopedAlerts.through(reader).alerts(self.all_matchers)]
        except MergeopsError as error:
            return self.model_copy(update={"preview": _fit_for_plan(str(error), redactor)})
        return self.model_copy(update={"would_mute": len(muted), "preview": _fit_for_plan(_listed(muted), redactor)})

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        name = spell_matchers(matchers_from(self.matchers))
        return [Touch("create", "Silence", name, each) for each in namespaces_of(self.all_matchers)]

    def checks(self, catalog: Catalog) -> list[Check]:
        return [SilenceActive(cluster=self.cluster, matchers=list(map(str, self.all_matchers)))]

    def rollback_note(self) -> str:
        return f"The silence ends by itself after {self.duration}. To end it sooner, ask for it to be expired."

    def moved(self, reader: Reader, run: Run) -> str | None:
        muted = [each.labels for each in ScopedAlerts.through(reader).alerts(self.all_matchers)]
        if len(muted) <= self.tolerated:
            return None
        return f"It would now mute {len(muted):,} alerts, and its plan showed {self.would_mute or 0}: {_listed(muted)}."

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        return next(
            (self._done(each.id) for each in ScopedAlerts.through(reader).silences() if marker in each.comment), None
        )

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        comment = f"{self.comment} [mergeops:{marker}]".strip()
        alertmanager = AlertmanagerWriter(writer)
        return self._done(alertmanager.silence(self.all_matchers, length_of(self.duration), author(run), comment))

    def _done(self, silence: str) -> str:
        return f"Made the silence {silence}, for {self.duration}."


def _listed(alerts: Sequence[Labels]) -> str:
    """Critical ones first, so that the cut does not hide them."""
    kinds = Counter((each.get("severity", ""), each.get("alertname", "?"), each.get(NAMESPACE, "")) for each in alerts)
    rows = [
        f"{name[:80]}{namespace and f' in {namespace[:63]}'} ({severity and f'{severity[:20]}, '}{number} firing)"
        for (severity, name, namespace), number in sorted(kinds.items(), key=lambda it: (it[0][0] != "critical", it))
    ]
    more = [f"and {counted(rows[MAX_PREVIEWED:], 'other kind')}"] if rows[MAX_PREVIEWED:] else []
    return "; ".join([*rows[:MAX_PREVIEWED], *more])


def _fit_for_plan(text: str, redactor: Redactor) -> str:
    """An action that holds the mark of a redaction could not be planned again."""
    return redactor.text(text).replace(REDACTED, "(hidden)")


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

    def _stored(self, reader: Reader) -> StoredSilence:
        alertmanager = ScopedAlerts.through(reader)
        if found := next((each for each in alertmanager.silences() if each.id == self.id), None):
            return found
        if alertmanager.sees_all and not alertmanager.cluster_labels:
            raise InputError(f"There is no silence {self.id}.")
        bounds = "this repository's namespaces" + (" in this cluster" if alertmanager.cluster_labels else "")
        raise OutOfScopeError(f"There is no silence {self.id} that is confined to {bounds}.")
