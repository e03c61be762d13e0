"""Traefik: routes, middleware, traffic splits and mirrors."""

from mergeops.registry import Integration

INTEGRATION = Integration(
    name="traefik",
    api_groups=["traefik.io", "traefik.containo.us"],
    kinds=["TCPRoute"],
    references={
        "traefik.io/v1alpha1/IngressRoute": ["Service", "TraefikService", "Middleware", "Secret"],
        "traefik.io/v1alpha1/IngressRouteTCP": ["Service", "Secret"],
        "traefik.io/v1alpha1/TraefikService": ["Service", "TraefikService"],
        "traefik.io/v1alpha1/Middleware": ["Service", "Middleware", "Secret"],
    },
    tools=["tools.routes:ListRoutes", "tools.services:ListServices", "tools.middlewares:ListMiddlewares"],
    actions={
        "traefik.route": "actions.route:Route",
        "traefik.split": "actions.split:Split",
        "traefik.middleware": "actions.middleware:Middleware",
        "traefik.mirror": "actions.mirror:Mirror",
        "traefik.tcp_route": "actions.tcp_route:TcpRoute",
        "traefik.migrate_ingress": "actions.migrate:MigrateIngress",
    },
    checks={"traefik.loaded": "checks:TraefikLoaded"},
    rules=["rules.backends:RULES", "rules.traffic:RULES"],
    probes={"traefik": "client:probe"},
    expectations="expectations:expectations",
)
