"""What a Flux Kustomization is rendered from. All that it takes from other folders is held here, by value."""

from dataclasses import dataclass, field

from mergeops.apps.render.rendered import Gap
from mergeops.apps.targets import KustomizeSource, Source
from mergeops.integrations.flux.render.artifacts import Artifact, Repository
from mergeops.integrations.flux.render.referents import Referent
from mergeops.integrations.flux.render.substitution import Variables


@dataclass(frozen=True)
class ReleaseInputs:
    """What the HelmReleases among some files need from the rest of the repository."""

    referents: tuple[Referent, ...] = ()
    chart_paths: frozenset[str] = frozenset()
    """The charts and values files that they name."""
    repository: Repository = field(default_factory=Repository)
    reads_pins: bool = False
    """Without this, a chart at another revision of this repository is read from this commit."""


@dataclass(frozen=True)
class FluxSource(KustomizeSource):
    """Its `overrides` are edits to the kustomization in `folder`, which is generated if there is none."""

    kind = "flux"

    folder: str = ""
    artifact: Artifact = field(default_factory=lambda: Artifact("", "unknown"))
    left_out: frozenset[str] = frozenset()
    """The files that the build would read, but that the artifact does not hold."""
    variables: Variables | None = None
    common_metadata: str = "{}"
    release_inputs: ReleaseInputs = field(default_factory=ReleaseInputs)
    gaps: tuple[Gap, ...] = ()
    error: str | None = None
    """Why Flux would refuse the Kustomization."""

    @property
    def reads_submodules(self) -> bool:
        return bool(self.artifact.origin and self.artifact.origin.has_submodules)


@dataclass(frozen=True)
class FetchedFluxSource(Source):
    """What becomes a `FluxSource` once its artifact has been fetched."""

    kind = "flux-fetched"

    spec: str
    """The JSON of the fields that shape its objects."""
    artifact: Artifact
    variables: Variables | None
    release_inputs: ReleaseInputs
    gaps: tuple[Gap, ...]
    inputs: frozenset[str]
