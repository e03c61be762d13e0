"""The tools in a repository that mergeops cannot run, and the files that each may read."""

import posixpath
import re
from dataclasses import dataclass

from mergeops.apps.catalog.layout import Layout
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.targets import HelmSource, KustomizeSource, ManifestSource, TerraformRoot
from mergeops.apps.tree import ancestors
from mergeops.core.caching import cached_property
from mergeops.repo.snapshot import MAX_SCANNED_BYTES, decode

KUBERNETES = (HelmSource, KustomizeSource, ManifestSource)
PLAN, MANIFESTS = ("terraform-plan",), ("rendered",)


@dataclass(frozen=True)
class OtherTool:
    name: str
    marker: str
    """A pattern for the paths of its own files."""
    wraps: tuple[type, ...] = ()
    """The kinds of source that it renders in a way of its own."""
    is_code: bool = False
    """Whether the programs beside it are infrastructure too."""
    gives: tuple[str, ...] = ()
    """The kinds of supplied input that show its effect."""


TOOLS = [
    OtherTool("Terramate", r"[^/]*\.tm(\.hcl)?$", (TerraformRoot,), gives=PLAN),
    OtherTool("Atmos", r"atmos\.ya?ml$", (TerraformRoot,), gives=PLAN),
    OtherTool("Fleet", r"fleet\.ya?ml$", KUBERNETES, gives=MANIFESTS),
    OtherTool("Kluctl", r"\.kluctl\.ya?ml$", KUBERNETES, gives=MANIFESTS),
    OtherTool("Helmsman or Helmwave", r"helm(sman|wave)[^/]*\.(ya?ml|toml|tpl)$", KUBERNETES, gives=MANIFESTS),
    OtherTool("werf", r"werf\.ya?ml$", KUBERNETES, gives=MANIFESTS),
    OtherTool(
        "a Jsonnet build of your own",
        r"[^/]*\.(jsonnet|libsonnet)$|jsonnetfile(\.lock)?\.json$",
        (HelmSource,),
        gives=MANIFESTS,
    ),
    OtherTool("CUE", r"[^/]*\.cue$", gives=MANIFESTS),
    OtherTool("KCL", r"kcl\.mod$", gives=MANIFESTS),
    OtherTool("Pulumi", r"Pulumi(\.[^/]+)?\.ya?ml$", (HelmSource,), is_code=True),
    OtherTool("the CDK", r"cdk(tf|8s)?\.(json|yaml)$", (HelmSource,), is_code=True, gives=(*PLAN, *MANIFESTS)),
    OtherTool("SST", r"sst\.config\.[jt]s$"),
    OtherTool("the Serverless Framework", r"serverless\.(ya?ml|ts|js)$"),
    OtherTool("AWS SAM", r"samconfig\.(toml|ya?ml)$"),
    OtherTool("Ansible", r"ansible\.cfg$|ansible/[^/]+$"),
    OtherTool("Bicep", r"[^/]*\.bicep(param)?$"),
    OtherTool("Nomad", r"[^/]*\.nomad(\.hcl)?$"),
    OtherTool("Packer", r"[^/]*\.pkr(vars)?\.hcl$"),
    OtherTool("Talos", r"talconfig\.ya?ml$"),
    OtherTool("Docker Compose", r"(docker-)?compose[^/]*\.ya?ml$"),
]
MARKERS = {tool: re.compile(rf"(?:^|/)(?:{tool.marker})") for tool in TOOLS}
ANY_MARKER = re.compile("|".join(f"(?:{each.pattern})" for each in MARKERS.values()))
# Terraform is read, but the charts that its helm provider installs are not rendered with its values.
TERRAFORM_CHART = re.compile(r'^\s*chart\s*=\s*"[^"\n]*/([\w.-]+)/?"', re.MULTILINE)
NAME = re.compile(r"[\w.-]+")


def tool_of(path: str) -> OtherTool | None:
    """The tool whose own file this is."""
    if not ANY_MARKER.search(path):
        return None
    return next(tool for tool, marker in MARKERS.items() if marker.search(path))


class OtherTools:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._tree = layout, layout.tree
        self._mentions: dict[OtherTool, set[str]] = {}

    def around(self, path: str) -> list[OtherTool]:
        """The tools whose folders hold a file, the nearest first."""
        return [tool for folder in ancestors(path) for tool in self._by_folder.get(folder, ())]

    def wrapping(self, node: TargetNode) -> str | None:
        """The name of a tool that lies around a node's files, or that mentions them."""
        target, folder = node.target, node.folder or ""
        names = {posixpath.basename(each) for each in (folder, target.home.rstrip("/"))}
        names -= {"", "Chart.yaml", "kustomization.yaml", "values.yaml"}
        above = (*ancestors(target.home), *ancestors(folder))
        around = {tool for each in above if each for tool in self._by_folder.get(each, ())}
        for tool in self._files:
            is_its_kind = any(isinstance(source, tool.wraps) for source in target.sources)
            is_beside = tool in around or tool in self._by_folder.get(folder, ())
            if is_its_kind and (is_beside or names & self._mentioned_by(tool)):
                return tool.name
        if any(isinstance(each, HelmSource) for each in target.sources) and names & self._installed_by_terraform:
            return "Terraform's helm provider"
        return None

    @cached_property
    def _files(self) -> dict[OtherTool, list[str]]:
        found: dict[OtherTool, list[str]] = {}
        for path in self._tree.files:
            if (tool := tool_of(path)) and not self._layout.is_not_deployed(path):
                found.setdefault(tool, []).append(path)
        return found

    @cached_property
    def _by_folder(self) -> dict[str, list[OtherTool]]:
        found: dict[str, list[OtherTool]] = {}
        for tool, paths in self._files.items():
            for folder in {posixpath.dirname(path) for path in paths}:
                found.setdefault(folder, []).append(tool)
        return found

    def _mentioned_by(self, tool: OtherTool) -> set[str]:
        """Every name in its files and in their paths. A path may be built from any of them."""
        if tool not in self._mentions:
            paths = self._files[tool]
            self._mentions[tool] = {name for text in (*paths, *self._texts(paths)) for name in NAME.findall(text)}
        return self._mentions[tool]

    @cached_property
    def _installed_by_terraform(self) -> set[str]:
        return {name for text in self._texts(self._layout.terraform) for name in TERRAFORM_CHART.findall(text)}

    def _texts(self, paths: list[str]) -> list[str]:
        files = (self._tree.files[path] for path in paths)
        readable = [each.path for each in files if not each.is_symlink and each.size <= MAX_SCANNED_BYTES]
        self._tree.preload(readable)
        return [decode(self._tree.content(path)) for path in readable]
