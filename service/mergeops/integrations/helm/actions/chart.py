"""`helm.install` and `helm.upgrade`. Both are one act: deploy a chart, whether or not the release exists."""

import hashlib
import json
from abc import ABC
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import Field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.chart_archives import Files
from mergeops.apps.documents import load_mapping
from mergeops.apps.targets import HelmSource, RemoteChart
from mergeops.contracts.action import DeliveryAction, LiveAction, Touch
from mergeops.contracts.fields import Pinned
from mergeops.contracts.run import Run
from mergeops.contracts.writes import Writes
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import Resource
from mergeops.integrations.helm.actions.cluster_apis import apis_if_any_is_lacking
from mergeops.integrations.helm.actions.preview import upgrading
from mergeops.integrations.helm.actions.release import (
    ReleaseAction,
    Rollback,
    Uninstall,
    hiding_secrets_of,
    refuse_unless_deployed,
)
from mergeops.integrations.helm.actions.values import (
    earlier_versions,
    kept_values,
    refuse_secret_values,
    with_stand_ins,
)
from mergeops.integrations.helm.actions.writes import dropped, release_writes
from mergeops.integrations.helm.client import MARKER_LABEL, objects_in_manifests, trouble_with
from mergeops.integrations.helm.release_secrets import Rendering
from mergeops.integrations.helm.render.chart_dependencies import local_chart
from mergeops.integrations.helm.render.chart_downloads import remote_chart
from mergeops.integrations.helm.render.releases import render_helm
from mergeops.integrations.helm.writer import Helm, Package
from mergeops.integrations.kubernetes.actions.secrets import refuse_inline_secrets
from mergeops.integrations.kubernetes.dry_run import try_applying
from mergeops.integrations.kubernetes.objects import placed, render_problem, touching
from mergeops.kube.cluster import Reader
from mergeops.kube.writer import Writer
from mergeops.repo.snapshot import decode

KEPT_VALUES_FILE = ".mergeops/kept-values.json"


class ChartAction(ReleaseAction, DeliveryAction, ABC):
    is_known_by_marker = True

    chart: str
    """A folder of the repository or, with `repository`, a chart's name."""
    repository: str | None = None
    """`https://…` or `oci://…`."""
    version: str | None = None
    """By default the newest, in an upgrade too."""
    value_files: list[str] = Field(default_factory=list)
    """Files of the repository. Later ones win."""
    values: dict[str, Any] = Field(default_factory=dict)
    """Laid over the files. Never a secret's value."""
    keep_values: bool = True
    """Keep the release's values that did not come from these files."""
    create_namespace: bool = False
    chart_digest: Pinned[str] = None
    """Of all that is downloaded: the chart, or a folder's dependencies."""
    running_revision: Pinned[int] = None
    """The revision that a rollback would return to. It is older than `from_revision` if that one failed."""

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        refuse_inline_secrets([Resource("values", "values", self.release, self.values)])
        self._refuse_if_controlled([], catalog, reader)
        files = self._chart_files(catalog)
        pins: dict[str, Any] = {"chart_digest": self.chart_digest or self._digest(files)}
        if self.repository and not self.chart_digest:
            pins["version"] = str(load_mapping(decode(files.get("Chart.yaml", b""))).get("version"))
        if reader and self.from_revision is None:
            self._refuse_if_pending(reader)
            running = self._in(reader).running()
            pins["from_revision"] = self._latest_number(reader)
            pins["running_revision"] = running.number if running and running.was_deployed else None
        planned = self._planned_objects(catalog, reader)
        if not self.follows_merge:
            refuse_secret_values(self.values, planned)
        self._refuse_if_controlled(planned, catalog, reader)
        return self.model_copy(update=pins)

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        objects = self._planned_objects(catalog, reader)
        return [
            self._own_touch("apply"),
            *(Touch("apply", "Namespace", name, None) for name in self._new_namespaces()),
            *(upgrading(self._in(reader), objects) if reader else touching("apply", objects)),
            *touching("delete", dropped(self._running_objects(reader), objects)),
        ]

    def writes(self, run: Run, reader: Reader) -> Writes:
        running, goal = self._in(reader).running(), Rendering({}, {}, self._planned_objects(run.catalog, reader))
        start, event = (running.number, "upgrade") if running else (None, "install")
        return release_writes(self._in(reader), start, goal, event)

    def rollback_note(self) -> str:
        return f"{undo.describe()}." if (undo := self.undo()) else f"Roll the release {self.release} back."

    def undo(self) -> LiveAction | None:
        if self.running_revision:
            return Rollback(
                cluster=self.cluster, release=self.release, namespace=self.namespace, revision=self.running_revision
            )
        if self.from_revision == 0:
            return Uninstall(cluster=self.cluster, release=self.release, namespace=self.namespace)
        return None

    def moved(self, reader: Reader, run: Run) -> str | None:
        return super().moved(reader, run) or self._chart_moved(self._chart_files(run.catalog))

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        """The chart is not merged yet, and with credentials its `lookup` could read any Secret. It gets none."""
        self._refuse_if_pending(writer)
        return try_applying(writer, self._planned_objects(run.catalog, writer), self._new_namespaces())

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        history = self._settled_history(reader, marker)
        if not (ours := next((each for each in history if each.labels.get(MARKER_LABEL) == marker), None)):
            return None
        refuse_unless_deployed(self._in(reader), ours)
        return f"{'Upgraded' if ours.number > 1 else 'Installed'} the release {self.release}: revision {ours.number}."

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        self._refuse_if_pending(writer)
        release, helm = self._in(writer), Helm(writer, self.release, self.namespace, marker)
        package, before = self._package(run.catalog, writer), self._running_objects(writer)
        planned = self._planned_objects(run.catalog, writer)
        with hiding_secrets_of([*planned, *before]):
            objects = objects_in_manifests(helm.preview(package), release)
        _refuse_surprises(planned, objects, before)
        definitions = [each for each in planned if each.kind == "CustomResourceDefinition" and not release.latest()]
        try_applying(writer, [*definitions, *objects], self._new_namespaces())
        running = release.running()
        is_server_side = bool(running and release.contents(running.number).is_server_side)
        with hiding_secrets_of([*objects, *before]):
            helm.upgrade(package, run.commit, create_namespace=self.create_namespace, is_server_side=is_server_side)
        return self.find(writer, run, marker) or f"Deployed the release {self.release}."

    def _chart_label(self) -> str:
        return f"{self.chart} {self.version}" if self.repository and self.version else self.chart

    def _new_namespaces(self) -> list[str]:
        return [self.namespace] if self.create_namespace else []

    def _refuse_if_pending(self, reader: Reader) -> None:
        if (latest := self._in(reader).latest()) and latest.is_pending:
            raise InputError(trouble_with(self._in(reader), latest))

    def _source(self, catalog: Catalog) -> str | RemoteChart:
        if self.repository:
            return RemoteChart(self.repository, self.chart, self.version or "")
        return catalog.tree.resolve(self.chart)

    def _chart_files(self, catalog: Catalog) -> Files:
        if isinstance(source := self._source(catalog), RemoteChart):
            try:
                return remote_chart(source, catalog.fetcher)
            except MergeopsError as error:
                raise InputError(f"The chart {self._chart_label()} cannot be had: {error}.") from error
        chart = local_chart(catalog.tree, source, catalog.fetcher, self._release_source(catalog, ()))
        if missing := chart.missing:
            raise InputError(f"{self.chart} needs the chart {missing[0].alias}, but {missing[0].reason}.")
        return chart.files

    def _release_source(self, catalog: Catalog, first_files: tuple[str, ...]) -> HelmSource:
        files = (*first_files, *map(catalog.tree.resolve, self.value_files))
        return HelmSource(self._source(catalog), self.release, files, _json(self.values).decode())

    def _digest(self, files: Files) -> str | None:
        downloaded = sorted(path for path in files if self.repository or path.startswith("charts/"))
        listing = json.dumps([(path, hashlib.sha256(files[path]).hexdigest()) for path in downloaded])
        return f"sha256:{hashlib.sha256(listing.encode()).hexdigest()}" if downloaded else None

    def _chart_moved(self, files: Files) -> str | None:
        is_same = self.chart_digest in (None, self._digest(files))
        return None if is_same else f"The chart {self._chart_label()} no longer has the content that was planned."

    def _kept(self, catalog: Catalog, reader: Reader | None) -> dict[str, Any]:
        running = self._in(reader).running() if reader and self.keep_values else None
        existing = self._in(reader).contents(running.number).values if reader and running else {}
        files = [catalog.tree.resolve(path) for path in self.value_files]
        earlier = list(earlier_versions(catalog.tree.snapshot, files)) if existing else []
        return kept_values(existing, earlier)

    def _package(self, catalog: Catalog, reader: Reader) -> Package:
        files = self._chart_files(catalog)
        if moved := self._chart_moved(files):
            raise MergeopsError(moved)
        layers = [_json(self._kept(catalog, reader)), *map(catalog.tree.content, self.value_files), _json(self.values)]
        return Package(files, layers)

    def _planned_objects(self, catalog: Catalog, reader: Reader | None) -> list[Resource]:
        """Rendered in the sandbox, which also validates the values against the chart's schema."""
        kept = self._kept(catalog, reader)
        stand_ins = with_stand_ins(kept, self._running_objects(reader, with_hooks=True)) if kept else {}
        tree = catalog.tree.edited({KEPT_VALUES_FILE: _json(stand_ins)})
        source = self._release_source(catalog, (KEPT_VALUES_FILE,))
        rendered = render_helm(tree, source, self.namespace, catalog.fetcher)
        if reader and rendered.gaps and (apis := apis_if_any_is_lacking(rendered.resources, reader)):
            rendered = render_helm(tree, replace(source, api_versions=apis), self.namespace, catalog.fetcher)
        if problem := render_problem(rendered):
            raise InputError(f"The release {self.release} cannot be rendered: {problem}")
        return placed(rendered.resources, reader)


def _json(values: dict[str, Any]) -> bytes:
    return json.dumps(values, ensure_ascii=False, default=str).encode()


def _refuse_surprises(planned: Sequence[Resource], actual: Sequence[Resource], before: Sequence[Resource]) -> None:
    """A chart can tell that it is in a real cluster. It may adapt, but not beyond what policy has judged."""
    places = {each.namespace or each.kind for each in planned}
    strays = [each for each in actual if (each.namespace or each.kind) not in places]
    foreseen = dropped(before, planned)
    if surprise := next(iter([*strays, *(each for each in dropped(before, actual) if each not in foreseen)]), None):
        raise MergeopsError(f"In the cluster, the chart changes {surprise.label}, which the plan did not show.")


class Install(ChartAction):
    """Installs a Helm chart as a release. If the release exists, it is upgraded."""

    op: Literal["helm.install"] = "helm.install"

    def describe(self) -> str:
        if self.from_revision:
            return f"Upgrade the existing release {self.release} in {self.namespace} with {self._chart_label()}"
        return f"Install {self._chart_label()} as the release {self.release} in {self.namespace}"


class Upgrade(ChartAction):
    """Upgrades a Helm release to a chart and values. Where its values are in git, edit them instead."""

    op: Literal["helm.upgrade"] = "helm.upgrade"

    def describe(self) -> str:
        return f"Upgrade the release {self.release} in {self.namespace} with {self._chart_label()}"

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        prepared = super().prepared(catalog, reader)
        # A misspelt name must not become a second release. A target that git declares is meant to exist.
        if prepared.from_revision == 0 and not self.follows_merge:
            raise InputError(f"There is no release {self.release} in {self.namespace}. helm.install makes one.")
        return prepared
