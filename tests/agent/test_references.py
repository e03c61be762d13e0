import pytest

from mergeops.agent.checking import check_answer
from mergeops.agent.shown import Shown
from mergeops.contracts.output import Output


@pytest.fixture
def check(workspace_of):
    workspace = workspace_of(
        {"a.yaml": "x: 1 # [localhost:9090]\n" * 20, "my docs/é.md": "one\ntwo\n", "Dockerfile": "FROM x\n"}
    )
    output = Output(workspace.main.redactor)
    output.file_lines(workspace.main, "a.yaml", [1, 2, 3, 7])
    output.file_lines(workspace.main, "my docs/é.md", [2])
    output.file_lines(workspace.main, "Dockerfile", [1])
    return lambda text: check_answer(text, workspace, Shown(output.reads))


@pytest.mark.parametrize(
    ("written", "labels"),
    [
        ("[a.yaml:2]", ["a.yaml:2"]),
        ("[./a.yaml:1-3]", ["a.yaml:1-3"]),
        ("`a.yaml:2`", ["a.yaml:2"]),
        ("a.yaml:1\u20132", ["a.yaml:1-2"]),
        ("[`a.yaml#L1-L2`](https://example.com)", ["a.yaml:1-2"]),
        ("[a.yaml:1, 7]", ["a.yaml:1", "a.yaml:7"]),
        ("[a.yaml:7; my docs/é.md:2]", ["a.yaml:7", "my docs/é.md:2"]),
        ("Dockerfile:1", ["Dockerfile:1"]),
    ],
)
def test_ways_to_write_a_citation(check, written, labels):
    checked = check(f"It is so {written}.")
    assert [each.label for each in checked.citations] == labels
    assert checked.text == f"It is so {' '.join(f'[{label}]' for label in labels)}."


def test_ports_tags_and_indexes_are_not_citations(check):
    text = "Use db.example.com:5432, nginx:1.27, `registry.example.com/api:42`, items[0:2] and [redacted] at 10:30."
    checked = check(text)
    assert (checked.citations, checked.rejected) == ([], [])


@pytest.mark.parametrize("written", ["a.yaml:1-7", "a.yaml:3-1", "a.yaml:0", "../a.yaml:1"])
def test_every_line_of_a_range_must_have_been_read(check, written):
    checked = check(f"So [{written}] and [a.yaml:1].")
    assert checked.text == "So (unverified) and [a.yaml:1]."
    assert len(checked.rejected) == 1


@pytest.mark.parametrize(
    "text", ["It is `x: 1`[a.yaml:1].", "It scrapes `x: [localhost:9090]` [a.yaml:1].", "```x```\nSo [a.yaml:1]."]
)
def test_code_beside_a_citation_is_left_alone(check, text):
    checked = check(text)
    assert (checked.text, checked.rejected, len(checked.citations)) == (text, [], 1)
