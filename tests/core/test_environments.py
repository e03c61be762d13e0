import pytest

from mergeops.core.environments import Environments

LISTED = Environments({"prod-eu": ["frankfurt"], "lab": [], "staging": ["prod-mirror"]})


@pytest.mark.parametrize("name", ["prod-eu", "Frankfurt", "prod-us", "blue"])
def test_listing_an_environment_does_not_take_it_out_of_production(name):
    assert LISTED.is_production(name)


@pytest.mark.parametrize("name", ["lab", "prod-mirror", "dev", "test"])
def test_what_is_known_to_be_something_else_is_not_production(name):
    assert not LISTED.is_production(name)
