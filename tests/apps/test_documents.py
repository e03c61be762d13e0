import json
import subprocess

import pytest

from mergeops.apps import documents
from mergeops.apps.documents import YamlError, load, parse
from mergeops.apps.render.rendered import as_resources
from mergeops.core import results
from tests.fakes.git import GitRepo
from tests.samples import chart

QUIRKS = """\
first: &a 1
second: &a 2
latest: *a
equals: =
tagged: !custom text
base: &base {x: 1, z: 1}
merged:
  !!merge <<: *base
  z: 2
twice: 1
twice: 2
scalars: [yes, "yes", Off, 0644, 0x1F, 1_000, 1.10, 1e3, 22:22, 2024-01-01, ~, !!str 5, 1.2.3, 09, -7]
"""


def test_it_reads_what_helm_reads(tmp_path):
    files = chart("c", "kind: X\napiVersion: v1\nvalues: {{ toJson .Values }}") | {"c/values.yaml": QUIRKS}
    GitRepo(tmp_path).commit(files)
    output = subprocess.run(["helm", "template", tmp_path / "c"], capture_output=True, text=True, check=True).stdout
    assert load(QUIRKS) == (json.loads(output.partition("values: ")[2]),)


def test_the_right_set_of_resources():
    text = """\
---
---
# only a comment
---
apiVersion: v1
kind: ConfigMap
metadata: {name: a}
data:
  file: |
    ---
    kind: Secret
---
{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "b"}}]}
---
not: a manifest
"""
    assert [each.label for each in as_resources(load(text), None)] == ["ConfigMap/a", "Service/b"]


def test_places():
    text = "ü: é\r\nlist:\r\n  - 'x' # note\r\n"
    item = parse(text)[0].members["list"].members[0]
    assert (item.line, text[item.start : item.end]) == (3, "'x'")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("a: 1\nb: [\n", "line 3"),
        ("a: *missing", "anchor missing"),
        ("[" * 500 + "]" * 500, "nested"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "more than"),
    ],
    ids=["syntax", "alias", "depth", "aliases that multiply"],
)
def test_bad_input_is_refused_with_the_cause(text, problem):
    with pytest.raises(YamlError, match=problem):
        load(text)


def test_a_long_text_is_parsed_once_and_again_for_an_apply(tmp_path, renderer_runs, monkeypatch):
    def loaded(text):
        renderer_runs.restart()
        return repr(load(text))

    text, parsed = f"{QUIRKS}padding: {'x' * documents.MIN_STORED_CHARS}\n", []
    monkeypatch.setattr(documents, "parse", lambda text: parsed.append(text) or parse(text))
    results.keep_on_disk(tmp_path, 100)
    assert loaded(text) == loaded(text)
    assert len(parsed) == 1
    assert loaded(text.replace("twice: 2", "twice: 3")) != loaded(text)
    with results.afresh():
        load(text)
    assert len(parsed) == 3
