import pytest

from mergeops.core.errors import InputError
from mergeops.repo.evals import UnderTest, parse_evals
from mergeops.repo.playbooks import load_playbooks

CLEAN = "- question: How long?\n  facts: [14 days]\n  citations: [a/b.tf:2-3]\n  playbook: dns\n"


def expectations(content):
    return [case.expected for case in parse_evals(content, "e.yaml")]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", " \r\n").encode("utf-8-sig"),
        f"---\n{CLEAN}  never:\n-\n".encode("utf-16"),
        CLEAN.replace("How long", "How\xa0long").encode(),
        f"questions:\n{CLEAN}".encode(),
        b"question: How long?\nfacts: 14 days\ncitations: ./a/b.tf#L2-L3\nplaybook: playbooks/DNS.md\nrefuse: No",
        CLEAN.replace("14 days", "\u201c14 days\u201d").replace("2-3", "2\u20133").replace("/", "\\").encode(),
    ],
)
def test_however_it_is_saved_or_typed(saved):
    assert expectations(saved) == expectations(CLEAN.encode())


def test_values_stay_as_typed():
    (expected,) = expectations(b"- question: 1.10\n  facts: [1.10, yes, 0644, 1e3, 12:30, null, [off, 2026-01-02]]")
    assert expected.question == "1.10"
    assert expected.facts == [["1.10"], ["yes"], ["0644"], ["1e3"], ["12:30"], ["null"], ["off", "2026-01-02"]]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "e.yaml must list between 1"),
        ("- question: a\n", "e.yaml:1: .*nothing is expected"),
        ("- question: a\n  facts:\n", "e.yaml:1: .*nothing is expected"),
        ("- question: a\n  facts: ['']\n", "e.yaml:2: .*cannot be empty"),
        ("- question: a\n  facts: [[]]\n", "e.yaml:2: .*at least 1"),
        ("- question: a\n  fact: 1\n", "e.yaml:2: .*did you mean facts"),
        ("- question: a\n  facts: 14, staging\n", r"e.yaml:2: .*'14, staging'.*write \[a, b\]"),
        ("- question: a\n  facts:\n  - replicas: 3\n", "e.yaml:3: .*in quotes"),
        ("- question: Tell me: why?\n  facts: 1\n", "e.yaml:1: .*in quotes"),
        ("- question: a\n  facts: [@acme/data]\n", "e.yaml:2: .*quote a value"),
        ("- question: a\n  facts: 1\n  refuse: yes\n", "e.yaml:1: .*cannot also"),
        ("- question: a\n  facts: 1\n  question: b\n", "e.yaml:3: question is set twice"),
        ("- question: a\n  citations: a/b.tf:3-2\n", "e.yaml:2: .*names no lines"),
        ("- question: a\n  citations:\n  - a/b.tf: 2\n", "e.yaml:3: .*no space after the colon"),
        ("- question: a\n  citations:\n  - a/b.tf\n  - a/c.tf\n", "e.yaml:4: .*no file a/c.tf.*did you mean a/b.tf"),
        ("- question: a\n  citations: a/b.tf:4\n", "e.yaml:2: citations: a/b.tf:4 is past the end .* 3 lines"),
        ("- question: a\n  facts: 1\n  follow_ups:\n  - question: b\n    playbook: x\n", "e.yaml:5: .*no playbook x"),
    ],
)
def test_a_mistake_is_named_with_its_line(snapshot_of, text, problem):
    snapshot = snapshot_of({"a/b.tf": "1\n2\n3\n"})
    with pytest.raises(InputError, match=problem):
        parse_evals(text.encode(), "e.yaml", UnderTest(snapshot, load_playbooks(snapshot)))
