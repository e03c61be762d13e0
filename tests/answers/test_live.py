import pytest
import yaml

from mergeops.answers.queries import Get
from mergeops.answers.run import run_query
from mergeops.kube.live import Live
from tests.answers.test_compare import overlays
from tests.fakes.kubernetes import FakeKubernetes
from tests.samples import deployment, with_fields


@pytest.fixture
def api():
    with FakeKubernetes() as fake:
        yield fake


@pytest.fixture
def live_values(api, tmp_path):
    def read(catalog, field):
        result = run_query(Get("api", field), catalog, Live({"main": api.cluster(tmp_path)}))
        return result, [(each.value, each.live, each.live_cluster) for each in result.values]

    return read


def running(namespace, **fields):
    return yaml.safe_load(with_fields(deployment(**fields), metadata={"namespace": namespace}))


def test_the_live_value_stands_beside_gits(api, live_values, catalog_of):
    catalog = catalog_of(overlays(deployment(replicas=1), deployment(replicas=3)))
    api.add(running("shop-production", replicas=5))
    assert live_values(catalog, "replicas")[1] == [(1, None, "main"), (3, 5, "main")]

    api.is_down = True
    result, found = live_values(catalog, "replicas")
    assert found == [(1, None, None), (3, None, None)]
    assert result.notes[0].startswith("No live value was read from main.")


def test_a_live_secret_stays_hidden(api, live_values, catalog_of):
    written = deployment(env=[{"name": "URL", "value": "postgres://db"}])
    api.add(running("shop-production", env=[{"name": "URL", "value": "postgres://a:xyzzy-0815-plugh@db"}]))
    result, _ = live_values(catalog_of(overlays(written, written)), "URL")
    assert result.values[1].live.startswith("postgres://") and "xyzzy" not in result.model_dump_json()
