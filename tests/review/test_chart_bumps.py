"""A new version of a chart shows the objects that change, on the line of the bump, however the chart is deployed."""

import pytest

from tests.fakes.charts import FakeChartHost
from tests.samples import application, chart, deployment, dump, flux_kustomization, kustomization, line_of, manifest

pytestmark = pytest.mark.usefixtures("fetching")

SAME = dump(manifest("ConfigMap", "same"))
VERSIONS = {
    "1.0.0": "---\n".join([SAME, deployment("db", "db:1"), dump(manifest("ConfigMap", "gone"))]),
    "2.0.0": "---\n".join([SAME, deployment("db", "db:2", securityContext={"privileged": True})]),
}


@pytest.fixture(scope="module")
def addresses(registry):
    """The repository keeps its archives on another host."""
    with FakeChartHost() as host, FakeChartHost() as storage:
        for version, template in VERSIONS.items():
            files, archive = chart("db", template, version=version), f"/db-{version}.tgz"
            registry.push_chart(files, "bumps")
            host.publish(version, files, "db")
            storage.pages[archive], host.redirects[archive] = host.pages[archive], storage.url + archive
        yield {"http": host.url, "oci": f"oci://{registry.host}/bumps"}


def flux(*objects):
    return {"cluster/apps.yaml": flux_kustomization("apps", "./apps"), "apps/db.yaml": dump(*objects)}


def source(kind, **spec):
    return manifest(kind, "db", "source.toolkit.fluxcd.io/v1", spec=spec)


def release(name="db", **spec):
    return manifest("HelmRelease", name, "helm.toolkit.fluxcd.io/v2", spec=spec)


def from_repository(version, name="db"):
    return {"chart": name, "version": version, "sourceRef": {"kind": "HelmRepository", "name": "db"}}


def argocd(url, version):
    return {"db.yaml": application("db", repoURL=url.removeprefix("oci://"), chart="db", targetRevision=version)}


def helm_repository(url, version):
    return flux(source("HelmRepository", url=url), release(chart={"spec": from_repository(version)}))


def helm_chart(url, version):
    reference = release(chartRef={"kind": "HelmChart", "name": "db"})
    return flux(source("HelmRepository", url=url), source("HelmChart", **from_repository(version)), reference)


def oci_repository(url, version):
    reference = release(chartRef={"kind": "OCIRepository", "name": "db"})
    return flux(source("OCIRepository", url=f"{url}/db", ref={"tag": version}), reference)


def kustomize(url, version):
    return {"db/kustomization.yaml": kustomization(helmCharts=[{"name": "db", "repo": url, "version": version}])}


def dependency(url, version):
    wrapper = chart(
        "wrapper", "", version="0.1.0", dependencies=[{"name": "db", "repository": url, "version": version}]
    )
    return wrapper | {"db.yaml": application("db", path="wrapper")}


@pytest.mark.parametrize(
    ("declare", "protocol"),
    [(each, one) for each in (argocd, helm_repository, kustomize, dependency) for one in ("http", "oci")]
    + [(helm_chart, "http"), (oci_repository, "oci")],
)
def test_a_bump(reviewed, addresses, declare, protocol):
    before, after = (declare(addresses[protocol], version) for version in VERSIONS)
    ((path, text),) = after.items() - before.items()
    review = reviewed(before, after)
    objects = {(each.name, each.change) for each in review.changes if each.kind in ("Deployment", "ConfigMap")}
    assert objects == {("db", "modified"), ("gone", "removed")}
    (finding,) = (each for each in review.findings if each.rule == "pods/privileged")
    assert (finding.path, finding.line, review.complete) == (path, line_of(text, "2.0.0"), True)


def aliased_dependency(url, version):
    aliased = {"name": "db", "alias": "store", "repository": url, "version": version}
    return dependency(url, version) | chart("wrapper", "", version="0.1.0", dependencies=[aliased])


@pytest.mark.parametrize("declare", [argocd, helm_repository, kustomize, dependency, aliased_dependency])
def test_a_bump_from_a_version_that_is_gone_is_not_reviewed(reviewed, addresses, declare):
    review = reviewed(*(declare(addresses["http"], version) for version in ("0.9.0", "1.0.0")))
    assert any(each.kind == "Deployment" for each in review.changes)
    assert any("had before this change" in each.reason and "0.9.0" in each.reason for each in review.not_reviewed)


@pytest.mark.parametrize("declare", [dependency, aliased_dependency])
def test_a_bump_to_a_version_that_is_missing_removes_nothing(reviewed, addresses, declare):
    own = {"wrapper/templates/own.yaml": dump(manifest("ConfigMap", "own"))}
    review = reviewed(*(declare(addresses["http"], version) | own for version in ("1.0.0", "9.0.0")))
    assert not review.complete and "removed" not in {each.change for each in review.changes}


def test_only_the_charts_of_the_changed_app_are_downloaded(reviewed, catalog_of):
    with FakeChartHost() as host:
        for name in ("a", "b", "c", "d"):
            host.publish("1.0.0", chart(name, SAME), name)

        def app(name, **helm):
            spec = {"repoURL": host.url, "chart": name, "targetRevision": "1.0.0", "helm": helm}
            return {f"apps/{name}.yaml": application(name, name, **spec)}

        files = app("a") | app("b") | {"root.yaml": application("root", path="apps")}
        # A Flux Kustomization may hold both releases and further Kustomizations.
        releases = (release(name, chart={"spec": from_repository("1.0.0", name)}) for name in ("c", "d"))
        files |= {
            "flux/sync.yaml": flux_kustomization("flux-system", "./flux"),
            "flux/more.yaml": flux_kustomization("more", "./more"),
            "flux/releases.yaml": dump(source("HelmRepository", url=host.url), *releases),
            "more/a.yaml": SAME,
        }
        assert {"a", "b", "more"} <= {each.app for each in catalog_of(files).targets} and host.requests == []
        reviewed(files, app("a", releaseName="other") | {"more/a.yaml": SAME + "data: {a: b}\n"})
        assert host.requests == ["/index.yaml", "/a-1.0.0.tgz"]
