"""One Flux object's state, and that of the objects which it waits for."""

import json
from collections.abc import Iterator

from mergeops.apps.display import guarding
from mergeops.contracts.output import Output, whole_words
from mergeops.contracts.workspace import Workspace
from mergeops.integrations.flux.client import Address, FluxKind, FluxObject, owner_of, read, short
from mergeops.integrations.flux.tools.base import FluxObjectTool, show, state_of
from mergeops.integrations.kubernetes.tools.events import event_rows
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import each_at
from mergeops.secrets.redactor import Redactor

MAX_MESSAGE_CHARS = 1500
MAX_EVENTS = 10
SHOWN_SETTINGS = (
    "url",
    "ref",
    "bucketName",
    "path",
    "version",
    "releaseName",
    "targetNamespace",
    "serviceAccountName",
    "interval",
    "prune",
)


class GetStatus(FluxObjectTool):
    """One Flux object: conditions, revisions, its source, which dependency blocks it, and its recent events."""

    name = "flux_status"
    kind: FluxKind = "Kustomization"

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        found = self.find(reader, self.kind)
        sources, source_lines = _sources(reader, found)
        lines = [
            *_summary(found),
            *_conditions(found),
            *_revisions(found),
            *source_lines,
            *_dependencies(reader, found, sources[0] if sources else None),
            *_settings(found),
        ]
        show(output, reader, found, "status", lines)
        events = _events(reader, found, workspace.main.redactor)
        output.evidence("event", f"{reader.name}: events of {found}", found.without_secrets(events))


def _summary(found: FluxObject) -> Iterator[str]:
    yield f"{state_of(found)}."
    if found.is_suspended:
        yield "Flux does not reconcile it, so its conditions are from before it was suspended."
    elif found.has_open_request:
        yield "A reconciliation was requested, and Flux has not finished it."
    if found.is_remote:
        yield "It deploys to another cluster."
    if owner := owner_of(found.body):
        yield f"applied by: {owner}"


def _conditions(found: FluxObject) -> Iterator[str]:
    for each in each_at(found.body, "status", "conditions"):
        message = whole_words(found.without_secrets(each.get("message", "")), MAX_MESSAGE_CHARS)
        since = each.get("lastTransitionTime")
        yield f"condition {each['type']}={each['status']} since {since}, {each.get('reason')}: {message}"


def _revisions(found: FluxObject) -> Iterator[str]:
    if found.deploys:
        yield f"last applied: {short(found.revision) or 'nothing'}"
        yield f"last attempted: {short(found.status('lastAttemptedRevision')) or 'nothing'}"
    elif not found.is_static:
        yield f"fetched: {short(found.revision) or 'nothing'}"
    for action in ("install", "upgrade"):
        if count := found.status(f"{action}Failures"):
            yield f"failed {action}s: {count}"


def _settings(found: FluxObject) -> Iterator[str]:
    """Values, variables and patches are left out: they are long, and git has them."""
    settings = {key: found.spec(key) for key in SHOWN_SETTINGS}
    if found.kind == "HelmRelease":
        settings |= {key: found.spec("chart", "spec", key) for key in ("chart", "version")}
    elif found.kind == "HelmChart":
        settings["chart"] = found.spec("chart")
    for key, value in settings.items():
        if value is not None:
            yield f"{key}: {value if isinstance(value, str) else json.dumps(value)}"


def _sources(reader: Reader, found: FluxObject) -> tuple[list[FluxObject], list[str]]:
    """Its source and that one's source, as far as they can be read, and a line for each."""
    sources, lines = [], []
    address = found.source
    while address:
        source = _read_related(reader, address)
        if not isinstance(source, FluxObject):
            lines.append(f"source {address}: {source or 'it does not exist'}")
            break
        sources.append(source)
        lines.append(f"source {address}: {_brief(source)}")
        address = source.source
    return sources, lines


def _dependencies(reader: Reader, found: FluxObject, source: FluxObject | None) -> Iterator[str]:
    for entry in each_at(found.body, "spec", "dependsOn"):
        address = Address(found.kind, entry["name"], entry.get("namespace") or found.address.namespace)
        dependency = _read_related(reader, address)
        if dependency is None:
            verdict = "BLOCKS it, since it does not exist"
        elif isinstance(dependency, str):
            verdict = dependency
        elif entry.get("readyExpr"):
            verdict = f"Flux judges it by `readyExpr`, which is not evaluated here. {_brief(dependency)}"
        elif not dependency.has_ready_spec:
            verdict = f"BLOCKS it. {_brief(dependency)}"
        elif source and _lags_behind(dependency, source):
            verdict = f"BLOCKS it until it has applied {short(source.revision)}. {_brief(dependency)}"
        else:
            verdict = _brief(dependency)
        yield f"depends on {address}: {verdict}"


def _lags_behind(dependency: FluxObject, source: FluxObject) -> bool:
    """A Kustomization also waits until a dependency with the same source has applied that source's revision."""
    shares_source = dependency.kind == "Kustomization" and dependency.source == source.address
    return shares_source and bool(source.revision) and dependency.revision != source.revision


def _read_related(reader: Reader, address: Address) -> FluxObject | str | None:
    """The object, or why it was not read, or None if it does not exist."""
    if not reader.may_read(address.namespace):
        return "not read, since it is outside this repository's scope"
    try:
        return read(reader, address)
    except ApiError as error:
        if not error.is_lack_of_rights:
            raise
        return "not read, since the reader has no right to"


def _brief(found: FluxObject) -> str:
    text = state_of(found) + (f", at {short(found.revision)}." if found.revision else ".")
    if found.readiness in ("Ready", "Static"):
        return text
    return f"{text} {whole_words(found.explanation, MAX_MESSAGE_CHARS)}"


def _events(reader: Reader, found: FluxObject, redactor: Redactor) -> str:
    about = f"involvedObject.kind={found.kind},involvedObject.name={found.address.name}"
    try:
        events = list(reader.list("Event", found.address.namespace, fields=about))
    except ApiError as error:
        if not error.is_lack_of_rights:
            raise
        return f"Not read: {error}"
    return event_rows(events, reader, guarding(redactor, found.body), MAX_EVENTS, placed=False)
