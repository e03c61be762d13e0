"""Puts what git, the deployers and the cluster recorded in one order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby

from mergeops.core.evidence import EvidenceRef, EvidenceType
from mergeops.core.resources import dig, items_at
from mergeops.core.text import shortened
from mergeops.integrations.argocd.client import Application
from mergeops.investigate.result import TimelineEntry
from mergeops.kube.objects import Object, created
from mergeops.kube.workloads import REVISION
from mergeops.repo.history import Commit
from mergeops.secrets.redactor import Redactor

# Of each kind, so that a flood of events cannot push out the commit that started it.
MAX_OF_A_KIND = 10
MAX_SUMMARY_CHARS = 240
MAX_PATHS = 20
CREATED = ("metadata", "creationTimestamp")
STAGES = {"commit": 0, "pull_request": 0, "sync": 1, "helm_revision": 2, "rollout": 3, "event": 4, "alert": 5}
PULL_NUMBER = re.compile(r"\(#(\d{1,9})\)$|^Merge pull request #(\d{1,9}) ")


def ordered(entries: Iterable[TimelineEntry]) -> list[TimelineEntry]:
    """Oldest first. Within one second, a cause comes before its effect."""
    by_stage = groupby(sorted(entries, key=lambda each: (STAGES[each.kind], each.at)), lambda each: STAGES[each.kind])
    return sorted((entry for _, group in by_stage for entry in list(group)[-MAX_OF_A_KIND:]), key=lambda each: each.at)


def pull_of(commit: Commit) -> int | None:
    """As GitHub's merge and squash commits name it."""
    found = PULL_NUMBER.search(commit.subject)
    return int(found[1] or found[2]) if found else None


def commit_evidence(commit: Commit, redactor: Redactor) -> EvidenceRef:
    lines = [f"{commit.date:%Y-%m-%d %H:%M:%S} {commit.author}: {commit.subject}", *commit.paths[:MAX_PATHS]]
    return EvidenceRef.record("commit", f"commit {commit.sha}", "\n".join(lines), redactor)


def commit_entries(commits: Sequence[Commit], redactor: Redactor) -> Iterator[TimelineEntry]:
    for commit in reversed(commits):
        yield TimelineEntry(
            at=commit.date,
            kind="pull_request" if pull_of(commit) else "commit",
            summary=shortened(
                redactor.text(f"{commit.sha[:7]} {commit.subject}, by {commit.author}"), MAX_SUMMARY_CHARS
            ),
            evidence=[commit_evidence(commit, redactor)],
        )


class LiveEntries:
    def __init__(self, cluster: str, redactor: Redactor) -> None:
        self._cluster, self._redactor = cluster, redactor

    def of_application(self, app: Application) -> Iterator[TimelineEntry]:
        for number, sync in app.history.items():
            revisions = ", ".join(each[:7] for each in app.revisions_of(number))
            by = dig(sync, "initiatedBy", "username") or "auto-sync"
            summary = f"Argo CD synced {app.name} to {revisions}, started by {by.partition('/')[0]}"
            yield from self._entry("sync", sync.get("deployStartedAt") or sync.get("deployedAt"), app.body, summary)
        if (operation := app.operation) and operation.phase != "Succeeded":
            summary = f"Argo CD's sync of {app.name}: {operation.phase}. {operation.message}"
            yield from self._entry("sync", operation.state.get("startedAt"), app.body, summary)

    def of_release(self, secret: Object) -> Iterator[TimelineEntry]:
        labels = secret["metadata"]["labels"]
        summary = f"Helm release {labels.get('name')}, revision {labels.get('version')}: {labels.get('status')}"
        yield from self._entry("helm_revision", dig(secret, *CREATED), secret, summary)

    def of_object(self, body: Object) -> Iterator[TimelineEntry]:
        owner = dig(body, "metadata", "ownerReferences", 0)
        if body["kind"] in ("ReplicaSet", "ControllerRevision") and owner:
            revision = body.get("revision") or dig(body, "metadata", "annotations", REVISION)
            containers = items_at(body.get("data") or body, "spec", "template", "spec", "containers")
            images = ", ".join(str(each.get("image")) for _, each in containers)
            summary = f"{owner['kind']}/{owner['name']} got the template of revision {revision}, with {images}"
            yield from self._entry("rollout", dig(body, *CREATED), body, summary)
        elif body["kind"] == "Event" and body.get("type") == "Warning":
            about = body.get("involvedObject") or {}
            summary = f"{about.get('kind')}/{about.get('name')} {body.get('reason')}: {body.get('message')}"
            at = body.get("firstTimestamp") or body.get("eventTime") or dig(body, *CREATED)
            yield from self._entry("event", at, body, summary)

    def _entry(self, kind: str, at: str | None, body: Object, summary: str) -> Iterator[TimelineEntry]:
        if not at:
            return
        metadata, summary = body["metadata"], self._redactor.text(summary)
        source = f"{self._cluster}: {body.get('kind')}/{metadata['name']} in {metadata.get('namespace')}"
        type: EvidenceType = "event" if kind == "event" else "object"
        evidence = EvidenceRef.record(type, source, f"{at} {summary}", self._redactor)
        entry = {"at": datetime.fromisoformat(at), "kind": kind, "summary": shortened(summary, MAX_SUMMARY_CHARS)}
        yield TimelineEntry.model_validate(entry | {"evidence": [evidence]})


def worth_listing(objects: Sequence[Object]) -> list[Object]:
    """A thousand pods that fail alike give one event of each reason: the first."""
    events: dict[tuple[object, ...], Object] = {}
    for event in sorted((each for each in objects if each["kind"] == "Event"), key=created):
        about = event.get("involvedObject") or {}
        name = about.get("name", "")
        family = name.rpartition("-")[0] if about.get("kind") == "Pod" else name
        events.setdefault((family or name, event.get("type"), event.get("reason")), event)
    return [*(each for each in objects if each["kind"] != "Event"), *events.values()]
