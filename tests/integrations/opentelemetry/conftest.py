import pytest

from tests.fakes.kubernetes import FakeKubernetes


@pytest.fixture
def api():
    with FakeKubernetes() as fake:
        yield fake
