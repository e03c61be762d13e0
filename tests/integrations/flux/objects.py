"""Flux objects as a cluster has them. The Kustomization `shop` in `flux-system` deploys the namespace `shop`."""

from tests.fakes.flux import flux_object, helm_release, inventory, source
from tests.integrations.flux.render.repositories import OWN_SOURCE
from tests.samples import URL

OLD = f"main@sha1:{'a' * 40}"
NEW = f"main@sha1:{'b' * 40}"
API = "shop_api_apps_Deployment"
SPEC = {"path": "./apps/shop", "sourceRef": OWN_SOURCE, "prune": True, "targetNamespace": "shop"}
CHART = {"spec": {"chart": "api", "sourceRef": {"kind": "HelmRepository", "name": "charts"}}}


def repository(revision=OLD, **spec):
    return source("GitRepository", "flux-system", revision, **{"url": URL} | spec)


def kustomization(name="shop", namespace="flux-system", *, revision=OLD, holds=(API,), status=None, **spec):
    revisions = {"lastAppliedRevision": revision, "lastAttemptedRevision": revision}
    status = revisions | {"inventory": inventory(*holds)} | (status or {})
    return flux_object("Kustomization", name, namespace, SPEC | spec, status)


def release(*, holds=(API,), status=None, **spec):
    """With `holds=None`, as Flux reported it before it kept an inventory."""
    known = {"history": [helm_release(1, "1.0.0", "deployed")], "lastAttemptedRevision": "1.0.0"}
    known |= {"inventory": inventory(*holds)} if holds is not None else {}
    return flux_object("HelmRelease", "api", "shop", {"chart": CHART} | spec, known | (status or {}))


def chart_sources(**repository_spec):
    return (
        source("HelmRepository", "charts", "sha256:1", "shop", url="https://charts.example.com", **repository_spec),
        source("HelmChart", "shop-api", "1.0.0", "shop", **CHART["spec"]),
    )


def op(verb, **fields):
    return {"op": f"flux.{verb}", "name": "shop", **fields}


def on_release(verb, **fields):
    return op(verb, kind="HelmRelease", name="api", namespace="shop", **fields)


def details(receipt):
    return " ".join(each.detail for each in receipt.checks)
