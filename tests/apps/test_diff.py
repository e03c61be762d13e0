import copy
import json
import random

import pytest

from mergeops.apps import alignment
from mergeops.apps.diff import diff_values
from mergeops.apps.fields import spell
from mergeops.core.resources import Resource, Sensitive

A, B, C = ({"name": name, "value": "1"} for name in "abc")
X, Y, Z = {"x": 1, "of": "x"}, {"y": 2, "of": "y"}, {"z": 3, "of": "z"}
RBAC = "rbac.authorization.k8s.io"


def kubernetes(kind, group=""):
    return Resource("kubernetes", kind, "it", {}, group=group)


def terraform(kind):
    return Resource("terraform", kind, f"{kind}.it", {})


DEPLOYMENT, CUSTOM = kubernetes("Deployment", "apps"), kubernetes("Thing", "example.com")
NETWORK_POLICY = kubernetes("NetworkPolicy", "networking.k8s.io")
VALUES, WORKFLOW = Resource("values", "HelmValues", "it", {}), Resource("workflow", "Workflow", "ci.yaml", {})
POD, CONTAINER = "spec.template.spec", "spec.template.spec.containers[]"


def nested(path, value):
    """A key that ends with `[]` holds a list of one item."""
    for key in reversed(path.split(".")):
        value = {key[:-2]: [{"name": "one", **value}]} if key.endswith("[]") else {key: value}
    return value


def changed(before, after, resource=CUSTOM):
    return [spell(each.steps) + " (order)" * each.is_reorder for each in diff_values(before, after, resource)]


@pytest.mark.parametrize(
    ("before", "after", "paths"),
    [
        ({"args": ["-a", "b"]}, {"args": ["b", "-a"]}, ["args"]),
        ({"l": [A, B]}, {"l": [B, A | {"value": "3"}]}, ["l[name=a].value", "l (order)"]),
        ({"l": [A, B]}, {"l": [C, A, B]}, ["l[name=c].name", "l[name=c].value"]),
        ({"l": [A, B, C]}, {"l": [B, C]}, ["l[name=a].name", "l[name=a].value"]),
        ({"l": [X, Y]}, {"l": [{"z": 3}, X, Y]}, ["l[0].z"]),
        ({"l": [X, Y]}, {"l": [{"z": 3}, X | {"x": 5}, Y]}, ["l[0].z", "l[1].x"]),
        ({"l": [{"z": 3}, X, Y]}, {"l": [X, Y]}, ["l[0].z"]),
        ({"l": [X, Y, Z]}, {"l": [Z, X, Y]}, ["l (order)"]),
        ({"l": [A, A | {"value": "2"}]}, {"l": [A | {"value": "2"}, A]}, ["l (order)"]),
        ({"l": [A, A]}, {"l": [A]}, ["l[1].name", "l[1].value"]),
        ({"l": [X, None]}, {"l": [X]}, ["l[1]"]),
        ({"ports": [{"port": 80, "name": "a"}]}, {"ports": [{"port": 80, "name": "b"}]}, ["ports[port=80].name"]),
        ({}, {"labels": {"a.b/c": "d"}}, ['labels["a.b/c"]']),
        ({"a": [1]}, {"a": {"b": 1}}, ["a"]),
    ],
)
def test_how_a_change_is_named(before, after, paths):
    assert changed(before, after) == paths


@pytest.mark.parametrize(
    ("resource", "path", "items", "is_ordered"),
    [
        (DEPLOYMENT, f"{POD}.volumes", [A, B], False),
        (DEPLOYMENT, f"{POD}.volumes", [A, A | {"value": "2"}], True),
        (DEPLOYMENT, f"{POD}.tolerations", [X, Y], False),
        (DEPLOYMENT, f"{POD}.containers", [A, B], True),
        (DEPLOYMENT, f"{POD}.initContainers", [A, B], True),
        (DEPLOYMENT, f"{CONTAINER}.envFrom", [X, Y], True),
        (DEPLOYMENT, f"{CONTAINER}.env", [A, B], False),
        (DEPLOYMENT, f"{CONTAINER}.env", [A, B | {"value": "$(elsewhere)"}], False),
        (DEPLOYMENT, f"{CONTAINER}.env", [A, B | {"value": "x$(a)"}], True),
        (DEPLOYMENT, f"{CONTAINER}.env", [A, A | {"value": "2"}], True),
        (DEPLOYMENT, f"{CONTAINER}.volumeMounts", [{"mountPath": "/a"}, {"mountPath": "/b"}], False),
        (DEPLOYMENT, "spec.selector.matchExpressions", [X, Y], False),
        (kubernetes("Deployment", "example.com"), f"{POD}.volumes", [A, B], True),
        (kubernetes("Role", RBAC), "rules", [X, Y], False),
        (kubernetes("Role", RBAC), "rules[].verbs", ["get", "list"], False),
        (kubernetes("RoleBinding", RBAC), "subjects", [A, B], False),
        (kubernetes("Ingress", "networking.k8s.io"), "spec.rules", [X, Y], True),
        (CUSTOM, "rules", [X, Y], True),
        (VALUES, "env", [A, B], True),
        (terraform("aws_security_group"), "ingress", [X, Y], False),
        (terraform("aws_iam_policy"), "policy.Statement[].Action", ["s3:Get*", "s3:List*"], False),
        (terraform("data.aws_iam_policy_document"), "statement", [X, Y], False),
        (terraform("data.aws_iam_policy_document"), "override_policy_documents", ["a", "b"], True),
        (terraform("aws_cloudfront_distribution"), "ordered_cache_behavior", [X, Y], True),
        (terraform("module"), "subnets", ["a", "b"], True),
        (WORKFLOW, "jobs.deploy.needs", ["a", "b"], False),
        (WORKFLOW, "jobs.deploy.steps", [A, B], True),
        (WORKFLOW, "on.push.paths", ["a/**", "b/**"], False),
        (WORKFLOW, "on.push.paths", ["a/**", "!a/docs/**"], True),
    ],
)
def test_which_lists_are_ordered(resource, path, items, is_ordered):
    assert len(changed(nested(path, items), nested(path, items[::-1]), resource)) == is_ordered


def test_unordered_lists_inside_an_unordered_list():
    before = {"rules": [{"verbs": ["get", "list"]}, {"verbs": ["watch", "patch"]}]}
    after = {"rules": [{"verbs": ["patch", "watch"]}, {"verbs": ["list", "get"]}]}
    assert changed(before, after, kubernetes("Role", RBAC)) == []


@pytest.mark.parametrize(
    ("resource", "before", "after", "paths"),
    [
        (DEPLOYMENT, {"a": None}, {}, []),
        (CUSTOM, {"metadata": {"labels": None}}, {"metadata": {}}, []),
        (CUSTOM, nested("spec.values", {}), nested("spec.values", {"limits": None}), ["spec.values.limits"]),
        (VALUES, {}, {"securityContext": None}, ["securityContext"]),
        (
            WORKFLOW,
            {"on": {"push": None}},
            {"on": {"push": None, "pull_request_target": None}},
            ["on.pull_request_target"],
        ),
        (NETWORK_POLICY, {}, {"podSelector": {}}, ["podSelector"]),
        (NETWORK_POLICY, {}, {"podSelector": {"matchLabels": None}}, ["podSelector"]),
        (NETWORK_POLICY, {}, {"egress": []}, ["egress"]),
        (NETWORK_POLICY, {"egress": []}, {"egress": [{}]}, ["egress[0]"]),
        (VALUES, {}, {"tolerations": []}, ["tolerations"]),
        (DEPLOYMENT, nested(POD, {}), nested(POD, {"tolerations": []}), []),
        (DEPLOYMENT, {"a": 1}, {"a": 1.0}, []),
        (CUSTOM, {"a": 1}, {"a": 1.0}, ["a"]),
        (DEPLOYMENT, {"a": 1}, {"a": "1"}, ["a"]),
        (DEPLOYMENT, {"a": 1}, {"a": True}, ["a"]),
        (DEPLOYMENT, {"a": [0]}, {"a": [False]}, ["a"]),
    ],
)
def test_values_that_look_alike(resource, before, after, paths):
    assert changed(before, after, resource) == changed(after, before, resource) == paths


def test_a_sensitive_value_never_names_an_item():
    before, after = ({"user": [{"name": Sensitive("hunter2"), "role": role}]} for role in ("read", "write"))
    assert changed(before, after, terraform("thing")) == ["user[0].role"]


SCALARS = [None, True, False, 0, 1, 1.0, "1", "", "a", "b"]


def random_value(dice, depth):
    shape = dice.choice(["scalar", "mapping", "list", "named"] if depth else ["scalar"])
    members = [random_value(dice, depth - 1) for _ in range(dice.randrange(4))] if shape != "scalar" else []
    if shape == "mapping":
        return {dice.choice(["env", "rules", "ports", "name", "x"]): each for each in members}
    if shape == "named":
        return [{"name": dice.choice("abcd"), "value": each} for each in members]
    return members if shape == "list" else dice.choice(SCALARS)


def collections_in(value):
    if isinstance(value, dict | list):
        yield value
        for member in value.values() if isinstance(value, dict) else value:
            yield from collections_in(member)


def edit_at_random(dice, value):
    place = dice.choice(list(collections_in(value)))
    keys = list(place) if isinstance(place, dict) else list(range(len(place)))
    edit = dice.choice(["add", "remove", "replace", "shuffle"]) if keys else "add"
    if edit == "remove":
        del place[dice.choice(keys)]
    elif edit == "replace":
        place[dice.choice(keys)] = random_value(dice, 1)
    elif isinstance(place, dict):
        place["new"] = random_value(dice, 1)
    elif edit == "shuffle":
        dice.shuffle(place)
    else:
        place.insert(dice.randint(0, len(place)), random_value(dice, 1))


@pytest.mark.parametrize("resource", [CUSTOM, VALUES])
def test_where_nothing_is_known_every_difference_is_a_change(resource):
    for seed in range(2000):
        dice = random.Random(seed)
        before = {"spec": random_value(dice, 4)}
        after = copy.deepcopy(before)
        for _ in range(dice.randint(1, 2)):
            edit_at_random(dice, after)
        differs = json.dumps(before, sort_keys=True) != json.dumps(after, sort_keys=True)
        assert bool(changed(before, after, resource)) == differs, seed


def test_in_a_pod_only_the_known_orders_are_no_change():
    unordered = {"volumes", "tolerations", "env", "ports", "drop"}

    def container(name):
        lists = {"env": [A, B, C], "envFrom": [X, Y], "args": ["a", "b"], "ports": [X, Y]}
        return {"name": name, **lists, "securityContext": {"capabilities": {"drop": ["A", "B"]}}}

    def meaning(value, key=""):
        if isinstance(value, dict):
            return sorted((name, meaning(member, name)) for name, member in value.items())
        if not isinstance(value, list):
            return value
        items = [repr(meaning(item)) for item in value]
        return sorted(items) if key in unordered else items

    pod = {"volumes": [A, B], "tolerations": [X, Y, Z], "initContainers": [A, B], "containers": [*map(container, "ab")]}
    outcomes = set()
    for seed in range(500):
        dice, edited = random.Random(seed), json.loads(json.dumps(pod))
        lists = [each for each in collections_in(edited) if isinstance(each, list)]
        for items in dice.sample(lists, 3):
            dice.shuffle(items)
        if dice.random() < 0.3:
            items = dice.choice(lists)
            items.append(items[0])
        differs = meaning(pod) != meaning(edited)
        assert bool(changed(nested(POD, pod), nested(POD, edited), DEPLOYMENT)) == differs, seed
        outcomes.add(differs)
    assert outcomes == {True, False}


def test_the_stretches_turn_the_old_sequence_into_the_new(monkeypatch):
    monkeypatch.setattr(alignment, "MAX_UNSPLIT", 10)
    monkeypatch.setattr(alignment, "MAX_COMPARED", 12)
    monkeypatch.setattr(alignment, "RUN_LENGTHS", (2, 3))
    for seed in range(500):
        dice = random.Random(seed)
        old, new = (dice.choices("abcd", k=dice.randrange(20)) for _ in range(2))
        patched = list(old)
        for each in reversed(list(alignment.differing_stretches(old, new))):
            patched[each.old.start : each.old.stop] = new[each.new.start : each.new.stop]
        assert patched == new, seed


def test_a_long_sequence_that_repeats_itself_differs_only_where_it_was_edited():
    old = random.Random(0).choices(range(3), k=10_000)
    new = [-1 if index % 1000 == 500 else each for index, each in enumerate(old)]
    edits = [range(index, index + 1) for index in range(500, 10_000, 1000)]
    assert list(alignment.differing_stretches(old, new)) == list(zip(edits, edits, strict=True))
