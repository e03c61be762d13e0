import pytest
import yaml

from mergeops.core.errors import InputError
from mergeops.plans.ops import parse_action, parse_actions
from mergeops.plans.plan import read_plan_file
from tests.samples import dump, example, manifest


@pytest.mark.parametrize("text", ["1.10", "1e3", "y", "0o7", "<<", "a\r\n  b \n", "\ufeffé\u2028", ""])
def test_a_plan_file_gives_its_plan_back(planned, text):
    draft = planned({"README.md": "x"}, {"op": "file.write", "path": "a.txt", "content": text}, request=text)
    assert read_plan_file(draft.commit.content(draft.plan.path), draft.plan.path) == draft.plan


def test_no_gitops_tool_takes_it_for_a_manifest(planned):
    draft = planned(example(), {"op": "scale", "app": "checkout", "environment": "staging", "replicas": 5})
    fields = yaml.safe_load(draft.commit.content(".mergeops/plans/test.yaml"))
    assert not fields.keys() & {"apiVersion", "kind"}
    assert fields.keys() >= {
        *("schema_version", "id", "request", "summary", "base_commit", "actions", "changes", "risk"),
        *("blast_radius", "checks", "rollback", "evidence", "expires_at", "digest"),
    }


def test_an_actions_file_keeps_what_was_typed():
    text = "- {op: Image.Set, app: api, image: 1.10}\r\n---\r\nop: value.set\r\npath: a\r\nkey: b\r\nvalue: '5'"
    image, value = parse_actions(text, "a.yaml")
    assert (image.image, value.value) == ("1.10", '"5"')


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("op: file.delete\r\npath: 2024\r\n".encode("utf-16"), {"op": "file.delete", "path": "2024"}),
        ("\ufeff- {op: file.write, path: a, content: 0644}\n-\n", {"op": "file.write", "path": "a", "content": "0644"}),
        (
            "{op: scale, app: \u201capi\u201d, replicas: '3', environment: }",
            {"op": "scale", "app": "api", "replicas": 3},
        ),
        (
            "{op: kubernetes.exec, pod: a, namespace: no, command: [chmod, 0644, on]}",
            {"op": "kubernetes.exec", "pod": "a", "namespace": "no", "command": ["chmod", "0644", "on"]},
        ),
        (
            "{op: helm.create_chart, name: a, image: 'a:1', env: {MODE: 0644}, args: serve}",
            {"op": "helm.create_chart", "name": "a", "image": "a:1", "env": {"MODE": "0644"}, "args": ["serve"]},
        ),
        (
            "{op: kubernetes.update, kind: Pod, name: a, patch: {a: 1, b: '1', c: no, d: , e: !!str 2}}",
            {
                "op": "kubernetes.update",
                "kind": "Pod",
                "name": "a",
                "patch": {"a": 1, "b": "1", "c": False, "d": None, "e": "2"},
            },
        ),
    ],
)
def test_an_actions_file_however_it_is_typed(typed, meant):
    assert parse_actions(typed, "a.yaml") == [parse_action(meant)]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "between 1 and 100"),
        ("- scale", "a.yaml:1: expected an action"),
        ("- {op: scale, app: a, replicas: 1}\n- {op: shell}", "a.yaml:2: .*'shell'"),
        ("- {op: scale, app: a, replica: 1}", "replicas: Field required"),
        ("- {op: [", "a.yaml:2: not valid YAML"),
        ("- {op: scael}", "unknown 'op' 'scael'; did you mean scale"),
        ("- op: scale\n  app: a\n  replicas: yes", "a.yaml:3: replicas: 'yes' does not fit: write a whole number"),
        ("- op: scale\n  app: a\n  replicas: 1\n  op: scale\n  app: b", "a.yaml:4: op is set twice"),
        ("- {op: value.set, path: a, key: b, value: \u201c5\u201d}", "a.yaml:1: the value .5. is in curly quotes"),
        ("- {op: kubernetes.exec, pod: a, namespace: b, command: ls -l}", "'ls -l' does not fit: expected a list"),
        ("- op: file.write\n  path: a\n  content: caf\xe9\n".encode("cp1252"), "a.yaml:3: not valid UTF-8"),
    ],
)
def test_a_mistake_in_an_actions_file_is_named(text, problem):
    with pytest.raises(InputError, match=problem):
        parse_actions(text, "a.yaml")


@pytest.mark.parametrize(("objects", "has_bodies"), [(1, True), (30, False)])
def test_many_bodies_stay_out_of_the_plan_file(planned, objects, has_bodies):
    data = {f"key{n}": "x" * 100 for n in range(10)}
    content = dump(*(manifest("ConfigMap", f"map{n}", data=data) for n in range(objects)))
    draft = planned({"README.md": "x"}, {"op": "file.write", "path": "k/maps.yaml", "content": content})
    stored = read_plan_file(draft.commit.content(draft.plan.path), draft.plan.path)
    assert all(each.body for each in draft.plan.changes)
    assert [bool(each.body) for each in stored.changes] == [has_bodies] * objects
