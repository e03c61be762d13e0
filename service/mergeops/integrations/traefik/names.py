"""What Traefik calls the things that it makes from Kubernetes objects."""

import re
from hashlib import sha256

from mergeops.core.resources import Resource
from mergeops.integrations.traefik.objects import Reference

RULE_HASH_CHARS = 20


def name_of(reference: Reference, *more: object) -> str:
    if reference.is_foreign:
        return reference.name
    parts = (reference.namespace, reference.name, *more)
    return "-".join(re.findall(r"[^\W_]+", "-".join(map(str, parts))))


def router_name(route: Resource, match: object) -> str:
    namespace, digest = route.namespace or "default", sha256(str(match).encode()).hexdigest()[:RULE_HASH_CHARS]
    if route.kind == "IngressRouteTCP":
        return f"{namespace}-{route.name}-{digest}"
    return name_of(Reference(route.kind, route.name, namespace), digest)
