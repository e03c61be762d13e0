import json

import pytest
import yaml

from mergeops.core.clusters import Binding
from mergeops.core.settings import load_settings
from mergeops.flows.review import compare, review_by_rules
from mergeops.kube.kinds import Kind
from mergeops.repo.config import load_config
from tests.fakes.kubernetes import FakeKubernetes
from tests.integrations.kubernetes.rules.validation.judging import violations_of
from tests.planning import scope_of
from tests.samples import chart, dump, manifest

SCHEMA = yaml.safe_load("""
type: object
properties:
  spec:
    type: object
    required: [owner, currency]
    properties:
      owner: {type: string, pattern: "^[a-z]+$"}
      currency: {type: string, enum: [EUR, GBP], default: EUR}
      size: {type: integer, minimum: 1}
      port: {x-kubernetes-int-or-string: true}
      version: {type: string}
      notes: {type: object, additionalProperties: {type: string}}
      extra: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {depth: {type: integer}}}
      items:
        type: array
        maxItems: 2
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [name]
        items: {type: object, properties: {name: {type: string}}}
""")
NO_SCHEMA = "No schema was found for these kinds, so their fields were not checked: Cart (example.com/v1)."


def crd(schema=SCHEMA):
    versions = [
        {"name": "v1", "served": True, "storage": True},
        {"name": "v1beta1", "served": True, "storage": False, "deprecated": True},
        {"name": "v1alpha1", "served": False, "storage": False},
    ]
    spec = {"group": "example.com", "scope": "Namespaced", "names": {"kind": "Cart", "plural": "carts"}}
    spec["versions"] = [each | {"schema": {"openAPIV3Schema": schema}} for each in versions]
    return manifest("CustomResourceDefinition", "carts.example.com", "apiextensions.k8s.io/v1", spec=spec)


def cart(api="v1", **spec):
    return manifest("Cart", "shop", f"example.com/{api}", spec={"owner": "ada", **spec})


def carts(**spec):
    return {"shop/cart.yaml": dump(cart(**spec))}


@pytest.mark.parametrize(
    ("body", "rule", "said"),
    [
        (cart(sise=1), "invalid/unknown-field", "Did you mean `size`? kubectl and a server-side apply reject"),
        (cart(depth=1), "invalid/unknown-field", "belongs under `spec.extra`"),
        (cart(size="big"), "invalid/type", "must be a whole number"),
        (cart(notes={"a": 1}), "invalid/type", "must be text"),
        (cart(owner=None), "invalid/required", "`spec.owner` is required"),
        (cart(size=0), "invalid/value", "must be at least 1"),
        (cart(currency="eur"), "invalid/value", "Did you mean `EUR`?"),
        (cart(owner="Ada"), "invalid/value", "must match `^[a-z]+$`"),
        (cart(items=[{"name": "a"}, {"name": "a"}]), "invalid/value", "must not be repeated"),
        (cart(items=[{"name": name} for name in "abc"]), "invalid/value", "at most 2 items"),
        (cart() | {"metadata": {"name": "My_Cart"}}, "invalid/value", "`metadata.name`"),
        (cart("v1alpha1"), "invalid/api", "does not serve `example.com/v1alpha1`"),
        (cart("v1beta1"), "api/deprecated", "Use `example.com/v1`."),
    ],
)
def test_mistakes(body, rule, said):
    (violation,) = violations_of(body, beside=[crd()])
    assert violation.rule == rule
    assert said in violation.message


def test_what_the_server_accepts():
    body = cart(size=None, port="http", extra={"anything": [1]}, owner="${OWNER}") | {"status": {"ready": True}}
    assert violations_of(body, beside=[crd()]) == []


@pytest.mark.parametrize(
    "schema",
    [
        {"properties": [1], "required": {"a": []}, "type": {}, "enum": 3},
        {"properties": {"spec": {"properties": {"owner": {"pattern": "(", "oneOf": 1}, "size": None}, "items": 1}}},
    ],
)
def test_a_malformed_schema_makes_no_rule_raise(schema):
    assert all(each.message for each in violations_of(cart(size=1, other=1), beside=[crd(schema)]))


@pytest.mark.parametrize(
    "holder",
    [
        {"platform/crd.yaml": dump(crd())},
        chart("charts/operator", "") | {"charts/operator/crds/cart.yaml": dump(crd())},
    ],
)
def test_a_crd_in_another_target(reviewed, holder):
    review = reviewed(holder | carts(size=1), carts(sise=1))
    assert [(each.rule, each.severity, each.suggestion) for each in review.findings] == [
        ("invalid/unknown-field", "high", "  size: 1")
    ]
    assert review.notes == []


def test_the_crd_counts_as_the_change_leaves_it(reviewed):
    wider = {"type": "object", "properties": {"spec": {"type": "object", "properties": {"owner": {}, "colour": {}}}}}
    base = {"platform/crd.yaml": dump(crd())} | carts()
    assert reviewed(base, {"platform/crd.yaml": dump(crd(wider))} | carts(colour="red")).findings == []


def test_a_kind_with_no_schema_is_noted_unless_only_a_version_changes(reviewed):
    review = reviewed(carts(version="1.0"), carts(version="1.0", sise=1))
    assert (review.findings, review.notes) == ([], [NO_SCHEMA])
    assert reviewed(carts(version="1.0"), carts(version="1.1")).notes == []


def test_the_catalog_comes_after_git(reviewed, tmp_path, monkeypatch):
    (tmp_path / "catalog/example.com").mkdir(parents=True)
    (tmp_path / "catalog/example.com/cart_v1.json").write_text(json.dumps(SCHEMA))
    monkeypatch.setenv("MERGEOPS_SCHEMA_CATALOG", str(tmp_path / "catalog"))

    (finding,) = reviewed(carts(), carts(sise=1)).findings
    assert finding.severity == "medium" and "by the catalog's schema" in finding.message
    anything = crd({"type": "object", "x-kubernetes-preserve-unknown-fields": True})
    assert reviewed({"platform/crd.yaml": dump(anything)} | carts(), carts(sise=1)).findings == []


def test_a_catalog_that_cannot_be_read_is_noted(reviewed, tmp_path, monkeypatch):
    monkeypatch.setenv("MERGEOPS_SCHEMA_CATALOG", str(tmp_path / "absent"))
    notes = reviewed(carts(), carts(sise=1)).notes
    assert notes == ["The schema catalog could not be read: its folder does not exist.", NO_SCHEMA]


@pytest.mark.parametrize(("readable", "rules"), [("CustomResourceDefinition", ["invalid/unknown-field"]), ("Node", [])])
def test_the_clusters_crd_as_far_as_the_binding_allows(snapshot_of, tmp_path, readable, rules):
    base, head = snapshot_of(carts()), snapshot_of(carts(sise=1))
    binding = Binding(clusters=["main"], namespaces=["shop"], read_only_cluster_kinds=[readable])
    with FakeKubernetes() as cluster:
        cluster.kinds.append(Kind("Cart", "example.com/v1", "carts", True))
        cluster.add(crd())
        scope = scope_of("main", cluster.cluster(tmp_path), binding)
        review = review_by_rules(compare(load_settings(), load_config(base), base, head), scope)
    assert [each.rule for each in review.findings] == rules
    assert (NO_SCHEMA in review.notes) == (not rules)
