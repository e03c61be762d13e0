"""An app in one environment, cluster and namespace, and what it is rendered from."""

from dataclasses import dataclass, field
from typing import Literal

from mergeops.apps.terraform.roots import Root
from mergeops.systems.chart_reference import RemoteChart

Delivery = Literal["argocd", "helm", "kubectl", "flux", "external"]
NO_ENVIRONMENT = "default"


@dataclass(frozen=True)
class HelmSource:
    chart: str | RemoteChart | None
    """A folder of the repository, a chart elsewhere, or None if only the values are known."""
    release: str
    value_files: tuple[str, ...] = ()
    inline_values: str = ""
    """YAML, laid over the files."""
    parameters: tuple[tuple[str, str], ...] = ()
    """Helm's `--set` or `--set-string`, each with its `key=value`."""


@dataclass(frozen=True)
class KustomizeSource:
    resources: tuple[str, ...]
    """One folder with a kustomization; for Flux, also the contents of a folder without one."""
    overrides: str = "{}"
    """What the controller adds, as the JSON of a kustomization. Its paths start at the repository's root."""


@dataclass(frozen=True)
class ManifestSource:
    paths: tuple[str, ...]


@dataclass(frozen=True)
class WorkflowSource:
    path: str


@dataclass(frozen=True)
class OpaqueSource:
    """Something that mergeops cannot render."""

    reason: str
    folder: str | None = None
    cause: Literal["limit", "remote"] = "limit"
    """`remote` is content elsewhere that mergeops does not fetch."""
    digest: str = ""
    """Of what the declaration does to that content, so that a change to it makes this another source."""


Source = HelmSource | KustomizeSource | ManifestSource | WorkflowSource | OpaqueSource | Root


@dataclass(frozen=True)
class Controller:
    """The Argo CD Application or Flux Kustomization that deploys a target."""

    name: str
    namespace: str | None
    revision: str | None = None
    auto_sync: bool = False


@dataclass(frozen=True)
class Target:
    app: str
    environment: str
    sources: tuple[Source, ...]
    cluster: str | None = None
    namespace: str | None = None
    delivery: Delivery = "external"
    controller: Controller | None = None
    inferred_from: str | None = None
    """For a target that nothing declares: the file whose existence implies it."""
    defined_by: frozenset[str] = field(default=frozenset(), compare=False)
    """The files that declare it, or that generate its declaration."""

    @property
    def key(self) -> tuple[str | None, ...]:
        """What makes it the same target in another commit."""
        declared = (self.controller.namespace, self.controller.name) if self.controller else (self.inferred_from,)
        return self.app, self.environment, self.cluster, *declared

    @property
    def is_terraform(self) -> bool:
        return any(isinstance(source, Root) for source in self.sources)

    @property
    def label(self) -> str:
        return target_label(self.app, self.environment, self.cluster)


def target_label(app: str, environment: str, cluster: str | None) -> str:
    place = "/".join(each for each in dict.fromkeys((cluster, environment)) if each and each != NO_ENVIRONMENT)
    return f"{app} in {place}" if place else app
