"""Traefik: routes, middleware, traffic splits and mirrors.

Traefik is configured through Kubernetes objects, so every op here edits an app's files in git. `objects` reads those
objects and what they refer to, and `traffic` works out each backend's share of the requests. The rules and the tools
both build on these two.

Kubernetes accepts a route that Traefik then rejects. So `checks` works out what Traefik must have loaded after a
change, and compares that with Traefik's own API, which `client` reads. `health` finds the routes that
a change bears on, and has their backends checked.
"""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="traefik",
    requires=["kubernetes"],
    api_groups=["traefik.io", "traefik.containo.us"],
    kinds=["TCPRoute"],
    references={
        "traefik.io/v1alpha1/IngressRoute": ["TraefikService", "Middleware"],
        "traefik.io/v1alpha1/TraefikService": ["TraefikService"],
    },
    reference_tables={"references:TABLE": ["traefik.io", "traefik.containo.us"]},
    tools=["tools:ListRoutes", "tools:ListServices", "tools:ListMiddlewares"],
    actions={
        "traefik.route": "actions.routes:Route",
        "traefik.split": "actions.backends:Split",
        "traefik.middleware": "actions.middleware:Middleware",
        "traefik.mirror": "actions.backends:Mirror",
        "traefik.tcp_route": "actions.routes:TcpRoute",
        "traefik.migrate_ingress": "actions.migrate:MigrateIngress",
    },
    checks={"traefik.loaded": "checks:TraefikLoaded"},
    rules=["rules.backends:RULES", "rules.endpoints:RULES", "rules.traffic:RULES"],
    probes={"traefik": "client:probe"},
    health="health:health_checks",
    expectations="checks:expectations",
)
