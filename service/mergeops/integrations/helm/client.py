"""Reads Helm's history from the Secrets that hold it, which is quicker than running helm and shows the labels."""

import gzip
import io
import json
import re
import zlib
from base64 import b64decode
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from mergeops.apps.render.rendered import as_resources, output_documents
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.objects import placed, without_secrets
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader, Ref

RELEASE_NAME = re.compile(r"[a-z0-9]([a-z0-9.-]{0,51}[a-z0-9])?")
MARKER_LABEL = "mergeops-marker"
COMMIT_LABEL = "mergeops-commit"
MAX_RELEASE_BYTES = 50_000_000
CHART_FIELDS = ("name", "version", "appVersion")


class DamagedReleaseError(MergeopsError):
    pass


@dataclass(frozen=True)
class Revision:
    number: int
    status: str
    labels: dict[str, str] = field(default_factory=dict)
    """Helm carries them on to later revisions."""

    @property
    def is_pending(self) -> bool:
        return self.status.startswith("pending-")

    @property
    def written_at(self) -> int:
        """In seconds since 1970."""
        return int(self.labels.get("modifiedAt") or self.labels.get("createdAt") or 0)

    @property
    def was_deployed(self) -> bool:
        return self.status in ("deployed", "superseded")


@dataclass(frozen=True)
class StoredChart:
    """Helm stores a chart without its subcharts, and without the address that it came from."""

    name: str
    version: str
    app_version: str
    defaults: dict[str, Any] = field(repr=False)
    templates: dict[str, bytes] = field(repr=False)


@dataclass(frozen=True)
class Hook:
    name: str
    kind: str
    events: list[str]
    phase: str
    """Of its last run; empty if it has not run."""
    manifest: str = field(repr=False)


@dataclass(frozen=True)
class Contents:
    description: str = field(repr=False)
    manifest: str = field(repr=False)
    values: dict[str, Any] = field(repr=False)
    """Those that were given, without the chart's defaults."""
    is_server_side: bool
    deployed_at: str
    chart: StoredChart
    hooks: list[Hook]
    notes: str = field(repr=False)


@dataclass(frozen=True)
class StoredRelease:
    reader: Reader
    name: str
    namespace: str

    def history(self) -> list[Revision]:
        """Oldest first."""
        if not RELEASE_NAME.fullmatch(self.name):
            raise InputError(f"{self.name!r} is not the name of a Helm release.")
        try:
            found = self.reader.select(
                "v1", "Secret", self.namespace, {"owner": "helm", "name": self.name}, whole=False
            )
        except ApiError as error:
            raise ApiError(error.status, f"Helm keeps its history in Secrets, and {error}") from error
        labels = (each["metadata"]["labels"] for each in found)
        return sorted((Revision(int(each["version"]), each["status"], each) for each in labels), key=lambda r: r.number)

    def latest(self) -> Revision | None:
        """None if it is not installed."""
        history = self.history()
        return history[-1] if history and history[-1].status != "uninstalled" else None

    def running(self) -> Revision | None:
        """What an upgrade starts from: the deployed revision, even if later ones failed."""
        return next((each for each in reversed(self.history()) if each.status == "deployed"), None) or self.latest()

    def contents(self, revision: int) -> Contents:
        secret = self.reader.get(Ref("v1", "Secret", f"sh.helm.release.v1.{self.name}.v{revision}", self.namespace))
        if not secret:
            raise MergeopsError(f"The release {self.name} has no revision {revision}.")
        try:
            return _contents(json.loads(_unzipped(b64decode(b64decode(secret["data"]["release"])))))
        except (KeyError, ValueError, TypeError, AttributeError, OSError, EOFError, zlib.error) as error:
            raise DamagedReleaseError(f"Revision {revision} of the release {self.name} is damaged.") from error


def _unzipped(packed: bytes) -> bytes:
    with gzip.open(io.BytesIO(packed)) as stream:
        content = stream.read(MAX_RELEASE_BYTES + 1)
    if len(content) > MAX_RELEASE_BYTES:
        raise DamagedReleaseError(f"A revision of the release is larger than {MAX_RELEASE_BYTES // 1_000_000} MB.")
    return content


def _contents(stored: dict[str, Any]) -> Contents:
    info, chart = stored["info"], stored.get("chart") or {}
    name, version, app_version = ((chart.get("metadata") or {}).get(key, "") for key in CHART_FIELDS)
    templates = {each["name"]: b64decode(each["data"] or "") for each in chart.get("templates") or ()}
    return Contents(
        description=info.get("description", ""),
        manifest=stored.get("manifest", ""),
        values=stored.get("config") or {},
        is_server_side=stored.get("apply_method") == "ssa",
        deployed_at=_in_utc(info.get("last_deployed")),
        chart=StoredChart(name, version, app_version, chart.get("values") or {}, templates),
        hooks=[_hook(each) for each in stored.get("hooks") or ()],
        notes=info.get("notes", ""),
    )


def _in_utc(moment: str | None) -> str:
    """Helm writes the time of whoever ran it."""
    return f"{datetime.fromisoformat(moment).astimezone(UTC):%Y-%m-%d %H:%M:%S}" if moment else ""


def _hook(stored: dict[str, Any]) -> Hook:
    phase = (stored.get("last_run") or {}).get("phase", "")
    return Hook(stored.get("name", ""), stored.get("kind", ""), stored.get("events") or [], phase, stored["manifest"])


def stored_objects(release: StoredRelease, revision: int, *, with_hooks: bool = False) -> list[Resource]:
    contents = release.contents(revision)
    return objects_in_manifests([contents.manifest, *(each.manifest for each in contents.hooks if with_hooks)], release)


def objects_in_manifests(manifests: Sequence[str], release: StoredRelease) -> list[Resource]:
    documents = (document for manifest in manifests for document in output_documents(manifest))
    return placed(as_resources(documents, release.namespace), release.reader)


def trouble_with(release: StoredRelease, revision: Revision) -> str:
    state = f"Revision {revision.number} of the release {release.name} is {revision.status}"
    if revision.is_pending:
        repair = "helm.rollback" if revision.number > 1 else "helm.uninstall"
        return f"{state}: helm is still at work on it, or was killed. If it was killed, a {repair} plan repairs it."
    description = release.contents(revision.number).description
    return f"{state}: {without_secrets(description, stored_objects(release, revision.number))}"
