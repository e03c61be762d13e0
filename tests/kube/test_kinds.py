import pytest

from mergeops.core.errors import InputError
from mergeops.kube.discovery import object_path
from mergeops.kube.kinds import BUILT_IN, built_in_kind, canonical_kind

SPELLINGS = {
    "Namespace": "ns NS namespace NameSpaces namespaces.v1. namespace.v1 namespaces.core",
    "CustomResourceDefinition": "CRDs customresourcedefinitions.v1.apiextensions.k8s.io crd.apiextensions",
    "Node": "no node NODES",
    "Deployment": "deploy deployments.apps Deployment.v1.apps",
    "NetworkPolicy": "netpol networkpolicies",
    "Ingress": "ing ingresses",
    "Endpoints": "ep endpoints",
}


@pytest.mark.parametrize(
    ("kind", "text"), [(kind, text) for kind, texts in SPELLINGS.items() for text in texts.split()]
)
def test_every_spelling_is_one_kind(kind, text):
    assert canonical_kind(f" {text} ") == kind


@pytest.mark.parametrize("text", ["services.serving.knative.dev", "nodes.longhorn.io", "Rollout", "all", "*", ""])
def test_other_kinds_stay_as_written(text):
    assert canonical_kind(text) == text


def test_no_two_kinds_share_a_name():
    assert all(built_in_kind(text) == kind for kind in BUILT_IN for text in (kind.name, kind.plural, *kind.short_names))


@pytest.mark.parametrize("text", ["", ".", "..", "a/b", "a?dryRun=", "a,b", "*", "--all", "a\n", "%2e"])
def test_a_name_addresses_one_object_or_nothing(text):
    for namespace, name in (("shop", text), (text, "web")):
        with pytest.raises(InputError):
            object_path(built_in_kind("pod"), namespace, name)
