"""Finds the releases in scope: `list_releases`, and the base class of every tool that reads one release."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, NamedTuple

from pydantic import StringConstraints

from mergeops.apps.render.rendered import as_resources, output_documents
from mergeops.contracts.fields import Namespace
from mergeops.contracts.output import MAX_ROWS, Output, table
from mergeops.contracts.survey import Survey
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.caching import cached_property
from mergeops.core.errors import ChoiceNeededError, InputError, MergeopsError, UnreachableError
from mergeops.core.resources import Resource
from mergeops.integrations.helm.client import RELEASE_NAME, Contents, DamagedReleaseError, Revision, StoredRelease
from mergeops.integrations.helm.release_secrets import Mask, Rendering
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader
from mergeops.kube.live import Live
from mergeops.secrets.redactor import Redactor

NO_RELEASE_HINT = "Argo CD only renders a chart, so its apps have no release."

MAX_REVISIONS = 20


class ListedRelease(NamedTuple):
    namespace: str
    name: str
    revision: int
    status: str


class Releases(NamedTuple):
    latest: list[ListedRelease]
    forbidden: list[str]
    """The namespaces that could not be read."""

    @property
    def caveat(self) -> str:
        if not self.forbidden:
            return ""
        more = f" and {len(self.forbidden) - 20} more" if len(self.forbidden) > 20 else ""
        names = ", ".join(self.forbidden[:20]) + more
        return f"Helm keeps its releases in Secrets, which the reader may not list in: {names}."


class ListReleases(ClusterTool):
    """Helm releases, each with its latest revision, status and chart. Those in trouble come first."""

    name = "list_releases"
    narrow_hint = "Give a `namespace`, or `matching`."

    namespace: Namespace | None = None
    """By default, every one in scope."""
    matching: str | None = None
    """A part of the release's name."""

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        found = _find_releases(reader, self.namespace)
        wanted = [each for each in found.latest if (self.matching or "").lower() in each.name]
        wanted.sort(key=lambda each: (each.status == "deployed", each))
        # Only the rows that are shown are worth a request each.
        rows = ((*each, *(_details(reader, each) if at < MAX_ROWS else ())) for at, each in enumerate(wanted))
        text = table(("namespace", "release", "revision", "status", "chart", "version", "app version", "updated"), rows)
        named = f" named like {self.matching}" if self.matching else ""
        source = f"{reader.name}: Helm releases{named} in {self.namespace or 'all namespaces in scope'}"
        notes = [found.caveat] if found.caveat else [] if wanted else [NO_RELEASE_HINT]
        output.evidence("object", source, "\n".join([text, *notes]))


def survey(_live: Live, reader: Reader, namespace: str | None, _redactor: Redactor) -> Survey:
    found = _find_releases(reader, namespace)
    troubled = (each for each in found.latest if each.status not in ("deployed", "uninstalled"))
    problems = [f"{each.name} in {each.namespace}: revision {each.revision} is {each.status}." for each in troubled]
    return Survey(len(found.latest), problems, found.caveat)


def _find_releases(reader: Reader, namespace: str | None, name: str | None = None) -> Releases:
    """From the Secrets' labels alone."""
    labels = f"owner=helm,name={name}" if name else "owner=helm"
    if not namespace and reader.sees_all_namespaces and (everywhere := _revisions(reader, None, labels)) is not None:
        return Releases(_latest(everywhere), [])
    # A reader is mostly given Secrets namespace by namespace.
    found = {each: _revisions(reader, each, labels) for each in ([namespace] if namespace else reader.namespaces())}
    revisions = [each for listed in found.values() for each in listed or ()]
    return Releases(_latest(revisions), [each for each, listed in found.items() if listed is None])


def _revisions(reader: Reader, namespace: str | None, labels: str) -> list[ListedRelease] | None:
    """List the revisions of a namespace's releases, or return None on HTTP 403."""
    try:
        return list(_listed(reader, namespace, labels))
    except ApiError as error:
        if error.status != 403:
            raise
        return None


def _listed(reader: Reader, namespace: str | None, labels: str) -> Iterator[ListedRelease]:
    for secret in reader.list("Secret", namespace, labels=labels, whole=False):
        name, version, status = (secret["metadata"]["labels"].get(key, "") for key in ("name", "version", "status"))
        if name and version.isdigit():
            yield ListedRelease(secret["metadata"]["namespace"], name, int(version), status)


def _latest(revisions: list[ListedRelease]) -> list[ListedRelease]:
    return list({(each.namespace, each.name): each for each in sorted(revisions)}.values())


def _details(reader: Reader, listed: ListedRelease) -> tuple[str, ...]:
    try:
        contents = StoredRelease(reader.within(listed.namespace).unmasked(), listed.name, listed.namespace).contents(
            listed.revision
        )
    except UnreachableError:
        raise
    except MergeopsError as error:
        return (str(error),)
    return contents.chart.name, contents.chart.version, contents.chart.app_version, contents.deployed_at


class OpenRelease:
    """Read all the revisions that are wanted before using `mask`, which learns the secrets of those and the latest."""

    def __init__(self, cluster: str, release: StoredRelease, history: list[Revision], redactor: Redactor) -> None:
        self.history, self.namespace = history, release.namespace
        self.label = f"{cluster}: Helm release {release.name} in {release.namespace}"
        self._release, self._redactor = release, redactor
        self._read: dict[int, Contents] = {}

    def revision(self, number: int | None) -> Revision:
        """By default, the latest."""
        if found := next((each for each in reversed(self.history) if number in (None, each.number)), None):
            return found
        kept = [str(each.number) for each in reversed(self.history)]
        raise ChoiceNeededError(f"{self._release.name} has no revision {number}. Helm has kept:", kept)

    def contents(self, number: int) -> Contents:
        if number not in self._read:
            self._read[number] = self._release.contents(self.revision(number).number)
        return self._read[number]

    def objects(self, number: int, *, with_hooks: bool) -> list[Resource]:
        contents = self.contents(number)
        texts = [contents.manifest, *(each.manifest for each in contents.hooks if with_hooks)]
        try:
            return as_resources((each for text in texts for each in output_documents(text)), self.namespace)
        except InputError:
            raise InputError(
                f"Revision {number} has a manifest that cannot be parsed, so its secrets cannot be hidden."
            ) from None

    @cached_property
    def mask(self) -> Mask:
        for each in self.history[-MAX_REVISIONS:]:
            with suppress(DamagedReleaseError):
                self.contents(each.number)
        renderings = [
            Rendering(each.values, each.chart.defaults, self.objects(number, with_hooks=True), each.chart.templates)
            for number, each in self._read.items()
        ]
        return Mask(renderings, self._redactor)


class ReleaseTool(ClusterTool):
    release: Annotated[str, StringConstraints(pattern=f"^{RELEASE_NAME.pattern}$")]
    namespace: Namespace | None = None
    """By default, the only one in scope that has this release."""

    def _open(self, workspace: Workspace) -> OpenRelease:
        reader = workspace.live.reader(self.cluster)
        namespace = self.namespace or self._find_namespace(reader)
        release = StoredRelease(reader.within(namespace).unmasked(), self.release, namespace)
        if not (history := release.history()):
            raise InputError(f"There is no release {self.release} in {release.namespace}. {NO_RELEASE_HINT}")
        return OpenRelease(reader.name, release, history, workspace.main.redactor)

    def _find_namespace(self, reader: Reader) -> str:
        found = _find_releases(reader, None, self.release)
        if not found.latest:
            raise InputError(f"No release {self.release} was found in scope. {found.caveat or NO_RELEASE_HINT}")
        if len(found.latest) > 1:
            question = f"There are several releases called {self.release}. In which namespace?"
            raise ChoiceNeededError(question, [each.namespace for each in found.latest])
        return found.latest[0].namespace
