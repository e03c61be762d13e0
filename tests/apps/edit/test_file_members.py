import pytest

from mergeops.apps.edit.text.data_file import DataFile
from mergeops.apps.edit.text.file_members import append_value, remove_value
from mergeops.core.errors import InputError


@pytest.mark.parametrize(
    ("name", "before", "key", "after"),
    [
        ("a.yaml", "a: 1 # one\nb:\n  c: 2\n\n# d\nd: 3\n", "b", "a: 1 # one\n\n# d\nd: 3\n"),
        ("a.yaml", "\ufeffa: 1 # one\r\nb: é\r\nc: 2", "b", "\ufeffa: 1 # one\r\nc: 2"),
        ("a.yaml", "a:\n  b: 1\nc: 2\n", "a.b", "a:\n  {}\nc: 2\n"),
        ("a.yaml", "a: |\n  text\nb: 1\n", "a", "b: 1\n"),
        ("a.yaml", "l:\n- name: x\n  v: 1\n- name: z\n", "l[name=x]", "l:\n- name: z\n"),
        ("a.yaml", "l:\n  - name: x\n    v: 1\n", "l[0].name", "l:\n  - v: 1\n"),
        ("a.yaml", "l: [a, b, c]\n", "l[1]", "l: [a, c]\n"),
        ("a.yaml", "m: {a: 1, b: 2}\n", "m.b", "m: {a: 1}\n"),
        ("a.yaml", "values: |\n  a: 1\n  b: 2\n", "values.a", "values: |\n  b: 2\n"),
        ("a.json", '{\n  "é": [1, 2],\n  "b": {"c": "},"}\n}\n', "b", '{\n  "é": [1, 2]\n}\n'),
        ("a.json", '[{"a": 1}, {"a": 2}]', "[0]", '[{"a": 2}]'),
        ("a.tfvars", 'a = 1\nb = {\n  c = "#"\n} # b\nd = 2\n', "b", "a = 1\nd = 2\n"),
        ("a.tfvars", 'l = [\n  "a",\n  "b",\n]\n', "l[1]", 'l = [\n  "a",\n]\n'),
        ("a.tfvars", "m = { a = 1, b = 2 }\n", "m.a", "m = { b = 2 }\n"),
        ("terragrunt.hcl", "inputs = {\n  a = 1\n  b = local.b\n}\n", "a", "inputs = {\n  b = local.b\n}\n"),
    ],
)
def test_removing_keeps_every_other_byte(name, before, key, after):
    assert remove_value(DataFile(name, before.encode()), key).content.decode() == after


@pytest.mark.parametrize(
    ("text", "key", "reason"),
    [
        ("a: 1\n", "b", "has no b"),
        ("a: &x {b: 1, c: 2}\nd: *x\n", "a.b", "without disturbing"),
        ("a: &x {b: 1}\nd:\n  <<: *x\n  e: 1\n", "d.b", "without disturbing"),
        ("a: 1\nsops: {mac: x}\n", "a", "SOPS"),
    ],
)
def test_what_cannot_be_removed_alone_is_refused(text, key, reason):
    with pytest.raises(InputError, match=reason):
        remove_value(DataFile("a.yaml", text.encode()), key)


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("l:\n  - a\nm: 1\n", "b", "l:\n  - a\n  - b\nm: 1\n"),
        ("l:\n  - a\n", "a", "l:\n  - a\n"),
        ("l: [80]\n", "443", "l: [80, 443]\n"),
        ("l:\n- name: A\n", '{name: B, value: "1"}', 'l:\n- name: A\n- name: B\n  value: "1"\n'),
        ("m: 1\n", "a", "m: 1\nl:\n  - a\n"),
    ],
)
def test_appending_follows_the_lists_style(before, value, after):
    assert append_value(DataFile("a.yaml", before.encode()), "l", value)[0].content.decode() == after


def test_only_a_list_can_be_added_to():
    with pytest.raises(InputError, match="not a list"):
        append_value(DataFile("a.yaml", b"l: {a: 1}\n"), "l", "b")
