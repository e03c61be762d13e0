import pytest

from mergeops.apps.targets import RemoteChart
from mergeops.core.recent import Recent
from mergeops.core.versions import newest_matching
from mergeops.integrations.helm import index as chart_index
from mergeops.integrations.helm.repositories import download_chart
from mergeops.remote.errors import FetchError, NotFetchedError
from tests.fakes.charts import FakeChartHost, large_index
from tests.fakes.remotes import fetcher_for


@pytest.fixture
def host():
    with FakeChartHost() as host:
        host.publish("1.0.0")
        host.publish("1.2.0")
        yield host


@pytest.mark.parametrize("repository", ["http://{}", "oci://{}/charts"])
@pytest.mark.parametrize(("wanted", "found"), [("1.0.0", "1.0.0"), ("1.x", "1.2.0")])
def test_downloads(host, repository, wanted, found):
    chart = RemoteChart(repository.format(host.host), "api", wanted)
    assert download_chart(chart, fetcher_for("127.0.0.1:*")) == host.pages[f"/api-{found}.tgz"]


def test_a_redirect_to_a_host_that_is_not_allowed_is_not_followed(host):
    with FakeChartHost() as other:
        host.redirects["/api-1.0.0.tgz"] = f"{other.url}/api-1.0.0.tgz"
        with pytest.raises(NotFetchedError, match="not in MERGEOPS_CHART_HOSTS"):
            download_chart(RemoteChart(host.url, "api", "1.0.0"), fetcher_for(host.host))
        assert other.requests == []


@pytest.mark.parametrize(
    ("page", "content", "problem"),
    [
        ("/api-1.0.0.tgz", b"other", "digest"),
        ("/index.yaml", b"<html>", "did not answer as"),
        ("/index.yaml", b"entries: {}", "no version"),
    ],
)
def test_a_bad_answer_is_named(host, page, content, problem):
    host.pages[page] = content
    with pytest.raises(FetchError, match=problem):
        download_chart(RemoteChart(host.url, "api", "1.0.0"), fetcher_for(host.host))


def test_parsed_indexes_are_kept_only_up_to_a_number_of_versions(monkeypatch):
    monkeypatch.setattr(chart_index, "_parsed", Recent(max_entries=8, max_size=10))
    old, new = large_index(2, 3), large_index(3, 2)
    first, second = map(chart_index.parse_index, (old, new))
    assert chart_index.parse_index(new) is second
    again = chart_index.parse_index(old)
    assert again == first and again is not first


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("", "v2.0.0"),
        ("^1.2", "1.10.0"),
        ("~1.2.0", "1.2.9"),
        ("^0.1.0", "0.1.5"),
        ("1.2.*", "1.2.9"),
        (">=1.0.0 <1.10.0", "1.2.9"),
        ("0.1.0 - 0.2.0", "0.2.0"),
        ("0.1.x || 0.2.x", "0.2.0"),
        ("2.0.0", "v2.0.0"),
        ("3.0.0-rc.1", "3.0.0-rc.1"),
        ("2.0.0-rc.1", None),
        ("main", None),
    ],
)
def test_version_ranges(wanted, found):
    assert newest_matching(wanted, ["0.1.5", "0.2.0", "1.2.0", "1.2.9", "1.10.0", "v2.0.0", "3.0.0-rc.1"]) == found
