"""An app in one environment, cluster and namespace, and what it is rendered from."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

Delivery = Literal["argocd", "helm", "kubectl", "flux", "external"]
NO_ENVIRONMENT = "default"
STAND_IN = "stand-in"
"""How the name of a cluster starts, if it stands for those that an owner selects and git does not describe."""


@dataclass(frozen=True)
class RemoteChart:
    repository: str
    """`https://…` or `oci://…`; empty if it is not known."""
    name: str
    version: str = ""

    @property
    def is_in_registry(self) -> bool:
        return self.repository.startswith("oci://")


class Source:
    """Something that a target is rendered from.

    A subclass is a frozen dataclass. Renderings are cached by the source and by the content of the files that it reads,
    so it holds all else that its rendering depends on.
    """

    kind: ClassVar[str]
    inputs: frozenset[str] = frozenset()
    """The files that it reads. `inputs_of` works them out instead for the Kubernetes sources in this module."""
    when_fetched: "Source | None" = None
    """What is rendered in its place, where only files from elsewhere tell how. It stands in if they cannot be had."""

    @property
    def reads_submodules(self) -> bool:
        """False if its controller leaves their folders empty."""
        return True

    @property
    def renderer(self) -> str:
        """The key under which a manifest lists its `Renderer`."""
        return self.kind


@dataclass(frozen=True, kw_only=True)
class KubernetesSource(Source):
    """What the sources that give Kubernetes objects have in common."""

    by_argocd: bool = False
    """Argo CD renders it, by rules that differ a little from those of the program alone."""
    override_files: tuple[str, ...] = ()
    """Where Argo CD looks for `.argocd-source` files. They are inputs even when they are absent."""
    when_fetched: Source | None = None

    @property
    def renderer(self) -> str:
        return "argocd" if self.by_argocd else self.kind


@dataclass(frozen=True)
class HelmSource(KubernetesSource):
    kind = "helm"

    chart: str | RemoteChart | None
    """A folder of the repository, a chart elsewhere, or None if only the values are known."""
    release: str
    value_files: tuple[str, ...] = ()
    inline_values: str = ""
    """YAML, laid over the files."""
    parameters: tuple[tuple[str, str], ...] = ()
    """Helm's `--set` or `--set-string`, each with its `key=value`."""
    file_parameters: tuple[tuple[str, str], ...] = ()
    """Helm's `--set-file`: a key, and the repository's file whose text is its value."""
    packaged_value_files: tuple[tuple[int, str], ...] = ()
    """Values files inside a chart from elsewhere, each with the number of `value_files` that come before it."""
    ignores_missing_values: bool = False
    """A path in `packaged_value_files` that the chart lacks is skipped."""
    files_over_inline_values: int = 0
    """How many of the last values files are laid over the inline values instead of under them."""
    unseen_values: tuple[str, ...] = ()
    """Values files that the deployer reads and mergeops cannot, as they are written in the declaration."""
    name_template: str = ""
    """The release's name exactly as the deployer passes it. Without it, `release` is made into a valid name."""
    release_namespace: str = ""
    """What the templates see as the namespace, if that is not the target's."""
    kube_version: str = ""
    api_versions: tuple[str, ...] = ()
    """These two are for `.Capabilities`. Where they are empty, the cluster decides."""
    flags: tuple[str, ...] = ("--include-crds", "--skip-tests")
    """The options of `helm template` that take no value."""
    sees_cluster: bool = True
    """False if the deployer only runs `helm template`, so that `lookup` finds nothing and nothing is an upgrade."""
    left_out: tuple[str, ...] = ()
    """Templates that are not rendered, by their paths in the chart. This is only for finding what a chart declares."""


@dataclass(frozen=True)
class KustomizeSource(KubernetesSource):
    kind = "kustomize"

    resources: tuple[str, ...]
    """One folder with a kustomization; for Flux, also the contents of a folder without one."""
    overrides: str = "{}"
    """What the controller adds, as the JSON of a kustomization. Its paths start at the repository's root."""
    edits: str = field(default="{}", kw_only=True)
    """Argo CD's `kustomize` options, as JSON. They are written into the folder's own kustomization."""


@dataclass(frozen=True)
class ManifestSource(KubernetesSource):
    kind = "manifests"

    paths: tuple[str, ...]


@dataclass(frozen=True)
class WorkflowSource(Source):
    kind = "workflow"

    path: str


@dataclass(frozen=True)
class TerraformRoot(Source):
    """A Terraform folder that no other calls as a module, with one choice of variables."""

    kind = "terraform"

    directory: str
    var_files: tuple[str, ...]
    """Later ones win."""
    variant: str | None
    inputs: frozenset[str]


@dataclass(frozen=True)
class OpaqueSource(Source):
    """Something that mergeops cannot render."""

    kind = "opaque"

    reason: str
    folder: str | None = None
    cause: Literal["limit", "remote"] = "limit"
    """`remote` is content elsewhere that was not fetched."""
    digest: str = ""
    """Of what the declaration does to that content, so that a change to it makes this another source."""
    fingerprint: str | None = None
    is_assumption: bool = False
    """These two become those of its `Gap`."""
    is_rejected: bool = False
    """The controller cannot render it either, so this is an error and not a gap."""
    hides_versions: bool = False
    """The images that run may not be those in the files, which must therefore not be promoted."""
    is_pin: bool = False
    """As in its `Gap`."""
    when_fetched: Source | None = None


def pinned_source(fetched: Source) -> Source:
    """One of a pin's sources. Nothing stands in for it, and its gap says only why it could not be had."""
    return OpaqueSource("", cause="remote", is_pin=True, when_fetched=fetched)


@dataclass(frozen=True)
class Pin:
    """A target deploys another revision of this repository. Its own `sources` read this commit's files instead.

    So an edit to those files shows what it will do once that revision has it.
    """

    revision: str
    is_fixed: bool
    """A tag, a commit or a range. A branch may be the very one that a pull request is merged into."""
    sources: tuple[Source, ...]
    """As the controller reads them."""


@dataclass(frozen=True)
class SuppliedSource(Source):
    """A plan or manifests that the team made, and handed to a review."""

    kind = "supplied"

    path: str


Pruning = Literal["automatic", "manual", "never"]
"""When an owner deletes an object that it no longer deploys."""

Chain = tuple[str, ...]
"""The file that a target descends from, and then each owner on the way down to it."""


@dataclass(frozen=True)
class Controller:
    """The Argo CD Application or Flux Kustomization that deploys a target."""

    name: str
    namespace: str | None
    revision: str | None = None
    auto_sync: bool = False
    destination: str | None = None
    """The cluster that it names, if that is not the one it runs in."""
    pruning: Pruning = field(default="manual", compare=False)
    cascades: bool = field(default=False, compare=False)
    """Whether deleting it also deletes all that it deploys."""
    generated_by: str | None = field(default=None, compare=False)
    """The name of its ApplicationSet."""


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
    conflict: str | None = None
    """Set if another target has the same chain of owners, which is an error in both."""
    pin: Pin | None = None
    key: Chain = field(default=(), compare=False)
    """Its chain of owners. No other target of a commit has it, and it is the same target in another commit."""
    parent: Chain | None = field(default=None, compare=False)
    """The key of the target that deploys its declaration."""
    home: str = field(default="", compare=False)
    """The file that holds its declaration or that declaration's template, or that it is inferred from."""
    defined_by: frozenset[str] = field(default=frozenset(), compare=False)
    """The files that declare it, or that generate its declaration."""
    is_guessed: bool = field(default=False, compare=False)
    """A chart with its defaults alone, which stands for production since no values file does."""
    repeats: Chain | None = field(default=None, compare=False)
    """The key of a target that is the same in all but its owners, as when two Argo CDs share one list of clusters."""
    named_because: str = field(default="", compare=False)
    """Why it is this app in this environment, in sentences."""

    def deploys_like(self, other: "Target") -> bool:
        """Whether the two differ in no more than the names that mergeops gives them."""
        ours, theirs = (
            (each.sources, each.pin, each.namespace, each.controller, each.conflict) for each in (self, other)
        )
        return ours == theirs

    @property
    def at_pin(self) -> "Target":
        """As it is really deployed."""
        return replace(self, sources=self.pin.sources) if self.pin else self

    @property
    def is_at_pin(self) -> bool:
        return bool(self.pin and self.pin.sources == self.sources)

    @property
    def remote_cluster(self) -> str | None:
        """The cluster that Argo CD deploys it to, if that is not Argo CD's own."""
        return self.controller.destination if self.controller and self.delivery == "argocd" else None

    @property
    def is_on_stand_in(self) -> bool:
        return bool(self.cluster and self.cluster.startswith(STAND_IN))

    @property
    def is_workflow(self) -> bool:
        return any(isinstance(source, WorkflowSource) for source in self.sources)

    @property
    def is_terraform(self) -> bool:
        return any(isinstance(source, TerraformRoot) for source in self.sources)

    @property
    def label(self) -> str:
        return target_label(self.app, self.environment, self.cluster)


def target_label(app: str, environment: str, cluster: str | None) -> str:
    place = "/".join(each for each in dict.fromkeys((cluster, environment)) if each and each != NO_ENVIRONMENT)
    return f"{app} in {place}" if place else app
