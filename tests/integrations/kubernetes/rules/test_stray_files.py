import pytest

from tests.samples import deployment

BASE = {"k8s/prod/api.yaml": deployment()}


def found(review):
    return [(each.rule, each.severity, each.path) for each in review.findings]


@pytest.mark.parametrize(
    ("text", "severity"), [("key: value\n", "low"), ("kind:\n", "high"), ("kind:\n---\nkind:\n", "high")]
)
def test_a_new_file_with_no_object(reviewed, text, severity):
    review = reviewed(BASE, {"k8s/prod/new.yaml": text})
    assert found(review) == [("invalid/no-object", severity, "k8s/prod/new.yaml")]


@pytest.mark.parametrize(
    ("other", "path", "text"),
    [
        pytest.param({}, "k8s/prod/new.yaml", "# Nothing yet.\n", id="only comments"),
        pytest.param({}, "k8s/prod/.yamllint.yaml", "extends: default\n", id="a tool's settings"),
        pytest.param({}, "data/new.yaml", "key: value\n", id="another folder"),
        pytest.param({"k8s/prod/notes.yaml": "a: b\n"}, "k8s/prod/new.yaml", "key: value\n", id="beside other data"),
    ],
)
def test_passes_over(reviewed, other, path, text):
    assert found(reviewed(BASE | other, {path: text})) == []
