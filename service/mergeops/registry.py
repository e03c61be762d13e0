"""The table of integrations, through which the rest of mergeops reaches every outside system.

Each folder in `integrations/` has a manifest in its `__init__.py`. The manifest names what the integration offers as
import strings, such as `"actions.split:Split"`, so reading it costs nothing. A module is imported only when an engine
asks for something in it: a plan that scales one app never loads the code for Traefik.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from mergeops.core.resources import Family, Resource

# A plan's digest covers its checks in this order, so a new integration goes at the end.
NAMES = (
    "kubernetes",
    "helm",
    "kustomize",
    "argocd",
    "flux",
    "terraform",
    "github_actions",
    "traefik",
    "prometheus",
    "alertmanager",
    "rollouts",
    "tempo",
    "loki",
    "opentelemetry",
    "helmfile",
    "terragrunt",
    "jsonnet",
    "sops",
)


@dataclass(frozen=True, kw_only=True)
class Integration:
    """A manifest. Its strings are `module:name`, relative to the integration's own package."""

    name: str
    requires: Sequence[str] = ()
    """The other integrations that it may import."""

    families: Sequence[Family] = ()
    api_groups: Sequence[str] = ()
    kinds: Sequence[str] = ()
    keywords: Sequence[str] = ()
    """These four say which resources concern it: a whole family, an API group, a kind, or any that hold a text."""
    references: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each `apiVersion/Kind`, the kinds that its context rules read. A change to one has it judged again."""
    reference_tables: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """`ReferenceTable`s, each with what it is loaded for: an API group, a `group/Kind`, a family, `*` for every
    object, or `?` for the objects of groups that no table names."""

    finder: str | None = None
    """A `Finder`, which adds its targets to the catalog. It is loaded for what the next three match."""
    files: str | None = None
    """A regular expression for the paths of its own files."""
    file_text: bytes | None = None
    """A regular expression for a line that marks a YAML file as its own, whatever the file is called."""
    owners: Sequence[tuple[str, str]] = ()
    """The API group and kind of each of its objects that declares a target."""
    renderers: Mapping[str, str] = field(default_factory=dict)
    """`Renderer`s, by the kind of source."""
    installer: str | None = None
    installs: Sequence[str] = ()
    """An `Installer`, and the kinds of object for which it is loaded."""
    editor: str | None = None
    """An `Editor`, for the targets that it, or an integration that requires it, has a part in."""
    promoter: str | None = None
    """A `Promoter`, for the Terraform targets that it renders. Those have no image, but may have a version."""

    tools: Sequence[str] = ()
    """`Tool` classes. Together with its actions, they are the built-in MCP server of the same name."""
    surveys: Mapping[str, str] = field(default_factory=dict)
    """For the `cluster_health` tool: a `Surveyor` for each sort of thing that it deploys, by its plural."""
    actions: Mapping[str, str] = field(default_factory=dict)
    """`Action` classes, by `op`."""
    general_actions: Sequence[str] = ()
    """The ops that the model may propose without handing over to an operator."""
    derived_actions: Sequence[str] = ()
    """The ops that only planning adds, and that the model is never offered."""
    checks: Mapping[str, str] = field(default_factory=dict)
    """`Check` classes, by `type`."""
    rules: Sequence[str] = ()
    """`RuleSet`s, which judge pull requests and plans alike."""
    target_rules: Sequence[str] = ()
    """`TargetRule`s, for the targets that it delivers or has objects in. One of its `RuleSet`s describes their ids."""
    edit_rules: Sequence[str] = ()
    """`EditRule`s, for the targets that it, or an integration that requires it, has a part in."""
    unread_file_rules: Sequence[str] = ()
    """`UnreadFileRule`s. The ids of both kinds are described by one of its `RuleSet`s."""
    file_rules: Mapping[str, str] = field(default_factory=dict)
    """`FileRule`s, each for the changed files that hold a text before or after the change."""
    values_file_rules: Sequence[str] = ()
    """`StateRule`s for a changed values file as it is written, whether or not a template uses what is in it."""
    coverage: Sequence[str] = ()
    """`CoverageRule`s, for the targets that it renders, delivers or has objects in."""
    scanners: Mapping[str, str] = field(default_factory=dict)
    """`Scanner` classes, by their name in the server's settings."""
    supplied: Mapping[str, str] = field(default_factory=dict)
    """For each kind of `SuppliedInput`, a function that makes `SuppliedTarget`s of it, given the comparison too."""
    deployers: Mapping[str, str] = field(default_factory=dict)
    """`Deployer` classes, by a target's `delivery`."""
    probes: Mapping[str, str] = field(default_factory=dict)
    """For `mergeops doctor`: a `Probe` for each of its keys in a cluster's settings."""

    policy: str | None = None
    """A `Policy`: what no plan may do in this system."""
    expectations: str | None = None
    """`Expectations`: the checks that prove a change to one of its objects."""
    health: str | None = None
    """`HealthChecks`: what shows that the objects which a change touches, and those that depend on them, work."""
    readiness: str | None = None
    """`Readiness`: the state of a workload whose pods this system runs."""
    needs_dry_run: str | None = None
    """`NeedsDryRun`: whether a change may be delivered only after a server-side dry run."""
    admission: str | None = None
    """An `AdmissionTest`: has a cluster try one object of a pull request."""
    trial: str | None = None
    """A `Trial`: tries the model's proposal on the live system."""
    alert_webhook: str | None = None
    """An `AlertParser`: reads the alerts that the system posts to `/webhooks/NAME`."""

    def load(self, reference: str) -> Any:
        module, _, name = reference.partition(":")
        return getattr(_imported(f"mergeops.integrations.{self.name}.{module}"), name)

    def is_concerned_with(self, resource: Resource) -> bool:
        return resource.family in self.families or resource.group in self.api_groups or resource.kind in self.kinds


# A review asks for each rule again in every target.
_imported = cache(import_module)


@cache
def integrations() -> tuple[Integration, ...]:
    return tuple(resolve_name(f"mergeops.integrations.{name}:INTEGRATION") for name in NAMES)


def concerned_with(resources: Iterable[Resource | None]) -> list[Integration]:
    """The integrations that have something to say about any of these resources."""
    present = list(filter(None, resources))
    text = str([each.body for each in present])
    return [
        each
        for each in integrations()
        if any(map(each.is_concerned_with, present)) or any(keyword in text for keyword in each.keywords)
    ]
