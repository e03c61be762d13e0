import pytest

from tests.merges import ShopCluster, shop_files, web_in


@pytest.fixture
def cluster(checkout, monkeypatch, tmp_path):
    with ShopCluster(checkout.commit(shop_files())) as fake:
        monkeypatch.setenv("KUBECONFIG", str(fake.cluster(tmp_path).reader.kubeconfig))
        monkeypatch.setenv("MERGEOPS_SETTLE_SECONDS", "0")
        yield fake


@pytest.fixture
def verify(cli, checkout):
    return lambda *arguments: cli("verify", "--repo", checkout.path, "--timeout", 0, *arguments)


def test_a_change_is_pending_then_live_then_superseded(verify, checkout, cluster):
    base, head = checkout.head, checkout.commit(web_in("staging", tag="2"))
    assert ((found := verify("--json")).code, found.json["status"]) == (3, "pending")

    cluster.deploy("staging", head, tag="2")
    found = verify("--base", base, "--head", head, "--json")
    assert (found.code, found.json["status"], found.json["complete"]) == (0, "ok", True)
    assert any("up to date and stay ready" in each["name"] for each in found.json["checks"])

    cluster.deploy("staging", checkout.commit(web_in("staging", tag="404")), tag="404")
    assert verify("--base", base, "--head", head, "--json").json["status"] == "superseded"
    assert (found := verify()).code == 1
    assert found.out.startswith("Failed in staging")
    assert f'mergeops plan "revert {checkout.head[:12]} for web in staging"' in found.out


def test_nothing_is_verified_without_a_change_or_a_cluster(verify, checkout, cluster):
    checkout.commit({"README.md": "Hello\n"})
    assert verify().code == 3
    assert verify("--base", "HEAD").code == verify("--head", "nonsense").code == verify("--env", "moon").code == 2
    cluster.deploy("staging", checkout.commit(web_in("staging", tag="2")), tag="2")
    cluster.is_down = True
    assert (found := verify()).code == 3
    assert found.out.startswith("Unknown in staging")
