"""What each copy of a reader may see."""

import pytest

from mergeops.core.clusters import Binding, Cluster, Identity
from mergeops.core.text import REDACTED
from mergeops.kube.cluster import OutOfScopeError, Reader, Ref

SHOP = Binding(clusters=["main"], namespaces=["shop", "cart"], cluster_kinds=["Node"])
LOGIN = Ref("v1", "Secret", "login", "shop")


class Canned(Reader):
    """Every object exists and holds one value, and every node runs a pod of the bank."""

    def __init__(self, binding=None):
        super().__init__("main", Cluster(reader=Identity()), binding)

    def _fetch(self, kind, name, namespace):
        return {"metadata": {"name": name, "namespace": namespace, "annotations": {"copy": "x"}}, "data": {"key": "x"}}

    def _fetch_pages(self, kind, namespace, *_):
        return iter([self._fetch(kind, "one", namespace or "bank")])


def values_seen(reader):
    found = [reader.get(LOGIN), *reader.list("Secret", "shop"), *reader.select("v1", "Secret", "shop", {})]
    return {value for each in found for value in (each["data"]["key"], each["metadata"]["annotations"]["copy"])}


@pytest.mark.parametrize("binding", [None, SHOP])
def test_secrets_are_masked_until_asked_for_and_again_once_bound(binding):
    reader = Canned(binding)
    assert values_seen(reader.unmasked()) == {"x"}
    assert values_seen(reader) == values_seen(reader.unmasked().bound_to(binding)) == {REDACTED}


@pytest.mark.parametrize(
    "read",
    [
        lambda reader: reader.get(LOGIN._replace(namespace="bank")),
        lambda reader: reader.get(LOGIN._replace(namespace=None)),
        lambda reader: reader.select("v1", "Secret", "bank", {}),
        lambda reader: reader.list("ClusterRole"),
        lambda reader: reader.warning_events("bank", "1"),
        lambda reader: reader.pods_to_evict("node-1"),
    ],
)
def test_no_copy_leaves_the_binding(read):
    read(Canned())
    for reader in (Canned(SHOP), Canned().bound_to(SHOP).unmasked(), Canned(SHOP).bound_to(None)):
        with pytest.raises(OutOfScopeError):
            read(reader)


def test_a_binding_cannot_be_swapped_for_a_wider_one():
    with pytest.raises(ValueError, match="another binding"):
        Canned(SHOP).bound_to(Binding(clusters=["main"], namespaces=["*"]))


def test_secrets_unmasked_within_a_namespace_stay_within_it():
    with pytest.raises(OutOfScopeError):
        Canned(SHOP).within("cart").unmasked().get(LOGIN)
