"""None of a hundred secrets, written without sight of the detector, shows in a file's lines or in a review."""

import pytest

from tests.secrets.second_set import SAMPLES

FILES = {path: text for each in SAMPLES for path, text in each.files.items()}


def leaked(text):
    return [each.name for each in SAMPLES if each.secret in text]


def test_the_search_finds_what_is_planted():
    assert len(leaked("".join(FILES.values()))) == len(SAMPLES) == 100


def test_the_lines_that_answers_and_the_model_get(workspace_of):
    main = workspace_of(FILES).main
    assert leaked("\n".join(line for each in SAMPLES for line in main.lines(each.path))) == []


@pytest.mark.parametrize("change", ["added", "rotated"])
def test_a_review(cli, checkout, monkeypatch, change):
    old = {each.path: each.files[each.path].replace(each.secret, each.secret[:-6] + "abcd12") for each in SAMPLES}
    before = checkout.commit(FILES | old if change == "rotated" else {"README.md": "Empty"})
    checkout.commit(FILES)
    monkeypatch.chdir(checkout.path)
    done = cli("review", "--base", before, "--json")
    assert "secrets/clear-text" in done.out
    assert leaked(done.out + done.err) == []
