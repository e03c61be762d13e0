"""Runs a whole investigation in one call."""

import anyio

from mergeops.contracts.output import Output
from mergeops.contracts.tool import ClusterTool
from mergeops.contracts.workspace import Workspace
from mergeops.core.errors import InputError
from mergeops.investigate.graph import investigate
from mergeops.investigate.locate import locate, locate_in
from mergeops.kube.live import Live
from mergeops.tools.investigations import show_investigation


class InvestigateTool(ClusterTool):
    """What is wrong with an app, a workload or a whole namespace: the root cause, checked by a fresh read, the commit
    behind it, a timeline and a fix. Call it first when something fails; it reads pods, events and logs for you."""

    name = "investigate"
    narrow_hint = "Name one app or workload."
    checks_itself = True

    app: str | None = None
    """An app or a workload. Leave it out for all of `namespace`."""
    environment: str | None = None
    namespace: str | None = None

    def run(self, workspace: Workspace, output: Output) -> None:
        live, catalog = workspace.live, workspace.catalog
        if self.cluster:
            name = live.name(self.cluster)
            live = Live(live.clusters, live.binding, name)
        if self.namespace:
            subject = locate_in(live, catalog, None, self.namespace, [self.app] if self.app else [])
        elif self.app:
            subject = locate(live, catalog, self.app, self.environment)
        else:
            raise InputError("Give `app`, `namespace` or both.")
        show_investigation(anyio.run(investigate, subject, live, catalog, workspace.main.redactor), output)
