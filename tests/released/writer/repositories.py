"""The files of the repositories that the fixtures' plans and jobs are about."""

from tests.plans.opentelemetry.telemetry import collector
from tests.plans.traefik.edge import route, service

from tests.samples import URL, application, chart, deployment, dump, example, kustomization, manifest

CONFIG_PATH = ".github/mergeops.yaml"
ENVIRONMENTS = {"staging": {"cluster": "staging"}, "production": {"cluster": "production"}}
MAILER = {"mailer/deployment.yaml": deployment("mailer", "mailer:1.0")}


def shop():
    """The example repository, with one more app for each other kind of delivery."""
    apps = [
        configured_app("web", "web", "kubectl"),
        configured_app("api", "charts/api", "helm"),
        configured_app("mailer", "mailer", "external"),
    ]
    web_service = service("web")
    web_service["metadata"]["labels"] = {"app": "web"}
    return {
        **example_files("apps/", "argocd/", "charts/"),
        **MAILER,
        **chart("charts/api"),
        **flux_app("search"),
        CONFIG_PATH: dump({"environments": ENVIRONMENTS, "apps": apps}),
        "web/deployment.yaml": deployment("web", "web:1.0", replicas=4),
        "web/services.yaml": dump(web_service, service("web-next")),
        "web/route.yaml": dump(route()),
        "web/collector.yaml": dump(collector()),
        "web/banner.yaml": dump(manifest("ConfigMap", "banner", data={"text": "Welcome"})),
    }


def small_shop():
    return {
        **example_files("argocd/apps/checkout-", "charts/"),
        **MAILER,
        CONFIG_PATH: dump({"environments": ENVIRONMENTS, "apps": [configured_app("mailer", "mailer", "external")]}),
        "playbooks/database-failover.md": example()["playbooks/database-failover.md"],
    }


def with_source_override():
    """Argo CD takes this app's image from the override file, which the release does not read."""
    return {
        "apps/api/kustomization.yaml": kustomization("deployment.yaml", images=[{"name": "api", "newTag": "1.1"}]),
        "apps/api/deployment.yaml": deployment("api", "api:1.0"),
        "apps/api/.argocd-source-api-staging.yaml": dump({"kustomize": {"images": ["api:3.0"]}}),
        "argocd/api-staging.yaml": application("api-staging", "shop-staging", {"name": "staging"}, path="apps/api"),
    }


def example_files(*prefixes):
    return {path: text for path, text in example().items() if path.startswith(prefixes)}


def configured_app(name, path, delivery):
    return {"name": name, "environment": "staging", "path": path, "namespace": "shop-staging", "delivery": delivery}


def flux_app(name):
    source = manifest("GitRepository", "flux-system", "source.toolkit.fluxcd.io/v1")
    source["spec"] = {"interval": "1m", "url": URL, "ref": {"branch": "main"}}
    owner = manifest("Kustomization", name, "kustomize.toolkit.fluxcd.io/v1")
    owner["spec"] = {
        "interval": "10m",
        "path": f"./flux/{name}/staging",
        "prune": True,
        "sourceRef": {"kind": "GitRepository", "name": "flux-system"},
    }
    for each in (source, owner):
        each["metadata"]["namespace"] = "flux-system"
    return {
        f"clusters/staging/{name}.yaml": dump(source, owner),
        f"flux/{name}/staging/kustomization.yaml": kustomization("deployment.yaml", namespace="shop-staging"),
        f"flux/{name}/staging/deployment.yaml": deployment(name, f"{name}:1.0"),
    }


def export_history(git, file):
    """Writes every branch as a fast-import stream, from which git makes commits with the same ids."""
    file.write_text(git.git("fast-export", "--branches") + "\n")
