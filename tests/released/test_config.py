"""A config that uses every key of the released commit means today what it meant then."""

import json

from mergeops.repo.config import parse_config
from tests.released.restore import FIXTURES


def without_new_keys(today, released):
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: without_new_keys(value, released[key]) for key, value in today.items() if key in released}
    if isinstance(today, list) and isinstance(released, list):
        return [without_new_keys(*pair) for pair in zip(today, released, strict=True)]
    return today


def test_every_key_has_the_value_that_the_release_read():
    config = parse_config((FIXTURES / "config/mergeops.yaml").read_bytes())
    released = json.loads((FIXTURES / "config/values.json").read_text())
    assert without_new_keys(config.model_dump(mode="json"), released) == released
    assert config.access.deny == ["former-colleague", "renovate[bot]"]
    assert config.cluster_of("live") == "eu-prod"
