"""A `…Ref` field with no `kind` is for the kind that its own name ends."""

import pytest

from tests.review.references.objects import severities
from tests.samples import manifest


def pair(api_version, used="edge", defined="edge", kind="BGPPeerConfig"):
    user = manifest("BGPCluster", "main", api_version, spec={"peers": [{"peerConfigRef": {"name": used}}]})
    return [user, manifest(kind, defined, api_version, spec={})]


@pytest.mark.parametrize(("api_version", "severity"), [("example.com/v1", "medium"), ("cilium.io/v2", "high")])
def test_both_ends_must_be_renamed_together(api_version, severity):
    """An unknown operator may create the missing object from one that the change adds."""
    before = pair(api_version)
    assert severities(before, pair(api_version, defined="edge-peer")) == [severity]
    assert severities(before, before[:1]) == ["high"]
    assert severities(before, pair(api_version, used="core")) == [severity]
    assert severities(before, pair(api_version, "core", "core")) == []


def test_a_namesake_of_another_kind_is_not_meant():
    before = pair("example.com/v1", kind="Pool")
    assert severities(before, before[:1]) == []


def test_a_kind_and_a_name_refer_to_an_object_under_any_key():
    def objects(defined):
        user = manifest("Set", "main", "example.com/v1", spec={"inputsFrom": [{"kind": "Provider", "name": "pulls"}]})
        return [user, manifest("Provider", defined, "example.com/v1", spec={})]

    assert severities(objects("pulls"), objects("merges")) == ["medium"]
