"""A HelmRelease's Helm releases, from its status. That needs no right to read Helm's Secrets."""

from mergeops.contracts.output import Output, table
from mergeops.contracts.workspace import Workspace
from mergeops.integrations.flux.client import short
from mergeops.integrations.flux.tools.base import FluxObjectTool, show
from mergeops.kube.objects import Object

HEADER = ("REVISION", "DEPLOYED", "STATUS", "ACTION", "CHART", "APP VERSION", "VALUES DIGEST", "TESTS")


class GetHistory(FluxObjectTool):
    """A HelmRelease's installs, upgrades and rollbacks, newest first. A new values digest means changed values."""

    name = "flux_history"

    def run(self, workspace: Workspace, output: Output) -> None:
        reader = workspace.live.reader(self.cluster)
        found = self.find(reader, "HelmRelease")
        lines = [
            table(HEADER, map(_row, found.history)),
            "Flux keeps only the latest releases, usually back to the previous one that succeeded.",
        ]
        if found.readiness != "Ready":
            lines.append(f"{found.readiness}. {found.explanation}")
        show(output, reader, found, "history", lines)


def _row(release: Object) -> tuple[object, ...]:
    hooks = release.get("testHooks") or {}
    return (
        release["version"],
        release["lastDeployed"],
        release["status"],
        release.get("action"),
        f"{release['chartName']} {release['chartVersion']}",
        release.get("appVersion"),
        short(release["configDigest"]),
        ", ".join(f"{name} {hook.get('phase') or 'not run'}" for name, hook in hooks.items()),
    )
