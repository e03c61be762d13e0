"""The real API server's strict dry run is the judge of which objects mergeops may call invalid."""

import os

import pytest

from tests.integrations.kubernetes.rules.validation.judging import VALID_OBJECTS
from tests.lab.validity import api_server, compare, reasons_invalid

MUTATIONS = 1000
SEED = int(os.environ.get("MERGEOPS_LAB_FIRST_SEED", "1"))


@pytest.fixture(scope="module")
def server(kubectl):
    with api_server(kubectl) as server:
        yield server


def test_the_originals_are_valid(server):
    verdicts = [(server.refusal_of(each), reasons_invalid(each, server)) for each in VALID_OBJECTS]
    assert verdicts == [(None, [])] * len(VALID_OBJECTS)


def test_finds_what_the_server_rejects_and_nothing_that_it_accepts(server):
    outcomes, differences = compare(server, VALID_OBJECTS, SEED, MUTATIONS)

    print(dict(outcomes), *differences, sep="\n")
    assert outcomes["false alarm"] == 0
    assert outcomes["found"] >= 0.95 * (outcomes["found"] + outcomes["missed"])
    assert outcomes["accepted"] >= 0.2 * MUTATIONS <= outcomes["found"]
