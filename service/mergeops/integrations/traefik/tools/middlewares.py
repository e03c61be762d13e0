"""Lists middleware, without whatever may be a credential."""

import re
from collections.abc import Iterator

from mergeops.apps.display import shown
from mergeops.contracts.output import Output, table
from mergeops.contracts.workspace import Workspace
from mergeops.core.resources import Resource, leaves
from mergeops.integrations.traefik.objects import entries_of, middlewares_of, reference_to, types_of
from mergeops.integrations.traefik.tools.edge import EdgeTool, users_of, with_troubles_first
from mergeops.secrets.marker import REDACTED
from mergeops.secrets.redactor import Redactor

HEADER = ("NAMESPACE", "NAME", "TYPE", "SETTINGS", "USED BY", "STATUS")
# A key can go by any name in these.
FREE_FORM = frozenset({"customRequestHeaders", "customResponseHeaders", "plugin", "users"})
URL_CREDENTIALS = re.compile(r"(?<=://)[^/@]*(?=@)|(?<=\?).+")


class ListMiddlewares(EdgeTool):
    """Traefik's Middlewares: their settings, what uses them, and their errors. Header values are hidden."""

    name = "traefik_middlewares"

    def run(self, workspace: Workspace, output: Output) -> None:
        edge = self.edge(workspace, output)
        users, rows = users_of(edge), []
        for each in edge.objects("Middleware"):
            settings = ", ".join(_settings(each, workspace.main.redactor))
            status = "; ".join(edge.gaps(list(entries_of(each)), middlewares_of(each))) or edge.status(each)
            rows.append(
                (each.namespace, each.name, ",".join(types_of(each)), settings, users[reference_to(each)], status)
            )
        output.evidence("object", edge.source("middleware"), table(HEADER, with_troubles_first(rows)))


def _settings(middleware: Resource, redactor: Redactor) -> Iterator[str]:
    for path, value in leaves(middleware.body.get("spec") or {}):
        key = ".".join(step for step in path[1:] if isinstance(step, str))
        if value != "" and not FREE_FORM.isdisjoint(path):
            yield f"{key} {REDACTED}"
        elif key == "secret":
            yield f"users from Secret/{value}"
        elif key:
            text = URL_CREDENTIALS.sub(REDACTED, str(value)) if key in ("address", "authSigninURL") else value
            yield f"{key} {shown(middleware, path, text, redactor) if text != '' else 'removed'}"
