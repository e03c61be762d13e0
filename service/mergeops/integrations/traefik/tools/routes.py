"""Lists routes, each with where its traffic ends up."""

import re
from collections.abc import Iterator

from mergeops.contracts.output import Output, table
from mergeops.contracts.workspace import Workspace
from mergeops.core.diagrams import flowchart
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.traefik.middleware_types import is_credential
from mergeops.integrations.traefik.names import router_name
from mergeops.integrations.traefik.objects import groups_of, middlewares_in, rules_of
from mergeops.integrations.traefik.tools.edge import EdgeTool, called, with_troubles_first
from mergeops.integrations.traefik.traffic import Flow, Traffic, percent
from mergeops.secrets.marker import REDACTED

HEADER = ("NAMESPACE", "ROUTE", "MATCH", "PRIORITY", "ENTRY POINTS", "TLS", "MIDDLEWARE", "TRAFFIC", "STATUS")
STRING = r'`[^`]*`|"(?:[^"\\]|\\.)*"'
COMPARISON = re.compile(rf"((?:Headers?|Query)(?:Regexp)?\(\s*({STRING})\s*,\s*)(?:{STRING})", re.IGNORECASE)
MAX_RULES_DRAWN = 6


class ListRoutes(EdgeTool):
    """Each rule of Traefik's HTTP and TCP IngressRoutes: its middleware, each Service's share, and its errors."""

    name = "traefik_routes"
    narrow_hint = "Give a `namespace`, or `contains`."
    contains: str = ""
    """Part of a route's name, host or path."""

    def run(self, workspace: Workspace, output: Output) -> None:
        edge = self.edge(workspace, output)
        traffic, rows, arrows = Traffic(edge.find), [], []
        for route in edge.objects("IngressRoute", "IngressRouteTCP"):
            for (_, rule), group in zip(rules_of(route), groups_of(route), strict=True):
                match = _shown(str(dig(rule, "match")))
                if self.contains.lower() not in f"{route.name} {match}".lower():
                    continue
                middlewares, shares = middlewares_in(route, rule), list(_shares(traffic.of_group(group), route))
                status = edge.status(route, router_name(route, dig(rule, "match")))
                entry_points = ",".join(str(each) for _, each in items_at(route.body, "spec", "entryPoints"))
                rows.append(
                    (
                        *(route.namespace, route.label, match, dig(rule, "priority"), entry_points or "default"),
                        _tls(route),
                        ", ".join(called(each, route) for each in middlewares),
                        ", ".join(f"{name} {share}" for name, share in shares),
                        "; ".join(edge.gaps(group.entries, middlewares)) or status,
                    )
                )
                arrows += [(f"{route.name} {match}", name, share) for name, share in shares]
        diagram = flowchart(arrows) if len(rows) <= MAX_RULES_DRAWN and len(arrows) > len(rows) else None
        output.evidence("object", edge.source("routes"), table(HEADER, with_troubles_first(rows)), diagram)


def _shares(flow: Flow, route: Resource) -> Iterator[tuple[str, str]]:
    yield from ((called(each, route), percent(share)) for each, share in flow.served.items())
    yield from ((called(each, route), f"{percent(share)} mirrored") for each, share in flow.copied.items())


def _shown(match: str) -> str:
    """A rule may let in only those who send a key."""
    return COMPARISON.sub(lambda found: found[1] + REDACTED if is_credential(found[2][1:-1]) else found[0], match)


def _tls(route: Resource) -> str | None:
    if (tls := dig(route.body, "spec", "tls")) is None:
        return None
    sources = {"passthrough": "passthrough", "secretName": "Secret/{}", "certResolver": "resolver {}"}
    return next((text.format(tls[key]) for key, text in sources.items() if dig(tls, key)), "default certificate")
