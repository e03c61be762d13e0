"""Tells what a changed file is that no target reads.

The lists here are of what is plainly no infrastructure: prose, an application's own code and data, and the settings
of developers' tools. A file that is on none of them is not reviewed, whether or not it can be recognised.
"""

import posixpath
import re
from dataclasses import dataclass

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.submodules import submodule_reason
from mergeops.apps.tree import ancestors
from mergeops.core.caching import cached_property
from mergeops.core.errors import InputError
from mergeops.repo.config import CONFIG_PATHS
from mergeops.repo.snapshot import is_binary
from mergeops.review.coverage.formats import SCRIPT, Format, format_by_content, format_by_name
from mergeops.review.coverage.tools import Tools, tool_of

PROSE = re.compile(
    r"\.(md|mdx|markdown|rst|adoc|pdf|png|jpe?g|gif|svg|ico|webp|drawio|excalidraw|md\.gotmpl|md\.jinja)$"
    r"|(^|/)(LICEN[CS]E|COPYING|OWNERS|NOTICE|AUTHORS|MAINTAINERS|README|CHANGELOG|NOTES)[\w-]*(\.txt)?$",
    re.IGNORECASE,
)
CODE = re.compile(
    r"\.(py|pyi|ipynb|go|rs|[cm]?[jt]sx?|vue|svelte|java|kts?|scala|groovy|rb|erb|php|cs|fs|swift|m|mm|c|cc|cpp|h|hpp"
    r"|exs?|erl|hs|clj|lua|dart|r|pl|sql|proto|graphql|html?|css|scss|sass|less|woff2?|ttf|po|snap)$",
    re.IGNORECASE,
)
PROJECT_FILE = re.compile(
    r"(^|/)(\.[^/]*|package(-lock)?\.json|[jt]sconfig[^/]*|renovate[^/]*|composer\.\w+|mkdocs\.ya?ml|pnpm-[\w-]+\.yaml"
    r"|(openapi|swagger)[^/]*|go\.(mod|sum|work)|(pyproject|Cargo|ruff[\w-]*|mise)\.toml|(uv|poetry|Cargo|yarn|bun)\.lock"
    r"|(requirements|constraints)[\w-]*\.(txt|in)|setup\.cfg|(tox|pytest|mypy)\.ini|MANIFEST\.in|py\.typed|Pipfile[^/]*"
    r"|Gemfile[^/]*|pom\.xml|[^/]*\.(gradle|csproj|sln)|gradlew[^/]*|codecov\.ya?ml|catalog-info\.ya?ml|OWNERS_ALIASES"
    r"|[^/]*\.(example|sample))$"
    r"|^\.github/([^/]*$|\w+_TEMPLATE/|(instructions|codeql|linters|renovate\w*)/)"
    r"|^\.(mergeops|vscode|idea|devcontainer|renovate|husky|changeset|claude|agents|cursor)/"
)
PLAINLY_NOT_DEPLOYED = re.compile(
    r"(^|/)(\w*tests|\w+_test|(unit|smoke|integration|e2e|conf)test|testdata|fixtures?|e2e|docs?|examples?|samples?"
    r"|node_modules|\.archived?)/|^test/|(^|/)ci/[^/]*values[^/]*$"
)
INFRASTRUCTURE_FOLDER = re.compile(
    r"(^|/)\.?(infra\w*|deploy\w*|k8s|kube\w*|helm|charts?|manifests?|terraform|tofu|ops|gitops|argo\w*|flux\w*|clusters?"
    r"|env|envs|environments?|overlays?|iam|polic(y|ies)|cloudformation|cfn|provision\w*|monitoring|alerts?|dns"
    r"|prod|production|staging|ci)/"
)
APPLICATION_DATA = re.compile(r"(^|/)(src|lib|public|static|assets|locales?|i18n|migrations|templates|views|res)/")
LIST_IT = "If something deploys it, list that under `apps` in the config."


@dataclass(frozen=True)
class Unread:
    reason: str
    deploys: bool = True


class UnreadFiles:
    def __init__(self, catalog: Catalog, tools: Tools) -> None:
        self._catalog, self._tree, self._layout, self._tools = catalog, catalog.tree, catalog.layout, tools

    def explain(self, path: str) -> Unread | None:
        """None if it is plainly no infrastructure."""
        if path in self._tree.submodules:
            return Unread(submodule_reason(path))
        if path in CONFIG_PATHS or posixpath.basename(path) == "CODEOWNERS":
            return Unread("It decides who may do what, and counts only once it is merged. Read it yourself.", False)
        if PROSE.search(path):
            return None
        try:
            found = self._by_what_it_is(path) or self._by_where_it_is(path)
        except InputError as error:
            return Unread(str(error))
        if found and PLAINLY_NOT_DEPLOYED.search(path) and self._layout.is_not_deployed(path):
            is_recognised = self._format(path) or self._is_in_unit(path)
            return Unread("It is a test, a tool or an example, and is not deployed.", False) if is_recognised else None
        return found

    def _by_what_it_is(self, path: str) -> Unread | None:
        if orphan := self._catalog.orphans.reasons.get(path):
            return Unread(orphan.reason, deploys=not orphan.is_on_purpose)
        if tool := tool_of(path):
            return Unread(f"It is for {tool.name}, which mergeops cannot run. Check that tool's own diff or plan.")
        found = self._format(path)
        return Unread(found.reason, found.deploys) if found else None

    def _format(self, path: str) -> Format | None:
        if found := format_by_name(path):
            return found
        if CODE.search(path) or path.startswith(".mergeops/") or self._tree.resolve(path) not in self._tree.files:
            return None
        content = self._tree.content(path)
        if not self._is_applications(path):
            self._tree.text(path)  # This names an encoding that cannot be read.
        return None if is_binary(content) else format_by_content(path, content)

    def _by_where_it_is(self, path: str) -> Unread | None:
        if PROJECT_FILE.search(path):
            return None
        tool, folder = self._tools.beside(path) or (None, "")
        is_near = bool(folder) or "/" not in path or not self._is_applications(path)
        if tool and (tool.is_code and is_near if CODE.search(path) else not self._is_applications(path)):
            return Unread(f"It lies beside {tool.name}, which mergeops cannot run. Check that tool's own diff or plan.")
        if self._is_in_unit(path):
            return Unread(f"No app that was found reads it. {LIST_IT}")
        is_program = CODE.search(path) or SCRIPT.search(path)
        if (is_program and not INFRASTRUCTURE_FOLDER.match(path)) or self._is_applications(path):
            return None
        return Unread(f"It is no manifest, and no app that was found reads it. {LIST_IT}")

    def _is_in_unit(self, path: str) -> bool:
        """Whether it lies in a chart, a kustomization or a Terraform module."""
        return not self._units.isdisjoint(ancestors(path))

    def _is_applications(self, path: str) -> bool:
        """Whether it is part of a program: among its code, or in a folder that programs keep their data in."""
        outside_source = f"/{path}".partition("/src/")[0] + "/"
        if INFRASTRUCTURE_FOLDER.search(outside_source) or self._is_in_unit(path) or not self._code_folders:
            return False
        if APPLICATION_DATA.search(path) or any(each in self._code_folders for each in ancestors(path) if each):
            return True
        return not path.endswith((".yaml", ".yml")) and not self._units and not self._layout.manifests

    @cached_property
    def _units(self) -> set[str]:
        layout = self._layout
        return (layout.charts | set(map(posixpath.dirname, (*layout.kustomizations, *layout.terraform)))) - {""}

    @cached_property
    def _code_folders(self) -> set[str]:
        """Those that directly hold a program's source, or the file that builds one."""
        builds = ("package.json", "go.mod", "pyproject.toml", "Cargo.toml", "pom.xml", "build.gradle", "Gemfile")
        paths = (path for path in self._tree.files if CODE.search(path) or posixpath.basename(path) in builds)
        return set(map(posixpath.dirname, paths))
