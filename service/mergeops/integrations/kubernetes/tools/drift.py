"""Compares what git renders for an app with what is live."""

import json
from collections.abc import Iterator
from itertools import chain
from os.path import commonprefix

from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.diff import FieldChange
from mergeops.apps.display import secrets_in
from mergeops.apps.fields import spell
from mergeops.apps.live.differences import writer_of
from mergeops.apps.live.drift import DesiredObject
from mergeops.apps.live.prediction import Spared
from mergeops.apps.live.shown import without_secrets
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import Target
from mergeops.contracts.output import Output, table
from mergeops.contracts.scope import Scope
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.expectations import is_checkable
from mergeops.integrations.kubernetes.objects import ref_of
from mergeops.integrations.kubernetes.tools.objects import noting_refusal
from mergeops.kube.cluster import Reader
from mergeops.kube.discovery import UnknownKindError
from mergeops.kube.objects import Object
from mergeops.secrets.redactor import Redactor

MAX_OBJECTS = 200
MAX_NOTES = 20
MAX_VALUE_CHARS = 300
CONTEXT_CHARS = 40
Row = tuple[str, str, str, str, str]


class GetDrift(ClusterTool):
    """Renders an app from git and compares it with the live objects, field by field, naming who last wrote each.
    Server defaults are ignored. It does not find live objects that git never had."""

    name = "get_drift"
    narrow_hint = "Read the remaining objects with `get_resource`."
    app: str
    environment: str = ""
    """ENV or CLUSTER/ENV. May be left out if the app has only one."""
    namespace: str | None = None
    """Only for an app whose files name none."""
    cluster: str | None = None
    """By default, the one that the repository binds the app to, or else the thread's."""

    def run(self, workspace: Workspace, output: Output) -> None:
        target = find_target(workspace.catalog, self.app, self.environment)
        reader, rendered = workspace.live.reader(self._cluster(workspace, target)), workspace.catalog.rendered(target)
        redactor = workspace.main.redactor.also(workspace.catalog.secrets_in_values([target]))
        lines = drift_report(reader, target, rendered, redactor, self.namespace)
        source = f"{reader.name}: {target.label} against commit {workspace.main.commit[:7]}"
        output.evidence("object", source, "\n".join(lines))

    def _cluster(self, workspace: Workspace, target: Target) -> str:
        """The thread's cluster counts only where git names none."""
        live = workspace.live
        bound = Scope(live.clusters, lambda _: None).named_cluster(target, workspace.config)
        if self.cluster:
            if bound in live.clusters and bound != live.name(self.cluster):
                raise InputError(f"{target.label} is in the cluster {bound}, not in {self.cluster}.")
            return self.cluster
        if bound in live.clusters:
            return str(bound)
        if elsewhere := bound or target.cluster:
            question = f"{target.label} is in {elsewhere}, and no cluster here has that name. Is it one of these?"
            raise ChoiceNeededError(question, sorted(live.clusters))
        if not live.default:
            raise ChoiceNeededError(f"Which cluster holds {target.label}? Git does not say.", sorted(live.clusters))
        return live.name(None)


def drift_report(
    reader: Reader,
    target: Target,
    rendered: Rendered,
    redactor: Redactor,
    namespace: str | None = None,
    ignored: Spared = lambda live: (),
) -> list[str]:
    if rendered.error:
        raise InputError(f"{target.label} does not render. {rendered.error}")
    redactor = redactor.also(secrets_in(rendered.resources))
    resources = list(filter(is_checkable, rendered.resources))
    notes = [gap.reason if gap.is_assumption else f"Not rendered: {gap.reason}" for gap in rendered.gaps]
    notes += [f"Not read: the objects after the first {MAX_OBJECTS}."] if len(resources) > MAX_OBJECTS else []
    compared: list[list[Row]] = []
    for each in resources[:MAX_OBJECTS]:
        with noting_refusal(notes, each.label):
            live = _live(reader, each, target.namespace or namespace)
            compared.append(list(_rows(each, live, target, redactor, ignored)))
    if any(each.kind == "Secret" for each in resources):
        notes.insert(0, "Of a Secret, only the keys are compared.")
    if target.controller and target.controller.revision not in (None, "", "HEAD"):
        notes.insert(0, f"Its controller deploys the revision {target.controller.revision}.")
    lines = [f"{sum(map(bool, compared))} of {len(compared)} compared objects differ; git has {len(resources)}."]
    lines += notes[:MAX_NOTES] + ([f"… and {len(notes) - MAX_NOTES} more such."] if notes[MAX_NOTES:] else [])
    if any(compared):
        lines.append(table(("OBJECT", "FIELD", "GIT", "LIVE", "WRITTEN BY"), chain.from_iterable(compared)))
    return lines


def _live(reader: Reader, resource: Resource, default_namespace: str | None) -> Object | None:
    ref = ref_of(resource)
    try:
        kind = reader.kind(ref.kind, ref.api_version)
    except UnknownKindError:
        return None
    namespace = ref.namespace or default_namespace
    if kind.namespaced and not namespace:
        raise InputError(f"Git does not say which namespace {resource.label} is in. Give `namespace`.")
    return reader.get_named(kind, ref.name, namespace)


def _rows(
    resource: Resource, live: Object | None, target: Target, redactor: Redactor, ignored: Spared
) -> Iterator[Row]:
    if not live:
        yield resource.label, "the whole object", "present", "absent", ""
        return
    if not (drift := DesiredObject(resource, ignored).drift(live)):
        return
    for each, visible in zip(drift.fields, without_secrets(drift, redactor).fields, strict=True):
        if not _is_filled_in_later(each, target):
            writer = writer_of(live, each)
            by = " at ".join(filter(None, (writer.manager, writer.time))) if writer else ""
            in_git, running = _contrasted(visible.after, visible.before)
            yield resource.label, redactor.text(spell(each.steps)), in_git, running, by


def _contrasted(*sides: object) -> list[str]:
    """Long values start just before they part, or a row would show only what they share."""
    texts = ["absent" if each is None else json.dumps(each, ensure_ascii=False) for each in sides]
    shared = len(commonprefix(texts))  # noqa: RUF071
    start = shared - CONTEXT_CHARS if shared > 2 * CONTEXT_CHARS else 0
    end = start + MAX_VALUE_CHARS
    return [f"{'…' if start else ''}{each[start:end]}{'…' if each[end:] else ''}" for each in texts]


def _is_filled_in_later(change: FieldChange, target: Target) -> bool:
    """Flux takes `${name}` from objects that may not be in git."""
    return target.delivery == "flux" and "${" in str(change.after)
