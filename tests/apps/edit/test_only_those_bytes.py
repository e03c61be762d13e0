"""For generated files, an edit changes the parsed value at its path, and no other byte."""

import json

import yaml
from hypothesis import given
from hypothesis import strategies as st

from mergeops.apps.edit.text.data import with_value
from mergeops.apps.edit.text.data_file import DataFile
from mergeops.core.resources import leaves
from tests.apps.hcl.entries import entries

OLD = "old-value"
AWKWARD = [
    "1.10",
    "1234e56",
    "0644",
    "yes",
    "~",
    "a: b",
    "a #b",
    "{{ x }}",
    "${x}",
    "%{x}",
    "- a",
    "'",
    '"',
    "\\",
    "a\n",
]
KEYS = st.sampled_from(["a", "b", "image", "x.y", "é", "two words"])
SCALARS = st.one_of(st.integers(-9, 999), st.booleans(), st.sampled_from(["x", "ü🙂", "p q", "1.10"]))
NEW_VALUES = st.one_of(st.sampled_from(AWKWARD), st.text(max_size=8), st.integers(-9, 999), st.booleans())
TREES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, min_size=1, max_size=3) | st.dictionaries(KEYS, inner, min_size=1, max_size=3),
    max_leaves=8,
)
DOCUMENTS = st.dictionaries(st.sampled_from(["a", "b", "c"]), TREES, min_size=1)
COMMENTS = st.sampled_from(["", "", "  # é: {x}"])


def as_yaml(draw, data):
    text = yaml.dump(
        data,
        default_flow_style=draw(st.sampled_from([False, False, None, True])),
        default_style=draw(st.sampled_from([None, None, "'", '"'])),
        indent=draw(st.sampled_from([2, 4])),
        explicit_start=draw(st.booleans()),
        allow_unicode=True,
        width=1000,
    )
    return "".join(f"{line}{draw(COMMENTS)}\n" for line in text.splitlines())


def as_tfvars(draw, data):
    def spelled(value):
        if not isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=False)
        pairs = value.items() if isinstance(value, dict) else None
        members = [f"{spelled(key)} = {spelled(each)}" for key, each in pairs] if pairs else map(spelled, value)
        gap = draw(st.sampled_from([" ", "\n  ", " # é {\n"]))
        return ("{%s}" if pairs else "[%s]") % (gap + f",{gap}".join(members) + gap)

    return "".join(f"{name} = {spelled(value)}{draw(COMMENTS)}\n" for name, value in data.items())


@st.composite
def files(draw):
    """A file, its data, and the path of the one value in it that is OLD."""
    data = draw(DOCUMENTS)
    path = draw(st.sampled_from([path for path, _ in leaves(data)]))
    data = json.loads(json.dumps(with_value(data, path, OLD)))
    name, write = draw(st.sampled_from([("a.yaml", as_yaml), ("a.tfvars", as_tfvars)]))
    text = draw(st.sampled_from(["", "\ufeff"])) + write(draw, data).removesuffix(draw(st.sampled_from(["", "\n"])))
    return DataFile(name, text.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))).encode()), data, path


def scalars_in(file):
    """YAML is read by another parser than the editor's."""
    if file.path.endswith(".tfvars"):
        return {each.path: repr(each.value) for each in entries(file.content)}
    return scalars_of(yaml.safe_load(file.content))


def scalars_of(data):
    return {path: repr(value) for path, value in leaves(data)}


@given(files(), NEW_VALUES)
def test_replacing_a_value(generated, value):
    file, data, path = generated
    edited = file.with_value(0, path, value)
    before, after = file.content.split(OLD.encode())
    if before.endswith((b"'", b'"')):
        before, after = before[:-1], after[1:]
    assert edited.content.startswith(before) and edited.content.endswith(after)
    assert b"\n" not in edited.content.removeprefix(before).removesuffix(after)
    assert scalars_in(edited) == scalars_of(with_value(data, path, value))


@given(files(), NEW_VALUES, st.sampled_from([("new",), ("new", "on")]))
def test_adding_a_key(generated, value, keys):
    file, data, beside = generated
    depth = max(at for at, step in enumerate(beside) if isinstance(step, str))
    path = (*beside[:depth], *keys)
    edited = file.with_value(0, path, value)
    old, new = file.content, edited.content
    assert any(new.startswith(old[:at]) and new.endswith(old[at:]) for at in range(len(old) + 1))
    assert b"\r\n" not in old or new.count(b"\n") == new.count(b"\r\n")
    assert scalars_in(edited) == scalars_of(with_value(data, path, value))
