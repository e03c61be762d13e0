"""Small Flux repositories. The Kustomization `shop` of the cluster `prod` deploys the folder `apps/shop`."""

from mergeops.core.resources import dig
from tests.samples import URL, chart, dump, manifest

DECLARATION = "clusters/prod/shop.yaml"
RELEASE = "apps/shop/release.yaml"
OWN_SOURCE = {"kind": "GitRepository", "name": "flux-system", "namespace": "flux-system"}


def placed(kind, name, api_version="v1", namespace="flux-system", **fields):
    return dump(manifest(kind, name, api_version, **fields) | {"metadata": {"name": name, "namespace": namespace}})


def flux_kustomization(name="shop", path="./apps/shop", **spec):
    spec = {"path": path, "sourceRef": OWN_SOURCE, **spec}
    return placed("Kustomization", name, "kustomize.toolkit.fluxcd.io/v1", spec=spec)


def shop(**spec):
    return {DECLARATION: flux_kustomization(**spec)}


def source(kind="GitRepository", name="flux-system", **spec):
    return placed(kind, name, "source.toolkit.fluxcd.io/v1", spec={"url": URL, **spec})


def config_map(name, namespace="flux-system", **data):
    return placed("ConfigMap", name, namespace=namespace, data=data)


def release(chart_spec=None, name="api", **spec):
    """Of the chart `charts/api`, rebuilt at every commit unless `chart_spec` says otherwise."""
    built = {"chart": "./charts/api", "sourceRef": OWN_SOURCE, "reconcileStrategy": "Revision", **(chart_spec or {})}
    spec = spec if "chartRef" in spec else {"chart": {"spec": built}, **spec}
    return {RELEASE: placed("HelmRelease", name, "helm.toolkit.fluxcd.io/v2", "shop", spec=spec)}


def released(chart_spec=None, **spec):
    return shop() | chart() | release(chart_spec, **spec)


def substitute_from(*names, kind="ConfigMap", **inline):
    return {"substituteFrom": [{"kind": kind, "name": name} for name in names], "substitute": inline}


def only(rendered, kind):
    assert rendered.error is None
    (found,) = [each for each in rendered.resources if each.kind == kind]
    return found


def replicas(rendered):
    return dig(only(rendered, "Deployment").body, "spec", "replicas")


def image(rendered):
    return dig(only(rendered, "Deployment").body, "spec", "template", "spec", "containers", 0, "image")


def findings(review):
    return [(each.rule, each.path, each.line) for each in review.findings if each.rule.startswith("flux/")]


def reasons(review):
    return " ".join(each.reason for each in review.not_reviewed)
