import pytest
import yaml

from mergeops.apps.edit.text.data_file import DataFile
from mergeops.apps.edit.text.file_value import set_value
from mergeops.apps.edit.text.yaml_editor import set_in_yaml
from mergeops.core.errors import ChoiceNeededError, InputError


def edited(text, assignment, name="values.yaml"):
    key, _, value = assignment.partition(" = ")
    return set_value(DataFile(name, text.encode()), key, value)[0].content.decode()


@pytest.mark.parametrize(
    ("before", "assignment", "after"),
    [
        ("a:  1   # why\nb: 2\n", "a = 3", "a:  3   # why\nb: 2\n"),
        ("a: 'x'\n", "a = it's", "a: 'it''s'\n"),
        ('a: "x"\n', "a = y z", 'a: "y z"\n'),
        ("\ufeff# é 🙂\r\né: ü\r\na: x", "a = z", "\ufeff# é 🙂\r\né: ü\r\na: z"),
        ("a: &n !!str x\n", "a = z", "a: &n !!str z\n"),
        ("a:\nb: 1\n", "a = x", "a: x\nb: 1\n"),
        ("a: # later\n", "a = x", "a: x # later\n"),
        ("a: | # note\n  one\n  two\n\nb: 1\n", "a = x", "a: x # note\n\nb: 1\n"),
        ("a: {b: 1, c: [x, z]}\n", "a.c[1] = p,q", 'a: {b: 1, c: [x, "p,q"]}\n'),
        ("a: 1\na: 2\n", "a = 3", "a: 1\na: 3\n"),
        ("a:\n- name: x\n  b: 1\n- name: z\n  b: 1\n", "a[name=z].b = 2", "a:\n- name: x\n  b: 1\n- name: z\n  b: 2\n"),
        ("a:\n  x.y/z: p\n", "a.x.y/z = q", "a:\n  x.y/z: q\n"),
        ("a:\n  x.y: p\n", 'a["x.y"] = q', "a:\n  x.y: q\n"),
        ("a: [p, q]\n", "a.1 = r", "a: [p, r]\n"),
    ],
)
def test_a_value_is_replaced_where_it_stands(before, assignment, after):
    assert edited(before, assignment) == after


@pytest.mark.parametrize(
    ("before", "assignment", "after"),
    [
        ("", "a.b = 1", "a:\n  b: 1\n"),
        ("# Nothing yet", "a = 1", "# Nothing yet\na: 1\n"),
        ("a:\r\n    b: 1 # why", "c.d = x", "a:\r\n    b: 1 # why\r\nc:\r\n    d: x"),
        ("a: 1\nb:\n  c: 1\n", "d = 2", "a: 1\nd: 2\nb:\n  c: 1\n"),
        ("spec:\n  selector:\n    a: b\n", "spec.replicas = 2", "spec:\n  replicas: 2\n  selector:\n    a: b\n"),
        ("a: {} # none\n  # b: 1\nc: 1\n", "a.b.c = 2", "a: # none\n  b:\n    c: 2\n  # b: 1\nc: 1\n"),
        ("a:\nc: 1\n", "a.b = 2", "a:\n  b: 2\nc: 1\n"),
        ("a: ~\n", "a.b = 2", "a:\n  b: 2\n"),
        ("a: { b: 1 }\n", "a.c.d = 2", "a: { b: 1, c: {d: 2} }\n"),
        ("a: {\n  b: 1,\n}\n", "a.c = 2", "a: {\n  b: 1,\n  c: 2,\n}\n"),
        ("- a: 1\n- b: 1\n", "[0].c = 2", "- a: 1\n  c: 2\n- b: 1\n"),
        ("a:\n- x\nb: []\n", "b[0] = z", "a:\n- x\nb:\n- z\n"),
        ("a:\n  b: |\n    text\n\nc: 1\n", "a.d = 2", "a:\n  b: |\n    text\n  d: 2\n\nc: 1\n"),
        ("annotations: {}\n", "annotations.example.com/on = true", 'annotations:\n  example.com/on: "true"\n'),
    ],
)
def test_missing_keys_are_created_in_the_style_of_the_file(before, assignment, after):
    assert edited(before, assignment) == after


@pytest.mark.parametrize(
    ("user", "assignment", "overriding"),
    [
        ("b: *d\n", "b.x = 2", "b:\n  <<: *d\n  x: 2\n"),
        ("b:\n  <<: *d\n", "b.x = 2", "b:\n  <<: *d\n  x: 2\n"),
        ("b:\n  !!merge <<: *d\n", "b.x = 2", "b:\n  !!merge <<: *d\n  x: 2\n"),
        ("b:\n  <<: *d\n", "b.m.p = 2", "b:\n  <<: *d\n  m:\n    p: 2\n    q: 1\n"),
        ("b: {<<: *d}\n", "b.x = 2", "b: {<<: *d, x: 2}\n"),
        ("b: *one # same\n", "b = 2", "b: 2 # same\n"),
    ],
)
def test_what_comes_from_an_anchor_is_overridden_where_it_is_used(user, assignment, overriding):
    anchors = "a: &d\n  x: &one 1\n  m: {p: 1, q: 1}\n"
    assert edited(anchors + user, assignment) == anchors + overriding


def test_editing_an_anchor_names_what_follows_it():
    file, warnings = set_value(DataFile("v.yaml", b"a: &d\n  x: 1\nb: *d\nc:\n  <<: *d\n"), "a.x", "2")
    assert file.content == b"a: &d\n  x: 2\nb: *d\nc:\n  <<: *d\n"
    assert warnings == ["Through a YAML anchor, this also changes b.x, c.x."]


@pytest.mark.parametrize(
    ("assignment", "inner"),
    [
        ("v.a.b = 2", "  # é\r\n  a:\r\n    b: 2\r\n\r\n  c: {}\r\n"),
        ("v.c.d = 2", "  # é\r\n  a:\r\n    b: 1\r\n\r\n  c:\r\n    d: 2\r\n"),
    ],
)
def test_yaml_inside_a_block_scalar(assignment, inner):
    before = "v: |-\r\n  # é\r\n  a:\r\n    b: 1\r\n\r\n  c: {}\r\n\r\nz: 1\r\n"
    assert edited(before, assignment) == f"v: |-\r\n{inner}\r\nz: 1\r\n"


def test_json_inside_a_block_scalar_stays_json():
    assert edited('v: |\n  {"a": 1}\n', "v.b = x") == 'v: |\n  {"a": 1, "b": "x"}\n'


@pytest.mark.parametrize("tag", ["1.10", "1234e56", "0644", "yes", "42", "2024-01-02", "null"])
@pytest.mark.parametrize("before", ["image:\n  tag: v1\n", "image:\n  tag: 7\n", "image: {}\n"])
def test_a_tag_stays_a_string(before, tag):
    assert edited(before, f"image.tag = {tag}") == f'image:\n  tag: "{tag}"\n'


@pytest.mark.parametrize(
    ("old", "typed", "written"),
    [
        ("1", "2", "2"),
        ("1", '"2"', '"2"'),
        ("1", "0.50", "0.50"),
        ("0644", "0600", "0600"),
        ("1", "500m", "500m"),
        ("x", "2", '"2"'),
        ("x", "true", '"true"'),
        ("true", "no", "false"),
        ("null", "true", "true"),
        ("null", "1.10", '"1.10"'),
        ("x", "", '""'),
        ("x", "p\nb: 1", r'"p\nb: 1"'),
        ("'x'", "p\nq", r'"p\nq"'),
        ("x", "p # q", '"p # q"'),
        ("x", "p: q", '"p: q"'),
        ("x", "{{ .Values }}", '"{{ .Values }}"'),
        ("x", "*p", '"*p"'),
        ("x", "[p]", '"[p]"'),
        ("x", "22:22", '"22:22"'),
    ],
)
def test_typing(old, typed, written):
    assert edited(f"a: {old}\n", f"a = {typed}") == f"a: {written}\n"


def test_the_same_value_changes_nothing():
    assert edited("a: 0x10\n", "a = 16") == "a: 0x10\n"


def test_among_several_documents_the_key_chooses_or_the_person_does():
    text = "kind: A\nspec:\n  x: 1\n  z: 1\n---\n---\nkind: B\nmetadata: {name: b}\nspec:\n  x: 1\n"
    assert edited(text, "spec.z = 2") == text.replace("z: 1", "z: 2")
    with pytest.raises(ChoiceNeededError) as raised:
        edited(text, "spec.x = 2")
    assert raised.value.choices == ["[0].spec.x (A)", "[1].spec.x (B/b)"]
    for document in ("[1]", "[kind=B]", "[name=b]"):
        assert edited(text, f"{document}.spec.x = 2") == text.removesuffix("1\n") + "2\n"


@pytest.mark.parametrize(
    ("before", "assignment", "after"),
    [
        ('a   = "x" # why\r\n', "a = ${var.b}%{c}", 'a   = "$${var.b}%%{c}" # why\r\n'),
        ("\ufeff# é\nm = { k = [1, 2] }", "m.k[1] = 3", "\ufeff# é\nm = { k = [1, 3] }"),
        ("a = <<E\nx\nE\nb = 1\n", "a = z", 'a = "z"\nb = 1\n'),
        ("a = 1\n", "b.c = true", "a = 1\nb = { c = true }\n"),
        ("m = { # why\n  a = 1\n}\n", "m.b = x", 'm = { # why\n  b = "x"\n  a = 1\n}\n'),
        ('m = { s = "{", n = {} }\n', 'm.n["a b"] = 1', 'm = { s = "{", n = {"a b" = 1} }\n'),
        ('l = [\n  "a",\n]\n', "l[1] = b", 'l = [\n  "a",\n  "b",\n]\n'),
    ],
)
def test_tfvars(before, assignment, after):
    assert edited(before, assignment, "prod.tfvars") == after


@pytest.mark.parametrize(
    ("before", "assignment", "after"),
    [
        ('{\n\t"a": "1"\n}', "a = 2", '{\n\t"a": "2"\n}'),
        ('{\n\t"a": 1\n}', "b.c = ${x}", '{\n\t"b": {"c": "${x}"},\n\t"a": 1\n}'),
        ('{"a": {}, "b": null}', "a.c = 1", '{"a": {"c": 1}, "b": null}'),
        ('{"a": {}, "b": null}', "b.c = 1", '{"a": {}, "b": {"c": 1}}'),
    ],
)
def test_json(before, assignment, after):
    assert edited(before, assignment, "x.tfvars.json") == after


@pytest.mark.parametrize(
    ("text", "assignment", "reason"),
    [
        ("a: {b: 1}\n", "a = 1", "is a mapping"),
        ("a: x\n", "a.b = 1", "single value"),
        ("a: [x]\n", "a.b = 1", "is a list"),
        ("a: [x]\n", "a[3] = 1", "no item 3"),
        ("a: [{name: x}]\n", "a[name=z].b = 1", "no item whose name is z"),
        ("a: {b: 1}\na.b: 1\n", "a.b = 2", "several keys"),
        ("a: 1\n", "a..b = 1", "not a key"),
        ("a: 1\n", "a\nb = 1", "not a key"),
        ("a: 1\n", " = 1", "not a key"),
        ("a: {{ .Values.a }}\n", "a = 1", "cannot be read"),
        ("a: ENC[x]\nsops: {mac: x}\n", "a = 1", "SOPS"),
        ("\0GITCRYPT\0", "a = 1", "not a text file"),
        ("a: x\n", "a = \ud800", "cannot be set"),
    ],
)
def test_refusals(text, assignment, reason):
    with pytest.raises(InputError, match=reason):
        edited(text, assignment)


def test_a_list_that_is_not_indented_can_be_emptied():
    edited = set_in_yaml("spec:\n  mirrors:\n  - name: a\n  port: 80\n", 0, ("spec", "mirrors"), [])
    assert yaml.safe_load(edited) == {"spec": {"mirrors": [], "port": 80}}
