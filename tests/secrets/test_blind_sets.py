"""No secret of two sets, each written without sight of the detector, shows in a file's lines or in a review."""

import pytest

from tests.secrets import second_set, third_set

pytestmark = pytest.mark.parametrize("samples", [second_set.SAMPLES, third_set.SAMPLES], ids=["second", "third"])


def files_of(samples):
    return {path: text for each in samples for path, text in each.files.items()}


def leaked(samples, text):
    return [each.name for each in samples if each.secret in text]


def test_the_search_finds_what_is_planted(samples):
    assert len(leaked(samples, "".join(files_of(samples).values()))) == len(samples) == 100


def test_the_lines_that_answers_and_the_model_get(workspace_of, samples):
    main = workspace_of(files_of(samples)).main
    assert leaked(samples, "\n".join(line for each in samples for line in main.lines(each.path))) == []


@pytest.mark.parametrize("change", ["added", "rotated"])
def test_a_review(cli, checkout, monkeypatch, samples, change):
    old = {each.path: each.files[each.path].replace(each.secret, each.secret[:-6] + "abcd12") for each in samples}
    before = checkout.commit(files_of(samples) | old if change == "rotated" else {"README.md": "Empty"})
    checkout.commit(files_of(samples))
    monkeypatch.chdir(checkout.path)
    done = cli("review", "--base", before, "--json")
    assert "secrets/clear-text" in done.out
    assert leaked(samples, done.out + done.err) == []
