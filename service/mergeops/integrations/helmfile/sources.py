"""What a release is rendered from: a chart, a kustomization or a folder of manifests, and what Helmfile adds to it."""

from dataclasses import dataclass

from mergeops.apps.render.rendered import Gap
from mergeops.apps.targets import HelmSource, KustomizeSource, ManifestSource, Target
from mergeops.integrations.helmfile.templates.unknowns import Unknown


@dataclass(frozen=True)
class Additions:
    patches: str = "{}"
    """What Helmfile does to the rendered objects, as the JSON of a kustomization."""
    settings: tuple[tuple[str, str], ...] = ()
    """The fields that act outside the rendering, such as `hooks` and `force`, each with a digest of its value."""
    stand_ins: tuple[tuple[tuple[str, ...], str], ...] = ()
    """Each value that git does not hold: its keys, and the name of its stand-in."""
    unknowns: tuple[Unknown, ...] = ()
    gaps: tuple[Gap, ...] = ()
    lacks_secrets: bool = False


@dataclass(frozen=True)
class ChartRelease(HelmSource):
    kind = "helmfile"

    additions: Additions = Additions()


@dataclass(frozen=True)
class KustomizeRelease(KustomizeSource):
    kind = "helmfile"

    additions: Additions = Additions()


@dataclass(frozen=True)
class ManifestRelease(ManifestSource):
    kind = "helmfile"

    additions: Additions = Additions()


ReleaseSource = ChartRelease | KustomizeRelease | ManifestRelease


def release_of(target: Target | None) -> ReleaseSource | None:
    return next((each for each in (target.sources if target else ()) if isinstance(each, ReleaseSource)), None)
