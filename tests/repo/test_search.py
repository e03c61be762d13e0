import math
import random

import pytest

from mergeops.core.environments import Environments
from mergeops.repo.search.passages import search
from mergeops.repo.search.query import standalone
from mergeops.repo.search.scoring import LineScorer

FILLER = "".join(f"other{number}: {number}\n" for number in range(60))


@pytest.fixture
def best(snapshot_of):
    def find(files, question, environments=None):
        first = search([(snapshot_of(files), "")], question, environments or Environments())[0]
        return f"{first.path}:{first.best_line}"

    return find


@pytest.mark.parametrize("key", ["logRetentionDays", "log_retention_days", "LOG_RETENTION_DAYS", "log-retention"])
def test_keys_in_any_case_style(best, key):
    assert best({"a.yaml": f"logLevel: info\n{FILLER}{key}: 7\n"}, "how long do we keep logs?") == "a.yaml:62"


def test_yaml_key_paths(best):
    values = "".join(
        f"{app}:\n  resources:\n    requests:\n      memory: 1\n    limits:\n      memory: 2\n{FILLER}"
        for app in ("web", "worker")
    )
    assert best({"values.yaml": values}, "worker RAM limit") == "values.yaml:72"


def test_list_items_go_by_their_names(best):
    pod = (
        "containers:\n- image: a\n  name: api\n" + "  x: 1\n" * 9 + "- image: b\n" + "  x: 1\n" * 9 + "  name: proxy\n"
    )
    assert best({"pod.yaml": pod}, "proxy image") == "pod.yaml:13"


def test_hcl_blocks(best):
    block = 'resource "aws_db_instance" "{}" {{\n' + "  x = 1\n" * 9 + "  multi_az = true\n}}\n"
    assert best({"main.tf": block.format("orders") + block.format("billing")}, "is billing multi AZ?") == "main.tf:23"


@pytest.mark.parametrize(
    ("asked", "found"),
    [("production", "envs/prod"), ("prd", "envs/prod"), ("staging", "envs/stg"), ("live", "envs/prod")],
)
def test_it_prefers_the_environment_asked_about(best, asked, found):
    files = {f"{folder}/api.yaml": "replicas: 1\n" for folder in ("base", "envs/dev", "envs/prod", "envs/stg")}
    assert best(files, f"api replicas in {asked}", Environments({"prod": ["live"]})) == f"{found}/api.yaml:1"


def test_a_default_beats_another_environments_value(best):
    files = {"values-dev.yaml": "replicas: 1\n", "values.yaml": "replicas: 2\n", "values-prod.yaml": "x: 1\n"}
    assert best(files, "replicas in production") == "values.yaml:1"


def test_a_setting_beats_what_mentions_it(best):
    files = {
        "CHANGELOG.md": "- Log retention: the log retention is now 3 days\n",
        "a.yaml": "kind: CustomResourceDefinition\nlog:\n  retention:\n    type: string\n",
        "tests/a.yaml": "log:\n  retention: 1d\n",
        "charts/loki/values.yaml": "log:\n  retention: 7d\n",
    }
    assert best(files, "log retention") == "charts/loki/values.yaml:2"
    assert best({}, "what does the changelog say about log retention?") == "CHANGELOG.md:1"


def test_ignored_extensionless_and_non_ascii_files_are_searched(best):
    assert (
        best({".gitignore": "*\n", "Köln/werte": "GRÖSSE: 3\n", "blob": b"\0gr\xc3\xb6sse"}, "grösse") == "Köln/werte:1"
    )


def test_five_passages_of_at_most_forty_lines_that_never_overlap(snapshot_of):
    passages = search([(snapshot_of({"a.yaml": "port: 1\n" * 1000}), "")], "port", Environments())
    lines = [line for each in passages for line in range(each.start_line, each.end_line + 1)]
    assert len(passages) == 5
    assert len(set(lines)) == len(lines) == 200


@pytest.mark.parametrize("seed", range(4))
def test_skipping_files_that_cannot_win_changes_no_result(snapshot_of, monkeypatch, seed):
    dice = random.Random(seed)
    words = ["log", "logs", "retention", "policies", "memory", "ram", "limit", "staging", "prod", "api", "image", "x"]

    def some(most, joined_by):
        return joined_by.join(dice.sample(words, dice.randint(1, most)))

    def line():
        return f"{dice.choice(['', '  '])}{some(3, '_')}: {dice.choice(['', some(2, ' '), '1 # ' + some(2, ' ')])}\n"

    files = {
        f"{some(3, '/')}.{dice.choice(['yaml', 'md', 'tf'])}": "".join(line() for _ in range(dice.randint(1, 6)))
        for _ in range(40)
    }
    # Here a key holds the very word, and the path only a related one.
    scopes = [(snapshot_of(files | {"url.yaml": "address: 1\n"}), "")]
    questions = ["address", *(f"{dice.choice(['', 'how do I set'])} {some(4, ' ')} api" for _ in range(15))]
    ceiling, scores, read = LineScorer.ceiling, LineScorer.scores, []

    def checked_scores(scorer, candidate, lines):
        read.append(candidate)
        for score, index in scores(scorer, candidate, lines):
            assert score <= ceiling(scorer, candidate)
            yield score, index

    monkeypatch.setattr(LineScorer, "scores", checked_scores)
    found = [search(scopes, each, Environments()) for each in questions]
    read_with_skipping = len(read)
    monkeypatch.setattr(LineScorer, "ceiling", lambda *_: math.inf)
    assert all(found)
    assert found == [search(scopes, each, Environments()) for each in questions]
    assert read_with_skipping < len(read) - read_with_skipping


@pytest.mark.parametrize("question", ["zeppelin", "what is it?", "?!"])
def test_nothing_matches(snapshot_of, question):
    assert search([(snapshot_of({"a.yaml": "it: is what\n"}), "")], question, Environments()) == []


@pytest.mark.parametrize(
    ("follow_up", "words"),
    [
        ("what about staging?", "what about staging? log retention in"),
        ("staging?", "staging? log retention in"),
        ("who changed that?", "who changed that? log retention in prod"),
        ("what is the DNS zone?", "what is the DNS zone?"),
    ],
)
def test_follow_ups_borrow_from_the_question_before(follow_up, words):
    assert standalone(follow_up, "log retention in prod", Environments()).strip() == words
