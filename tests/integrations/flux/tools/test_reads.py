"""The tools of the built-in server `flux`."""

from dataclasses import replace

import anyio
import pytest

from mergeops.core.clusters import Binding
from mergeops.kube.live import Live
from mergeops.tools.servers import built_in_tools
from mergeops.tools.toolbox import Toolbox
from tests.fakes.flux import FLUX_KINDS, FakeFlux, condition, failing, helm_release
from tests.fakes.kubernetes import ago, manifest
from tests.integrations.flux.objects import API, NEW, chart_sources, kustomization, release, repository


@pytest.fixture
def api():
    with FakeFlux() as fake:
        yield fake


@pytest.fixture
def read(api, workspace_of, tmp_path):
    workspace = workspace_of({"README.md": "Infrastructure"})

    def call(tool, read_only=("flux-system",), **arguments):
        binding = Binding(clusters=["prod"], namespaces=["shop"], read_only_namespaces=list(read_only))
        live = Live({"prod": api.cluster(tmp_path)}, binding)
        return anyio.run(
            Toolbox(replace(workspace, live=live), built_in_tools("flux").tools).call, tool, arguments
        ).text

    return call


def event(kind, name, namespace, message):
    about = {"kind": kind, "name": name, "namespace": namespace}
    details = {"type": "Warning", "reason": "Failed", "message": message, "lastTimestamp": ago(minutes=2)}
    return manifest("Event", f"{kind}.{name}".lower(), namespace, involvedObject=about, **details)


def rows(text):
    return [line.split(" | ") for line in text.splitlines() if " | " in line][1:]


def test_listing_puts_failures_before_what_waits_for_them(api, read):
    api.add(
        kustomization("a-fine"),
        kustomization("b-paused", suspend=True),
        kustomization("c-new-spec", status={"observedGeneration": -1}),
        kustomization("d-waits", status={"conditions": failing("DependencyNotReady")}),
        kustomization("e-broken", status={"conditions": failing("BuildFailed", "no such file")}),
        release(),
    )
    assert [row[2:] for row in rows(read("flux_objects"))] == [
        ["e-broken", "Not ready", "main@sha1:aaaaaaaaaaaa", "BuildFailed: no such file"],
        ["d-waits", "Not ready", "main@sha1:aaaaaaaaaaaa", "DependencyNotReady: It broke"],
        ["c-new-spec", "Progressing", "main@sha1:aaaaaaaaaaaa", "Succeeded: Done"],
        ["b-paused", "Ready, suspended", "main@sha1:aaaaaaaaaaaa", "-"],
        ["api", "Ready", "1.0.0", "-"],
        ["a-fine", "Ready", "main@sha1:aaaaaaaaaaaa", "-"],
    ]
    assert len(rows(read("flux_objects", in_trouble=True))) == 4
    assert [row[2] for row in rows(read("flux_objects", kind="Kustomization", name_contains="A-"))] == ["a-fine"]


def test_an_oci_helm_repository_has_no_status_and_is_not_in_trouble(api, read):
    api.add(chart_sources(type="oci")[0] | {"status": {}})
    assert rows(read("flux_objects"))[0][3] == "Static"
    assert "0 match, of 1 read" in read("flux_objects", in_trouble=True)


def test_tools_keep_to_the_binding(api, read):
    api.add(kustomization("theirs", "bank"), kustomization("ours", "shop"), repository())
    listed = read("flux_objects", read_only=())
    assert [row[2] for row in rows(listed)] == ["ours"]
    assert "Not read: flux-system" in listed
    assert "outside this repository's scope" in read("flux_status", named="theirs", namespace="bank")
    assert "bank" not in read("flux_inventory", named="theirs")
    assert "in flux-system: not read, since it is outside" in read("flux_status", named="ours", read_only=())
    assert not [path for path, _ in api.requests if "/bank/" in path]


def test_a_forbidden_kind_is_named_and_the_others_are_listed(api, read):
    api.add(kustomization(), release())
    api.forbidden |= {"HelmRelease", "GitRepository", "Event"}
    listed = read("flux_objects")
    assert "Not read: helmreleases is forbidden" in listed
    assert [row[2] for row in rows(listed)] == ["shop"]
    status = read("flux_status", named="shop")
    assert "the reader has no right to" in status
    assert "Not read: events is forbidden" in status


def test_a_cluster_without_flux_says_so(api, read):
    api.kinds = [each for each in api.kinds if each not in FLUX_KINDS]
    assert "Is Flux installed there?" in read("flux_objects")
    assert "Is Flux installed there?" in read("flux_status", named="shop")
    assert "Is Flux installed there?" in read("flux_history", named="api", namespace="shop")


def test_an_older_api_version_is_read(api, read):
    older = "helm.toolkit.fluxcd.io/v2beta2"
    api.kinds = [each._replace(api_version=older) if each.name == "HelmRelease" else each for each in api.kinds]
    api.add(release() | {"apiVersion": older})
    assert "last applied: 1.0.0" in read("flux_status", named="api", kind="HelmRelease")


def test_a_name_that_is_wrong_or_ambiguous_gets_choices(api, read):
    api.add(kustomization(), kustomization(namespace="shop"))
    assert "Kustomization/shop in flux-system" in read("flux_status", named="shops")
    assert "There are several of shop" in read("flux_status", named="shop")


def test_status_says_which_dependencies_block(api, read):
    names = ["fine", "broken", "behind", "missing"]
    depends = [*({"name": each} for each in names), {"name": "broken-too", "readyExpr": "true"}]
    api.add(
        repository(NEW),
        kustomization(
            dependsOn=[*depends, {"name": "far", "namespace": "bank"}], status={"lastAttemptedRevision": NEW}
        ),
        kustomization("fine", revision=NEW),
        kustomization("behind"),
        *(kustomization(each, status={"conditions": failing("BuildFailed")}) for each in ("broken", "broken-too")),
        event("Kustomization", "shop", "flux-system", "It is waiting"),
        event("GitRepository", "shop", "flux-system", "About another kind"),
    )
    text = read("flux_status", named="shop")
    blocking = [line.split()[2] for line in text.splitlines() if "BLOCKS" in line]
    assert blocking == ["Kustomization/broken", "Kustomization/behind", "Kustomization/missing"]
    assert "far in bank: not read" in text
    assert "last applied: main@sha1:aaaaaaaaaaaa\nlast attempted: main@sha1:bbbbbbbbbbbb" in text
    assert "source GitRepository/flux-system in flux-system: Ready, at main@sha1:bbbbbbbbbbbb." in text
    assert "It is waiting" in text
    assert "About another kind" not in text


def test_status_of_a_release_follows_its_chart_to_the_repository(api, read):
    stalled = [*failing("UpgradeFailed"), condition("True", "RetriesExceeded", type="Stalled")]
    api.add(release(status={"conditions": stalled, "upgradeFailures": 3}), *chart_sources())
    text = read("flux_status", named="api", kind="HelmRelease")
    for expected in ("Stalled.", "failed upgrades: 3", "HelmChart/shop-api in shop: Ready", "HelmRepository/charts"):
        assert expected in text


def test_secrets_that_a_message_quotes_are_hidden(api, read):
    password, token = "plum-otter-lantern", "quietmaple"
    url = f"https://{token}@git.example.com/infra"
    quoted = f"cannot parse {password} as a number"
    api.add(
        release(values={"db": {"password": password}}, status={"conditions": failing("UpgradeFailed", quoted)}),
        event("HelmRelease", "api", "shop", quoted),
        repository(url=url) | {"status": {"conditions": failing("GitOperationFailed", f"cannot clone {url}")}},
        kustomization(),
    )
    texts = [
        read("flux_objects"),
        read("flux_status", named="api", kind="HelmRelease"),
        read("flux_history", named="api"),
        read("flux_status", named="shop"),
        read("flux_status", named="flux-system", kind="GitRepository"),
    ]
    for text in texts:
        assert "cannot " in text
        assert password not in text
        assert token not in text


def test_inventory_counts_what_is_out_of_scope_without_naming_it(api, read):
    role = "shop_system__reader_rbac.authorization.k8s.io_Role"
    api.add(kustomization(holds=[API, role, "_shop__Namespace", "bank_vault__Secret", "_bank__Namespace"]))
    text = read("flux_inventory", named="shop")
    assert rows(text) == [
        ["Deployment", "shop", "api", "apps/v1"],
        ["Namespace", "-", "shop", "v1"],
        ["Role", "shop", "system:reader", "rbac.authorization.k8s.io/v1"],
    ]
    assert "Not shown: 2 outside" in text
    assert len(rows(read("flux_inventory", named="shop", only_kind="role"))) == 1


def test_a_missing_inventory_is_not_an_empty_one(api, read):
    api.add(release(holds=None))
    assert "Flux has recorded no inventory" in read("flux_inventory", named="api", kind="HelmRelease")


def test_history_is_newest_first_and_a_failed_release_is_not_the_applied_one(api, read):
    api.add(release(status={"history": [helm_release(1, "1.0.0", "deployed"), helm_release(2, "2.0.0", "failed")]}))
    history = [(row[0], row[2], row[4]) for row in rows(read("flux_history", named="api"))]
    assert history == [("2", "failed", "api 2.0.0"), ("1", "deployed", "api 1.0.0")]
    assert rows(read("flux_objects"))[0][4] == "1.0.0"
