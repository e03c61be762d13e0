"""What every tool that reads one release shares."""

from contextlib import suppress
from typing import Annotated

from pydantic import StringConstraints

from mergeops.apps.render.rendered import as_resources, output_documents
from mergeops.apps.secret_flows.releases import Mask, Rendering
from mergeops.contracts.fields import Namespace
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.caching import cached_property
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource
from mergeops.integrations.helm.client import RELEASE_NAME, Contents, DamagedReleaseError, Release, Revision
from mergeops.integrations.helm.tools.release_list import NO_RELEASE_HINT, find_releases
from mergeops.kube.cluster import Reader
from mergeops.secrets.redactor import Redactor

MAX_REVISIONS = 20


class OpenRelease:
    """Read all the revisions that are wanted before using `mask`, which learns the secrets of those and the latest."""

    def __init__(self, cluster: str, release: Release, history: list[Revision], redactor: Redactor) -> None:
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
        release = Release(reader.within(namespace).unmasked(), self.release, namespace)
        if not (history := release.history()):
            raise InputError(f"There is no release {self.release} in {release.namespace}. {NO_RELEASE_HINT}")
        return OpenRelease(reader.name, release, history, workspace.main.redactor)

    def _find_namespace(self, reader: Reader) -> str:
        found = find_releases(reader, None, self.release)
        if not found.latest:
            raise InputError(f"No release {self.release} was found in scope. {found.caveat or NO_RELEASE_HINT}")
        if len(found.latest) > 1:
            question = f"There are several releases called {self.release}. In which namespace?"
            raise ChoiceNeededError(question, [each.namespace for each in found.latest])
        return found.latest[0].namespace
