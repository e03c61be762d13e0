"""What a Flux Kustomization is rendered from. All that it takes from other folders is held here, by value."""

from dataclasses import dataclass, field

from mergeops.apps.render.rendered import Gap
from mergeops.apps.targets import KustomizeSource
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
