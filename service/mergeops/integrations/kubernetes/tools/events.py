"""Reads events, newest first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta
from heapq import nlargest

from pydantic import Field

from mergeops.apps.pod_secrets import guarding_pods
from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.tools.objects import age, elapsed, place
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object, last_seen, namespace_of
from mergeops.secrets.redactor import Redactor

MAX_EVENTS = 50
MAX_PER_REASON = 2
WARNINGS = "type=Warning"


class GetEvents(ClusterTool):
    """Kubernetes events, newest first. A cluster usually keeps them for an hour."""

    name = "get_events"
    narrow_hint = "Give `about`, or ask for `only_warnings`."
    namespace: str | None = None
    """By default, all that are in scope."""
    about: str = ""
    """An object's name. `api` also finds `api-7d9f…`, so a workload's pods are included."""
    only_warnings: bool = False
    since_minutes: int | None = Field(None, ge=1, le=100_000)

    def run(self, workspace: Workspace, output: Output) -> None:
        reader, name = workspace.live.reader(self.cluster), self.about.rpartition("/")[2]
        events = reader.list("Event", self.namespace, fields=WARNINGS if self.only_warnings else "")
        if name:
            events = (each for each in events if f"{dig(each, 'involvedObject', 'name')}-".startswith(f"{name}-"))
        if self.since_minutes:
            events = (each for each in events if is_within(each, timedelta(minutes=self.since_minutes)))
        what = ("warning events" if self.only_warnings else "events") + (f" about {name}" if name else "")
        when = f", last {self.since_minutes} minutes" if self.since_minutes else ""
        source = f"{reader.name}: {what} in {place(reader, self.namespace)}{when}"
        output.evidence("event", source, event_rows(events, reader, workspace.main.redactor, placed=not self.namespace))


def is_within(event: Object, period: timedelta) -> bool:
    return elapsed(last_seen(event)) <= period


def event_rows(
    events: Iterable[Object], reader: Reader, redactor: Redactor, limit: int = MAX_EVENTS, *, placed: bool = True
) -> str:
    newest = nlargest(limit + 1, events, key=last_seen)
    redactor = guarding_pods(redactor, reader, _pods_warned_of(newest))
    rows = (
        (
            f"{age(last_seen(each))} ago",
            each.get("type"),
            each.get("reason"),
            "{kind}/{name}".format_map({"kind": "", "name": ""} | each["involvedObject"])
            + (f" in {namespace_of(each)}" if placed else ""),
            dig(each, "series", "count") or each.get("count") or 1,
            redactor.text(each.get("message", "")),
        )
        for each in newest[:limit]
    )
    cut = f"Only the newest {limit} are shown.\n" if len(newest) > limit else ""
    return cut + table(("LAST SEEN", "TYPE", "REASON", "OBJECT", "TIMES", "MESSAGE"), rows)


def event_digest(events: Iterable[Object], reader: Reader, redactor: Redactor, limit: int, *, placed: bool) -> str:
    """A few of each reason, so that one which every pod repeats does not crowd out the rest."""
    counts, newest = Counter[str](), defaultdict[str, list[Object]](list)
    for each in events:
        reason = str(each.get("reason"))
        counts[reason] += 1
        newest[reason] = nlargest(MAX_PER_REASON, [*newest[reason], each], key=last_seen)
    rows = event_rows((each for kept in newest.values() for each in kept), reader, redactor, limit, placed=placed)
    frequent = [f"{count:,} {reason}" for reason, count in counts.most_common(limit) if count > MAX_PER_REASON]
    return rows + (f"\nAt most {MAX_PER_REASON} of a reason are shown, of {', '.join(frequent)}." if frequent else "")


def _pods_warned_of(events: Iterable[Object]) -> Iterator[tuple[str, str]]:
    """A warning may quote a pod's command, or what its probe or its hook printed."""
    for each in events:
        if each.get("type") == "Warning" and dig(each, "involvedObject", "kind") == "Pod":
            yield each["metadata"]["namespace"], each["involvedObject"].get("name", "")
