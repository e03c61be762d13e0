"""Lists TraefikServices."""

from mergeops.contracts.output import Output, table
from mergeops.contracts.workspace import Workspace
from mergeops.core.resources import Resource, dig
from mergeops.integrations.traefik.objects import Entry, entries_of, middlewares_of, reference_to, types_of
from mergeops.integrations.traefik.tools.edge import EdgeTool, called, users_of, with_troubles_first

HEADER = ("NAMESPACE", "NAME", "TYPE", "BACKENDS", "USED BY", "STATUS")


class ListServices(EdgeTool):
    """TraefikServices: their weights and mirrors as written, what uses them, and their errors."""

    name = "traefik_services"

    def run(self, workspace: Workspace, output: Output) -> None:
        edge = self.edge(workspace, output)
        users, rows = users_of(edge), []
        for each in edge.objects("TraefikService"):
            entries = list(entries_of(each))
            backends = ", ".join(_entry(entry, each) for entry in entries)
            status = "; ".join(edge.gaps(entries, middlewares_of(each))) or edge.status(each)
            rows.append(
                (each.namespace, each.name, ",".join(types_of(each)), backends, users[reference_to(each)], status)
            )
        output.evidence("object", edge.source("services"), table(HEADER, with_troubles_first(rows)))


def _entry(entry: Entry, service: Resource) -> str:
    name = called(entry.backend, service)
    numbers = (f" {key} {value}" for key in ("weight", "percent") if (value := dig(entry.written, key)) is not None)
    return (f"{name}:{entry.port}" if entry.backend.kind == "Service" else f"TraefikService/{name}") + "".join(numbers)
