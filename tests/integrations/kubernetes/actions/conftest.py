import pytest

from tests.integrations.kubernetes.actions.repository import Repository


@pytest.fixture
def repository(checkout):
    return Repository(checkout)
