import pytest

from tests.answers.asking import compare, get, history, values
from tests.fakes.charts import FakeChartHost
from tests.samples import application, chart


@pytest.fixture
def release(fetching):
    """Version 1.0.0 has been withdrawn. Each other has the image of its own number by default."""

    def declared(version, environment="production"):
        source = {"repoURL": host.url, "chart": "api", "targetRevision": version, "helm": {"valuesObject": {"size": 3}}}
        return {f"argo/{environment}/api.yaml": application(f"api-{environment}", sources=[source])}

    with FakeChartHost() as host:
        for version in ("2.0.0", "3.0.0"):
            defaults = {"api/values.yaml": f"size: 1\ndebug: false\ntag: v{version[0]}\n"}
            host.publish(version, chart("api", version=version) | defaults)
        yield declared


def test_a_charts_default_has_no_line_and_an_override_has(release, catalog_of):
    catalog = catalog_of(release("2.0.0"))
    path = "argo/production/api.yaml"
    assert values(catalog, "api") == [
        ("api:v2", None),
        ("2.0.0", (path, "targetRevision: 2.0.0")),
        (3, (path, "size: 3")),
    ]
    assert get(catalog, "api").complete


def test_a_history_sees_what_a_bump_changed_and_stops_at_a_chart_that_is_gone(release, checkout, catalog_of):
    for version in ("1.0.0", "2.0.0", "3.0.0"):
        checkout.commit(release(version))
    catalog = catalog_of({})
    result = history(catalog, "api", "image")
    assert [(each.before, each.after) for commit in result.commits for each in commit.changes] == [("api:v2", "api:v3")]
    assert "could not be rendered" in result.stopped
    assert [each.changes[0].after for each in history(catalog, "api", "chart version").commits] == [
        "3.0.0",
        "2.0.0",
        "1.0.0",
    ]


def test_a_side_whose_chart_is_gone_is_compared_by_its_inputs(release, catalog_of):
    result = compare(catalog_of(release("2.0.0", "staging") | release("1.0.0")), "api")
    assert [(each.kind, field.before, field.after) for each in result.changes for field in each.fields] == [
        ("HelmChart", "2.0.0", "1.0.0")
    ]
    assert all(each.change == "modified" for each in result.changes)
