"""A repository's own config. It can tighten the server's limits and never loosen them."""

import re
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import Annotated, Literal

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    WithJsonSchema,
)

from mergeops.core.cel import MAX_EXPRESSION_CHARS, mistakes_in
from mergeops.core.environments import Environments
from mergeops.core.errors import InputError
from mergeops.core.roles import AnyCaseRole
from mergeops.core.severity import Severity
from mergeops.core.typed_yaml import BARE, FileError, TypedYaml
from mergeops.core.versions import minor_of
from mergeops.core.yaml_mistakes import Location
from mergeops.repo.snapshot import Snapshot

# A deny-list must not be overlooked because of how its file is spelled.
CONFIG_PATHS = (".github/mergeops.yaml", ".github/mergeops.yml")
MAX_CONFIG_BYTES = 500_000
MAX_OBSERVED = 50
OLDEST_KUBERNETES = 10
LAYOUT_PLACEHOLDERS = ("{app}", "{env}", "{cluster}")
MAX_TEAM_RULES = 100
TEAM_RULE_PREFIX = "team/"

Operation = Literal["CREATE", "UPDATE", "DELETE"]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def _login(value: object) -> object:
    if isinstance(value, str) and "/" in value:
        raise ValueError("teams are not supported; list each login")
    return value.strip().removeprefix("@").lower() if isinstance(value, str) else value


def _layout_pattern(typed: str) -> str:
    pattern = typed.strip().removeprefix("./").strip("/").replace("{environment}", "{env}")
    placeholders = re.findall(r"\{[^{}/]*\}|[{}]", pattern)
    if not placeholders or not set(placeholders) <= set(LAYOUT_PLACEHOLDERS):
        raise ValueError("a pattern needs {app}, {env} or {cluster}, and takes no other braces")
    if len(set(placeholders)) < len(placeholders):
        raise ValueError("a pattern may hold each placeholder once; write * for a name that repeats")
    return pattern


def _kubernetes_version(typed: str) -> str:
    # Whatever has read `1.30` as a number on the way makes `1.3` of it.
    if (minor_of(typed) or 0) < OLDEST_KUBERNETES:
        raise ValueError(f"write a version of Kubernetes from 1.{OLDEST_KUBERNETES} on, such as 1.30")
    return typed


KubernetesVersion = Annotated[str, AfterValidator(_kubernetes_version), WithJsonSchema({"type": ["string", "number"]})]


def _rule_id(typed: str) -> str:
    name = typed.strip().removeprefix(TEAM_RULE_PREFIX)
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,62}", name, re.ASCII):
        raise ValueError("write up to 63 letters, digits, dots, dashes and underscores, such as two-replicas")
    return name


def _one_name(typed: str) -> str:
    """`Deployment, Job` as one item would match nothing, and its rule would never run."""
    if not re.fullmatch(r"[^\s,;|]+", typed):
        raise ValueError("write one name for each item, as in [Deployment, Job]")
    return typed


OneName = Annotated[Words, AfterValidator(_one_name)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Access(Section):
    min_permission: AnyCaseRole = Field(
        "read", description="The lowest role that may ask. The server's own minimum applies too."
    )
    deny: list[Annotated[str, Field(pattern=r"^@?[\w-]+(\[bot\])?$"), BeforeValidator(_login)]] = Field(
        [], description="Logins that may not ask, whatever their role."
    )


class Budgets(Section):
    thread_usd: float | None = Field(
        None, ge=0, description="What one issue or PR may spend on the model, in US dollars."
    )
    max_turns: int | None = Field(None, gt=0, description="Model calls per question.")
    deadline_seconds: float | None = Field(None, gt=0, description="Time per question.")


class Environment(Section):
    aliases: list[str] = Field([], description="Other words for this environment, in questions and in paths.")
    cluster: str | None = Field(None, description="Which of the server's clusters it is in.")
    kubernetes_version: KubernetesVersion | None = Field(
        None, description="Its version of Kubernetes, if that is not the repository's."
    )


class ArgoCdCluster(Section):
    """A cluster that is registered with Argo CD, as an ApplicationSet's `clusters` generator sees it."""

    server: str | None = Field(None, description="The address of its API.")
    project: str = ""
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}


class Chart(Section):
    repository: str
    name: str
    version: str = ""


class App(Section):
    """With a `path` or a `chart`, this adds a target. Without, it corrects the targets that were found."""

    name: str
    environment: str | None = None
    path: str | None = Field(None, description="A chart, a kustomization or a folder of manifests.")
    chart: Chart | None = Field(None, description="A chart that is not in this repository.")
    values: list[str] = Field([], description="Values files, from the repository's root. Later ones win.")
    release: str | None = None
    cluster: str | None = None
    namespace: str | None = None
    delivery: Literal["argocd", "helm", "kubectl", "flux", "external"] | None = None


class Waiver(Section):
    """Accepts a risk. Every pattern that is given must match, and `*` matches anything."""

    rule: str
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    resource: str = Field("*", description="Such as `DaemonSet/node-exporter`, or a Terraform address.")
    app: str = "*"
    environment: str = "*"
    path: str = "*"
    expires: date | None = Field(None, description="The last day on which it holds.")


class TeamRule(Section):
    """A rule of the team's own, in CEL. As in a ValidatingAdmissionPolicy, the expression says what must hold."""

    id: Annotated[str, AfterValidator(_rule_id)] = Field(description="Findings and waivers call it `team/ID`.")
    kinds: Annotated[list[OneName], Field(min_length=1)] = Field(
        description="Kubernetes kinds or Terraform resource types. `*` matches anything."
    )
    environments: list[OneName] = Field(
        [], description="By default, all. `production` includes every environment that counts as production."
    )
    operations: Annotated[list[Operation], Field(min_length=1)] = Field(
        ["CREATE", "UPDATE"], description="With `DELETE`, it also judges a removal, in which `object` is null."
    )
    expression: Annotated[Words, Field(max_length=MAX_EXPRESSION_CHARS)] = Field(
        description="Over `object`, `oldObject`, `request`, `environment` and `production`."
    )
    message: Annotated[Words, Field(max_length=1000)] = Field(description="What is wrong if the expression is false.")
    severity: Severity = "high"
    field: Words | None = Field(
        None,
        description="The field whose line gets the finding, such as `spec.replicas`. "
        "By default, one that the expression names.",
    )

    @property
    def rule_id(self) -> str:
        return f"{TEAM_RULE_PREFIX}{self.id}"


class ReviewPolicy(Section):
    fail_on: Severity = Field("high", description="The check run fails at this severity or above.")
    waivers: list[Waiver] = []
    rules: list[TeamRule] = Field([], max_length=MAX_TEAM_RULES)


class Approval(Section):
    min_permission: AnyCaseRole = Field("write", description="The lowest role whose merge approves a plan.")
    second_person: Literal["low", "medium", "high"] | None = Field(
        None, description="From this risk up, someone who did not ask for a plan must approve or merge it."
    )


class ObservedNamespace(Section):
    """A namespace that is investigated on a timer, with no alert. The server's binding must include it."""

    namespace: Annotated[str, Field(pattern=r"^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$")]
    cluster: str | None = Field(None, description="Needed if the repository is bound to several.")
    open_plan: bool = Field(
        False,
        description="Whether a suggested fix is opened as a plan PR. It is still applied only if someone merges it.",
    )


class DriftSchedule(Section):
    every_minutes: int | None = Field(None, ge=1)
    """How often the server compares git with the cluster, and updates each environment's issue. By default, never."""
    environments: list[OneName] = []
    """By default, all."""


class RepoConfig(Section):
    """.github/mergeops.yaml"""

    access: Access = Access()
    budgets: Budgets = Budgets()
    environments: dict[str, Environment] = {}
    kubernetes_version: KubernetesVersion | None = Field(
        None,
        description="The version of Kubernetes that objects must be valid for, such as 1.30. "
        "Without it, a bound cluster is asked.",
    )
    layout: list[Annotated[str, AfterValidator(_layout_pattern)]] = Field(
        [],
        description="What the repository's paths mean, such as `components/{app}/{env}/{cluster}`. "
        "The first that matches wins.",
    )
    apps: list[App] = []
    argocd_clusters: dict[str, ArgoCdCluster] = Field(
        {}, description="By name, the clusters whose Secrets are not in git."
    )
    review: ReviewPolicy = ReviewPolicy()
    approval: Approval = Approval()
    observe: list[ObservedNamespace] = Field([], max_length=MAX_OBSERVED)
    drift: DriftSchedule = DriftSchedule()

    def environment_names(self) -> Environments:
        return Environments({name: each.aliases for name, each in self.environments.items()})

    def cluster_of(self, environment: str) -> str | None:
        names = self.environment_names()
        named = (each.cluster for name, each in self.environments.items() if names.same(name, environment))
        return next(filter(None, named), None)

    def kubernetes_version_of(self, environment: str) -> str | None:
        names = self.environment_names()
        named = (each.kubernetes_version for name, each in self.environments.items() if names.same(name, environment))
        return next(filter(None, named), self.kubernetes_version)

    def spending_at_most(self, usd: float) -> "RepoConfig":
        """With that cap on a thread, unless its own is lower."""
        cap = usd if self.budgets.thread_usd is None else min(usd, self.budgets.thread_usd)
        return self.model_copy(update={"budgets": self.budgets.model_copy(update={"thread_usd": cap})})


class ConfigError(FileError):
    pass


class _ConfigFile(TypedYaml):
    NEVER_EMPTY = ("min_permission", "second_person")
    Error = ConfigError

    def text(self, node: yaml.ScalarNode, location: Location) -> str:
        # YAML takes a leading `!` for a tag and drops it, which would turn the rule into its opposite.
        if location[-1:] == ("expression",) and node.tag not in (BARE, ""):
            raise self.error(node, "YAML takes a leading ! for a tag; put the expression in quotes, or after >-")
        return super().text(node, location)

    def check_rules(self, rules: Sequence[TeamRule]) -> None:
        """For the rules that were read last."""
        for index, mistake in enumerate(mistakes_in([each.expression for each in rules])):
            name = rules[index].id
            if any(each.id == name for each in rules[:index]):
                line = self.line_of(("review", "rules", index, "id"))
                raise ConfigError(self._path, line, f"there are two rules with the id {name}; rename one")
            if mistake:
                line = self.line_of(("review", "rules", index, "expression"))
                raise ConfigError(self._path, line, f"the expression of the rule {name} is not usable: {mistake}")


def load_config(snapshot: Snapshot) -> RepoConfig:
    match [path for path in CONFIG_PATHS if path in snapshot.files]:
        case []:
            return RepoConfig()
        case [path]:
            try:
                content = snapshot.content(path)
            except InputError as error:
                raise ConfigError(path, 1, str(error)) from error
            return parse_config(content, path)
    raise ConfigError(CONFIG_PATHS[1], 1, f"{CONFIG_PATHS[0]} exists too; keep one of them")


@lru_cache(maxsize=32)
def parse_config(content: bytes, path: str = CONFIG_PATHS[0]) -> RepoConfig:
    if len(content) > MAX_CONFIG_BYTES:
        raise ConfigError(path, 1, f"the file is larger than {MAX_CONFIG_BYTES // 1000} kB")
    file = _ConfigFile(content, path)
    root = file.document()
    config = file.read(root, RepoConfig, TypeAdapter(RepoConfig)) if root else RepoConfig()
    file.check_rules(config.review.rules)
    return config
