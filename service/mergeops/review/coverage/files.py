"""Tells what a changed file is that no target reads.

The lists here are of what is plainly no infrastructure: prose, an application's own code and data, and the settings
of developers' tools. A file that is on none of them is not reviewed, whether or not it can be recognised.
"""

import posixpath
import re
from dataclasses import dataclass

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.other_tools import OtherTool, tool_of
from mergeops.apps.tree import ancestors
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.repo.config import CONFIG_PATHS
from mergeops.repo.snapshot import is_binary

MAX_SNIFFED_BYTES = 200_000
LIST_IT = "If something deploys it, list that under `apps` in the config."
READ_IT = "Read it yourself."

PROSE = re.compile(
    r"\.(md|mdx|markdown|rst|adoc|pdf|png|jpe?g|gif|svg|ico|webp|drawio|excalidraw|md\.gotmpl|md\.jinja)$"
    r"|(^|/)(LICEN[CS]E|COPYING|OWNERS|NOTICE|AUTHORS|MAINTAINERS|README|CHANGELOG|NOTES)[\w-]*(\.txt)?$",
    re.IGNORECASE,
)
CODE = re.compile(
    r"\.(py|pyi|ipynb|go|rs|[cm]?[jt]sx?|vue|svelte|java|kts?|scala|groovy|rb|erb|php|cs|fs|swift|m|mm|c|cc|cpp|h|hpp"
    r"|exs?|erl|hs|clj|lua|dart|r|pl|sql|prisma|proto|graphql|html?|css|scss|sass|less|woff2?|ttf|po|snap)$",
    re.IGNORECASE,
)
PROJECT_FILE = re.compile(
    r"(^|/)(\.[^/]*|package(-lock)?\.json|[jt]sconfig[^/]*|renovate[^/]*|composer\.\w+|mkdocs\.ya?ml|pnpm-[\w-]+\.yaml"
    r"|(openapi|swagger)[^/]*|go\.(mod|sum|work)|(pyproject|Cargo|ruff[\w-]*|mise)\.toml|(uv|poetry|Cargo|yarn|bun)\.lock"
    r"|(requirements|constraints)[\w-]*\.(txt|in)|setup\.cfg|(tox|pytest|mypy)\.ini|MANIFEST\.in|py\.typed|Pipfile[^/]*"
    r"|Gemfile[^/]*|pom\.xml|[^/]*\.(gradle|csproj|sln)|gradlew[^/]*|codecov\.ya?ml|catalog-info\.ya?ml|OWNERS_ALIASES"
    r"|(turbo|biome|cspell|nx|lerna|nodemon|jest\.config|babel\.config)\.jsonc?|(lefthook|aqua|ct|trivy|buf[\w.]*)\.ya?ml"
    r"|Brewfile|flake\.(nix|lock)|[^/]*\.(example|sample))$"
    r"|^\.github/([^/]*$|\w+_TEMPLATE/|(instructions|codeql|linters|renovate\w*)/)"
    r"|^\.(mergeops|vscode|idea|devcontainer|renovate|husky|changeset|claude|agents|cursor|vale)/"
)
# In any of these, data is not taken to be an application's.
INFRASTRUCTURE_FOLDER = re.compile(
    r"(^|/)\.?(infra|infrastructure|deploy|deployments?|k8s|kube|kubernetes|helm|charts?|manifests?|terraform|tofu|ops"
    r"|gitops|argo|argocd|flux|clusters?|env|envs|environments?|overlays?|iam|polic(y|ies)|cloudformation|cfn|provision\w*"
    r"|monitoring|alerts?|dns|prod|production|staging|ci|roles|group_vars|host_vars|inventory)/"
)
# At the top of a repository, even the programs in these are infrastructure.
INFRASTRUCTURE_CODE = re.compile(r"(infra|infrastructure|deploy|ops|provision\w*)/")
INFRASTRUCTURE_IMPORT = re.compile(rb"aws[-_]cdk|cdktf|cdk8s|pulumi", re.IGNORECASE)
APPLICATION_DATA = re.compile(r"(^|/)(src|public|static|assets|locales?|i18n|migrations|templates|views|res)/")
BUILD_FILES = re.compile(
    r"(^|/)(package\.json|go\.mod|pyproject\.toml|setup\.py|requirements\.txt|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?"
    r"|Gemfile|composer\.json|mix\.exs|[^/]*\.(csproj|sln))$"
)
RELEASE_FILE = re.compile(r"(^|/)(version(\.json|\.txt)?|funding\.json|release-please-config\.json)$", re.IGNORECASE)
CHARTS_OWN_TOOLING = re.compile(r"(ci|hack)/")


@dataclass(frozen=True)
class Unread:
    """Why a file was not reviewed."""

    reason: str
    deploys: bool = True


BY_NAME = {
    r"\.gotmpl$": Unread(f"It is a template, and no release that was found reads it. {READ_IT}"),
    r"(^|/)(\.terraform\.lock\.hcl|\.(terraform|opentofu|terragrunt)-version)$": Unread(
        "It sets the versions that Terraform runs with, whose effect only a run could tell. Run a plan."
    ),
    r"(^|/)\.tflint\.hcl$": Unread("It configures a linter.", deploys=False),
    r"\.(hcl|tf\.json|tfbackend)$": Unread(f"This kind of HCL is not rendered or judged. {READ_IT}"),
    r"\.(tf|tofu|tfvars|tfvars\.json)$": Unread("No Terraform root that was found reads it. Run a plan."),
    r"\.(rego|sentinel|cedar)$": Unread(f"It is a policy, which is not evaluated. {READ_IT}"),
    r"(^|/)(Dockerfile|Containerfile)[^/]*$|\.[Dd]ockerfile$": Unread(
        "It builds an image, which is not judged. Nothing is deployed until something uses that image.", deploys=False
    ),
    r"(^|/)(action\.ya?ml|\.gitlab-ci\.yml|Jenkinsfile|azure-pipelines\.ya?ml|cloudbuild[^/]*\.ya?ml|\.drone\.yml)$"
    r"|^\.(circleci|buildkite|tekton|woodpecker|(forgejo|gitea)/workflows|github/actions)/": Unread(
        f"This kind of pipeline is not rendered or judged. {READ_IT}"
    ),
    r"^\.github/workflows/(?!.*\.md$)": Unread(f"A workflow may read it. {READ_IT}"),
    r"(^|/)(\.argocd-source[^/]*|\.sourceignore|\.gitmodules)$": Unread(
        f"It changes what a controller fetches or renders, and no app that was found reads it. {READ_IT}"
    ),
    r"(^|/)\.env(\.(?!example$|sample$|template$|dist$)[^/]+)?$": Unread(
        f"It sets variables for something that mergeops does not know. {READ_IT}"
    ),
}
BY_CONTENT = {
    rb"ENC\[AES256_GCM|^\$ANSIBLE_VAULT;": Unread("It is encrypted. Have someone with the key read the change."),
    rb"-----BEGIN [A-Z ]*PRIVATE KEY-----": Unread("It holds a private key. Take it out of git, and replace the key."),
    rb"AWSTemplateFormatVersion|\bType\"?: *\"?AWS::\w+::": Unread(
        "It is a CloudFormation template, which is not judged. Read its change set."
    ),
    rb"schema\.management\.azure\.com": Unread("It is an Azure template, which is not judged. Read its what-if."),
    rb"\bEffect\"?: *\"?(Allow|Deny)\b": Unread(f"It is a policy document that no Terraform here reads. {READ_IT}"),
    rb"^[- ] (hosts|become|gather_facts): ": Unread(f"It is an Ansible playbook, which is not run. {READ_IT}"),
}
NESTED_API_VERSION = re.compile(rb"""^[ \t-]*\{?["']?apiVersion["']?\s*:""", re.MULTILINE)
KIND = re.compile(rb"""["']?\bkind["']?\s*:""")
TEMPLATE = re.compile(r"\.(tpl|tmpl|template|j2|jinja2?|in|envsubst|erb)(\.ya?ml)?$")
SCRIPT = re.compile(r"\.(sh|bash|zsh|ps1|mk|just)$|(^|/)(Makefile|makefile|\.?[Jj]ustfile|Taskfile[^/]*|Tiltfile)$")
DEPLOYING_COMMAND = re.compile(
    rb"\b(kubectl|oc|helm|helmfile|kustomize|terraform|tofu|terragrunt|argocd|flux|pulumi|talosctl|eksctl"
    rb"|ansible-playbook|aws|gcloud|az) +[a-z$-]"
)


def format_by_name(path: str) -> Unread | None:
    return next((found for pattern, found in BY_NAME.items() if re.search(pattern, path)), None)


def format_by_content(path: str, content: bytes) -> Unread | None:
    start = content[:MAX_SNIFFED_BYTES]
    if SCRIPT.search(path) or start.startswith(b"#!"):
        script = Unread(f"It is a script that works on infrastructure, and is not run. {READ_IT}")
        return script if DEPLOYING_COMMAND.search(start) else None
    if found := next((each for pattern, each in BY_CONTENT.items() if re.search(pattern, start, re.MULTILINE)), None):
        return found
    if not (NESTED_API_VERSION.search(start) and KIND.search(start)) or path.endswith("catalog-info.yaml"):
        return None
    if TEMPLATE.search(path) or b"{{" in start:
        return Unread("It is a template of a manifest, and what fills it in is not known. Commit its output too.")
    return Unread(f"No app that was found reads it. {LIST_IT}")


class UnreadFiles:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._tree, self._layout = catalog, catalog.tree, catalog.layout

    def explain(self, path: str) -> Unread | None:
        """None if it is plainly no infrastructure."""
        if path in self._tree.submodules:
            return Unread(f"It is a git submodule, and no app that was found reads it. {LIST_IT}")
        if path in CONFIG_PATHS or posixpath.basename(path) == "CODEOWNERS":
            return Unread("It decides who may do what, and counts only once it is merged. Read it yourself.", False)
        if PROSE.search(path):
            return None
        try:
            recognised = self._by_what_it_is(path)
            if not self._is_test_or_example(path):
                return recognised or self._by_where_it_is(path)
        except InputError as error:
            return Unread(str(error))
        if recognised or self._is_in_unit(path):
            return Unread("It is a test, a tool or an example, and is not deployed.", deploys=False)
        return None

    def _is_test_or_example(self, path: str) -> bool:
        chart = next((each for each in ancestors(path) if each in self._layout.charts), None)
        is_charts_own = chart is not None and CHARTS_OWN_TOOLING.match(path.removeprefix(f"{chart}/"))
        return bool(is_charts_own) or self._layout.is_test_or_example(path)

    def _by_what_it_is(self, path: str) -> Unread | None:
        if orphan := self._catalog.orphans.reasons.get(path):
            return Unread(orphan.reason, deploys=not orphan.is_on_purpose)
        if tool := tool_of(path):
            return Unread(f"It is for {tool.name}, which mergeops cannot run. Check that tool's own diff or plan.")
        if found := format_by_name(path):
            return found
        if CODE.search(path) or path.startswith(".mergeops/") or self._tree.resolve(path) not in self._tree.files:
            return None
        if not self._is_applications_data(path):
            self._tree.text(path)  # This names an encoding that cannot be read.
        content = self._tree.content(path)
        return None if is_binary(content) else format_by_content(path, content)

    def _by_where_it_is(self, path: str) -> Unread | None:
        if PROJECT_FILE.search(path):
            return None
        if tool := self._tool_that_may_read(path):
            return Unread(f"It lies beside {tool.name}, which mergeops cannot run. Check that tool's own diff or plan.")
        if self._is_in_unit(path):
            return Unread(f"No app that was found reads it. {LIST_IT}")
        if CODE.search(path) or SCRIPT.search(path):
            is_infrastructure = INFRASTRUCTURE_CODE.match(path)
            return Unread("It is a program among infrastructure. Read it yourself.") if is_infrastructure else None
        if self._is_applications_data(path) or (
            RELEASE_FILE.search(path) and posixpath.dirname(path) in self._programs
        ):
            return None
        return Unread(f"It is no manifest, and no app that was found reads it. {LIST_IT}")

    def _tool_that_may_read(self, path: str) -> OtherTool | None:
        for tool in self._catalog.tools.around(path):
            if not CODE.search(path):
                if not self._is_applications_data(path):
                    return tool
            elif tool.is_code and ("/src/" not in f"/{path}" or INFRASTRUCTURE_IMPORT.search(self._tree.content(path))):
                return tool
        return None

    def _is_in_unit(self, path: str) -> bool:
        """Whether it lies in a chart, a kustomization or a Terraform module."""
        return not self._units.isdisjoint(ancestors(path))

    def _is_applications_data(self, path: str) -> bool:
        """Whether it belongs to a program that is built here: in a usual folder for data, or among mostly code."""
        outside_source = f"/{path}".partition("/src/")[0] + "/"
        if INFRASTRUCTURE_FOLDER.search(outside_source) or self._is_in_unit(path):
            return False
        if self._programs.isdisjoint(ancestors(path)):
            return False
        return bool(APPLICATION_DATA.search(path)) or any(
            self._is_mostly_code(each) for each in ancestors(path) if each
        )

    def _is_mostly_code(self, folder: str) -> bool:
        paths = [path for path in self._tree.under(folder) if not PROSE.search(path) and not PROJECT_FILE.search(path)]
        return 2 * sum(1 for path in paths if CODE.search(path)) > len(paths)

    @cached_property
    def _units(self) -> set[str]:
        layout = self._layout
        return (layout.charts | set(map(posixpath.dirname, (*layout.kustomizations, *layout.terraform)))) - {""}

    @cached_property
    def _programs(self) -> set[str]:
        """The folders that hold a file which builds a program."""
        return {posixpath.dirname(path) for path in self._tree.files if BUILD_FILES.search(path)}
