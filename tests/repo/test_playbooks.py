import pytest

from mergeops.repo.playbooks import load_playbooks

CLEAN = "---\ndescription: Use when it rains\n---\n1. Look up.\n"


def test_the_built_in_ones():
    assert load_playbooks(None).by_name.keys() >= {
        *("failing-pod", "cost-spike", "dns", "where-does-it-live", "compare-environments")
    }


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("playbooks/dns.md", CLEAN),
        ("playbooks/dns/README.md", "\n" + CLEAN),
        ("playbooks/dns.md", CLEAN.replace(": ", ":\xa0")),
        ("playbooks/dns.md", "---\ndescription:\t\u201cUse when it rains\u201d\t\n---\n1. Look up."),
        ("playbooks/DNS.MD", "\ufeff\r\n" + CLEAN.replace("\n", "\r\n")),
        ("playbooks/dns/README.md", "---  \nowner: x\nDescription: >\n  Use when\n  it rains\n---\n\n1. Look up."),
    ],
)
def test_a_repositorys_own_overrides_by_name(snapshot_of, path, text):
    playbook = load_playbooks(snapshot_of({path: text})).by_name["dns"]
    assert (playbook.description, playbook.body, playbook.path) == ("Use when it rains", "1. Look up.", path)


def test_two_of_one_name_are_reported(snapshot_of):
    playbooks = load_playbooks(snapshot_of({"playbooks/dns.md": CLEAN, "playbooks/dns/README.md": CLEAN}))
    assert playbooks.problems == ["playbooks/dns.md: playbooks/dns/README.md has the same name; rename one"]


def test_a_description_may_hold_a_colon(snapshot_of):
    playbooks = load_playbooks(snapshot_of({"playbooks/rain.md": CLEAN.replace("when it", "when: it")}))
    assert playbooks.by_name["rain"].description == "Use when: it rains"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("# Title\n", "no frontmatter"),
        ("---\ndescription: open\nSteps\n", "no frontmatter"),
        ("---\ntitle: x\n---\nSteps\n", "needs a one-line"),
        ("---\ndescription: [x\n---\nSteps\n", "not valid YAML"),
        (CLEAN + "x" * 100_000, "longer than"),
        (CLEAN.encode("utf-16"), ": not a text file; save it as UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_one_is_reported_and_disables_no_other(snapshot_of, text, problem):
    files = {
        "playbooks/dns.md": text,
        "playbooks/rain.md": CLEAN,
        "playbooks/README.md": "# Ours",
        "playbooks/a.yml": "",
    }
    playbooks = load_playbooks(snapshot_of(files))
    (reported,) = playbooks.problems
    assert reported.startswith("playbooks/dns.md: ")
    assert problem in reported
    assert playbooks.by_name["dns"].path is None
    assert "rain" in playbooks.by_name
