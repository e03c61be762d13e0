"""Lists Kustomizations, HelmReleases and sources."""

from collections import Counter
from typing import get_args

from mergeops.contracts.fields import Namespace
from mergeops.contracts.output import Output, table
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.integrations.flux.client import FLUX_NAMESPACE, FluxKind, FluxObject, served_kind, short
from mergeops.integrations.flux.tools.base import state_of
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader

HEADER = ("KIND", "NAMESPACE", "NAME", "STATE", "REVISION", "MESSAGE")
HEALTHY = ("Ready", "Static")


class ListObjects(ClusterTool):
    """Flux's Kustomizations, HelmReleases and sources, with readiness, suspension and revision. Trouble comes first."""

    name = "flux_objects"
    narrow_hint = "Filter by `kind`, `namespace` or `name_contains`."
    kind: FluxKind | None = None
    namespace: Namespace | None = None
    """Where the objects are kept. By default, all that are in scope."""
    name_contains: str = ""
    in_trouble: bool = False
    """Only those that are not ready, or are suspended."""

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        every, notes = self._read(reader)
        if not self.namespace and not reader.may_read(FLUX_NAMESPACE):
            notes.append(f"Not read: {FLUX_NAMESPACE}, which is outside this repository's scope.")
        matching = sorted(filter(self._matches, every), key=lambda each: (_urgency(each), each.address))
        states = Counter(map(state_of, every))
        summary = "".join(f"; {count} {state}" for state, count in states.most_common())
        lines = [f"{len(matching)} match, of {len(every)} read{summary}.", *notes, table(HEADER, map(_row, matching))]
        output.evidence("object", f"{reader.name}: Flux objects", "\n".join(lines))

    def _read(self, reader: Reader) -> tuple[list[FluxObject], list[str]]:
        """The objects, and a note for each kind that the reader has no right to list."""
        names = [self.kind] if self.kind else get_args(FluxKind)
        kinds = [kind for name in names if (kind := served_kind(reader, name))]
        if not kinds:
            missing = f"no kind {self.kind}" if self.kind else "none of Flux's kinds"
            raise InputError(f"The cluster {reader.name} has {missing}. Is Flux installed there?")
        found: list[FluxObject] = []
        notes = []
        for kind in kinds:
            try:
                found += map(FluxObject, reader.list(kind, self.namespace))
            except ApiError as error:
                if not error.is_lack_of_rights:
                    raise
                notes.append(f"Not read: {error}")
        return found, notes

    def _matches(self, found: FluxObject) -> bool:
        is_fine = found.readiness in HEALTHY and not found.is_suspended
        return self.name_contains.lower() in found.address.name and not (self.in_trouble and is_fine)


def _urgency(found: FluxObject) -> int:
    """A failure comes before the objects that only wait for it."""
    if found.readiness in ("Stalled", "Not ready"):
        return 1 if found.ready.get("reason") == "DependencyNotReady" else 0
    if found.readiness == "Progressing":
        return 2
    return 3 if found.is_suspended else 4


def _row(found: FluxObject) -> tuple[str, ...]:
    kind, name, namespace = found.address
    message = "" if found.readiness in HEALTHY else found.explanation
    return kind, namespace, name, state_of(found), short(found.revision), message
