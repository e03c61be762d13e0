import json

import pytest

from mergeops.repo.config import ConfigError, RepoConfig, load_config, parse_config
from tests.harness import PROJECT, assert_matches_file

CLEAN = "access:\n  min_permission: maintain\n  deny: [no, '007']\nbudgets:\n  max_turns: 3\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"---\n{CLEAN}environments:\n---\n".encode(),
        b"access:\n  min_permission: Maintain\n  deny:\n  - '@NO'\n  - 007\nbudgets: {max_turns: '3'}",
    ],
)
def test_however_it_is_saved(saved):
    config = parse_config(saved)
    assert (config.access.min_permission, config.access.deny, config.budgets.max_turns) == (
        "maintain",
        ["no", "007"],
        3,
    )


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("access:\n  deny: mallory", "access: {deny: [mallory]}"),
        ("access:\t\n  deny:\t[a] \t\n", "access: {deny: [a]}"),
        ("access:\n  deny:\n  - a\n  -\n", "access: {deny: [a]}"),
        ("environments: {prod: {aliases: \u201clive\u201d}}", "environments: {prod: {aliases: [live]}}"),
        ("environments:\n  prod:\n", "environments: {prod: {}}"),
        ("review:\n  fail_on: Critical\n  waivers:\n", "review: {fail_on: critical}"),
        ("approval: {second_person: HIGH}", "approval: {second_person: high}"),
        ("apps: {name: a, delivery: ArgoCD, values: v.yaml}", "apps: [{name: a, delivery: argocd, values: [v.yaml]}]"),
        ("apps: [&a {name: a, cluster: c}, {<<: *a, name: b}]", "apps: [{name: a, cluster: c}, {name: b, cluster: c}]"),
    ],
)
def test_however_it_is_typed(typed, clean):
    assert parse_config(typed.encode()) == parse_config(clean.encode()) != RepoConfig()


@pytest.mark.parametrize("saved", [b"", b"# nothing yet\n", b"access:\n"])
def test_an_empty_config_is_the_default(saved):
    assert parse_config(saved) == RepoConfig()


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ("access:\n  deny: [a]\n  deny: [b]\n", 3, "deny is set twice"),
        ("access:\n  deny: [a]\n---\naccess: {}\n", 4, "second document"),
        ("budgets: {}\nacess:\n  deny: [a]\n", 2, "unknown key"),
        ("access:\n  deny:\n  - a\n  - acme/contractors\n", 4, "teams are not supported"),
        ("access:\n  deny:\n  - a b\n", 3, "should match"),
        ("access:\n  deny:\n  - @a\n", 3, 'without "@"'),
        ("access:\n  min_permission:\n", 2, "has no value"),
        ("review:\n  waivers:\n  - rule: pods/privileged\n", 3, "reason: Field required"),
        ("access:\n  deny: a, b\n", 2, r"'a, b' does not fit: .*write \[a, b\]"),
        ("access:\n\tdeny: [a]\n", 2, "not valid YAML.*indented with a tab"),
        ("access:\n  min_permission:\xa0write\n  deny: []\n", 3, "line 2 has a no-break space"),
        ("access:\n\xa0\xa0deny: [a]\n", 2, "line 2 has a no-break space"),
        ("```yaml\naccess: {}\n```\n", 1, "Markdown fence"),
        ("access:\n  min-permission: write\n", 2, "did you mean min_permission"),
        ("budgets:\n  thread_usd: 2,50\n", 2, "'2,50' does not fit: write a plain number"),
        ("review:\n  waivers:\n    rule: a\n    reason: b\n    expires: 01/02/2027\n", 5, "'01/02/2027'.*YYYY-MM-DD"),
        ("environments:\n  prod:\n    aliases: [\u201ca, b\u201d]\n", 3, "not closed"),
        ("access:\n  deny: [a\nbudgets: {}\n", 3, "from line 2"),
        ("\nbudgets: {thread_usd: nan}\n", 2, "finite"),
        ("\nkubernetes_version: 1.3\n", 2, "a version of Kubernetes from 1.10 on, such as 1.30"),
        ("- a\n", 1, "expected keys"),
        ("a: &a [*a]\n", 1, "nested too deeply"),
        (
            "a0: &a0 {}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n}, ' * 9}]}}\n" for n in range(9)),
            r"\d",
            "deep",
        ),
        ("[" * 5000, 1, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_reported_with_its_line(text, line, problem):
    with pytest.raises(ConfigError, match=f"mergeops.yaml:{line}: .*{problem}"):
        parse_config(text.encode())


def test_the_yml_spelling_counts_but_not_both(snapshot_of):
    assert load_config(snapshot_of({".github/mergeops.yml": CLEAN})).access.deny
    with pytest.raises(ConfigError, match="keep one"):
        load_config(snapshot_of({".github/mergeops.yaml": ""}))


def test_the_published_schema_is_current():
    assert_matches_file(json.dumps(RepoConfig.model_json_schema(), indent=2), PROJECT / "docs/mergeops.schema.json")
