"""Small repositories in the usual layouts."""

from textwrap import indent

OLD_DIGEST, NEW_DIGEST = (f"sha256:{digit * 64}" for digit in "ab")
STAGING_VALUES, PROD_VALUES = "chart/values-staging.yaml", "chart/values-prod.yaml"
STAGING_OVERLAY, PROD_OVERLAY = (f"api/overlays/{each}/kustomization.yaml" for each in ("staging", "prod"))
OVERLAY = "resources:\n- ../../base\n"


def workload(name="api", replicas="1", kind="Deployment", **images):
    containers = "".join(
        f"      - name: {key}\n        image: {each}\n" for key, each in (images or {name: "r.io/api:1"}).items()
    )
    count = f"  replicas: {replicas}\n" if replicas else ""
    return (
        f"apiVersion: apps/v1\nkind: {kind}\nmetadata:\n  name: {name}\nspec:\n{count}"
        f"  selector: {{matchLabels: {{app: {name}}}}}\n  template:\n    spec:\n      containers:\n{containers}"
    )


def chart(values, *templates, staging="a: 1\n", prod="a: 1\n"):
    files = {
        "chart/Chart.yaml": "apiVersion: v2\nname: api\nversion: 1.0.0\nappVersion: 1.0.0\n",
        "chart/values.yaml": values,
        "chart/templates/all.yaml": "---\n".join(templates),
        STAGING_VALUES: staging,
        PROD_VALUES: prod,
    }
    return {path: text for path, text in files.items() if text is not None}


def overlays(*manifests, staging="", prod=""):
    return {
        "api/base/kustomization.yaml": "resources:\n- all.yaml\n",
        "api/base/all.yaml": "---\n".join(manifests),
        STAGING_OVERLAY: OVERLAY + staging,
        PROD_OVERLAY: OVERLAY + prod,
    }


def application(environment, source):
    return (
        f"apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: api-{environment}\n"
        f"spec:\n  source:\n    repoURL: https://example.com/infra\n{indent(source, '    ')}"
    )


def helm_release(values, version="1.0.0"):
    return (
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: api\nspec:\n"
        f"  chart:\n    spec:\n      chart: api\n      version: {version}\n  values:\n{indent(values, '    ')}"
    )


def changed(files, path, old, new):
    """The edit that replaces some text, which must occur just once."""
    assert files[path].count(old) == 1
    return {path: files[path].replace(old, new)}


def extended(files, path, text):
    return {path: files[path] + text}
