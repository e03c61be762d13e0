import math
import random
from itertools import pairwise

import pytest

from mergeops.core import results
from mergeops.core.environments import Environments
from mergeops.core.recent import Recent
from mergeops.repo.search import index
from mergeops.repo.search.passages import search
from mergeops.repo.search.query import standalone
from mergeops.repo.search.scoring import LineScorer
from mergeops.repo.snapshot import Snapshot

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
    ceiling, scores, read = LineScorer.ceiling, LineScorer.ranked, []

    def checked_scores(scorer, candidate, lines):
        read.append(candidate)
        found = list(scores(scorer, candidate, lines))
        bounds = [ceiling(scorer, candidate), *(score for score, _ in found)]
        assert all(later <= earlier + 1e-9 for earlier, later in pairwise(bounds))
        return found

    monkeypatch.setattr(LineScorer, "ranked", checked_scores)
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


GENERATED_APPS = {
    "apps/Chart.yaml": "apiVersion: v2\nname: apps\nversion: 1.0.0\n",
    "apps/values.yaml": "applications: []\n",
    "apps/templates/apps.yaml": """{{- range .Values.applications }}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: {{ .name }}}
spec:
  destination: {namespace: apps}
  source: {path: chart, helm: {values: {{ toYaml .values | quote }}}}
{{- end }}
""",
    "chart/Chart.yaml": "apiVersion: v2\nname: chart\nversion: 1.0.0\n",
    "chart/values.yaml": "poolSize: 1\n",
    **{
        f"apps/values-{environment}.yaml": "applications:\n"
        + "".join(
            f"- name: {name}\n  values:\n    peer: store\n    poolSize: 2\n"
            + "".join(f"    x{n}: 1\n" for n in range(46))
            for name in ("draft-store", "web", "store")
        )
        for environment in ("staging", "production")
    },
}


def test_an_apps_item_in_a_shared_values_file_comes_first_and_then_its_default(workspace_of):
    found = workspace_of(GENERATED_APPS).search("what pool size does store have in prod?").passages
    assert (found[0].path, found[0].best_line) == ("apps/values-production.yaml", 105)
    assert found[0].key_path == "applications[store].values.poolSize"
    assert "chart/values.yaml" in [each.path for each in found]


def test_a_whole_name_beats_its_words(best):
    assert best({"a.yaml": "env: [LEVEL_LOG]\n", "b.yaml": "env: [LOG_LEVEL]\n"}, "where is LOG_LEVEL?") == "b.yaml:1"


def test_near_identical_hits_are_named_and_not_repeated(workspace_of):
    copies = {f"{name}/app.yaml": "cache:\n  ttl: 60\n" for name in "abcdef"}
    found = workspace_of(copies | {"z/other/app.yaml": "cache:\n  ttl: 90\n"}).search("cache ttl")
    assert [each.path for each in found.passages] == ["a/app.yaml", "z/other/app.yaml"]
    assert found.notes == ["Nearly the same as a/app.yaml:2 is in b/app.yaml, c/app.yaml, d/app.yaml and 2 more."]


def test_words_that_no_file_has_are_named(workspace_of):
    found = workspace_of({"billing/a.yaml": "memory: 1\n"}).search("how much RAM do zeppelins and billing-eu get?")
    assert found.missing_words == ["billing-eu", "zeppelins"]


def test_a_secret_cannot_be_guessed_letter_by_letter(workspace_of):
    workspace = workspace_of({"a.yaml": "password: correcthorsebattery\n"})
    assert workspace.search("correcthorseb").missing_words == ["correcthorseb"]


def test_a_question_about_the_past_finds_commits_by_line_and_by_subject(checkout, workspace_of):
    checkout.commit({"web.yaml": "timeout: 1\nport: 1\n", "cache.yaml": "varnish: true\n"}, message="Start")
    checkout.commit({"web.yaml": "timeout: 2\nport: 1\n"}, message="Be patient")
    checkout.commit({"cache.yaml": "{}\n"}, message="Drop Varnish")
    workspace = workspace_of({"web.yaml": "timeout: 2\nport: 2\n"})
    assert workspace.search("who changed the timeout?").commits[0].subject == "Be patient"
    assert [each.subject for each in workspace.search("why did we drop varnish?").commits] == ["Drop Varnish"]
    assert workspace.search("what is the timeout?").commits == []


def test_the_commit_that_brought_in_a_value_since_replaced(checkout, workspace_of):
    for version, message in (("1.4.20", "Start"), ("1.4.2", "Go back"), ("1.5.0", "Go on")):
        checkout.commit({"web.yaml": f"tag: {version}\n"}, message=message)
    found = workspace_of({"other.yaml": "a: 1\n"}).search("when did the web tag go to 1.4.2?")
    assert [each.subject for each in found.commits[:2]] == ["Go on", "Go back"]


def test_a_slip_of_the_finger_is_corrected_and_named(workspace_of):
    found = workspace_of({"billing/a.yaml": "version: 1\n", "other/a.yaml": "version: 2\n"}).search("biling verison")
    assert (found.passages[0].path, found.missing_words) == ("billing/a.yaml", [])
    assert "No file has biling, so I searched for billing." in found.notes


def test_a_remark_beside_the_question_counts_for_less(best):
    files = {"a.yaml": "laptop:\n  setup: 1\n", "b.yaml": "vpn: 10.0.0.1\n"}
    assert best(files, "Laptop setup day. What is the VPN?") == "b.yaml:1"


def test_api_version_is_no_version(best):
    assert best({"web/a.yaml": "apiVersion: v1\n", "web/b.yaml": "tag: v2\n"}, "web version") == "web/b.yaml:1"


def test_a_question_how_gets_a_document_however_well_the_settings_match(workspace_of):
    settings = {f"pause/deploys/{name}.yaml": f"pauseAutomaticDeploys: {name}\n" for name in "abcdef"}
    guide = {"docs/guide.rst": "Deploys\n=======\n\nRun the freeze script.\n"}
    found = workspace_of(settings | guide).search("how do I pause automatic deploys?").passages
    assert (len(found), found[-1].path, found[-1].key_path) == (5, "docs/guide.rst", "Deploys")


def test_a_hit_on_a_variable_is_followed_by_the_line_that_sets_it(workspace_of):
    files = {
        f"{name}.tf": f'resource "aurora" "{name}" {{\n  engine_version = var.pinned\n  x = {name!r}\n}}\n'
        for name in "abcde"
    }
    files |= {"env/prod.tfvars": "pinned = 16\n", "env/dev.tfvars": "pinned = 17\n"}
    found = workspace_of(files).search("aurora engine version in prod").passages
    assert (found[1].path, found[1].key_path) == ("env/prod.tfvars", "pinned")


def test_two_apps_that_are_compared_each_get_a_passage(workspace_of):
    files = {f"lists/{number}.yaml": f"web: {number}\nledger: {number}\nschedule: none\n" for number in range(6)}
    for app in ("web", "ledger"):
        files[f"{app}/kustomization.yaml"] = "resources: [job.yaml]\n"
        files[f"{app}/job.yaml"] = (
            f"apiVersion: batch/v1\nkind: CronJob\nmetadata:\n  name: {app}\nspec:\n  schedule: daily\n"
        )
    found = workspace_of(files).search("do web and ledger have the same schedule?").passages
    assert [each.path for each in found[:2]] == ["web/job.yaml", "ledger/job.yaml"]


def test_a_file_whose_path_says_it_all(best):
    assert best({"versions/web": "1.2.3\n", "a.yaml": "web: 1\n"}, "web version") == "versions/web:1"


def test_another_process_reads_only_the_shard_that_a_commit_changed(snapshot_of, tmp_path, monkeypatch):
    results.keep_on_disk(tmp_path / "data", 10)
    monkeypatch.setattr(index, "FILES_PER_SHARD", 4)
    index.index_of(snapshot_of({f"{number}.yaml": f"shard: {number}\n" for number in range(40)}))
    monkeypatch.setattr(results, "_memory", Recent(100, 100_000))
    scan, read = Snapshot.scan, []
    monkeypatch.setattr(Snapshot, "scan", lambda self, files: read.extend(files) or scan(self, files))
    changed = index.index_of(snapshot_of({"7.yaml": "zeppelin: 1\n"}))
    assert 0 < len(read) < 10
    assert [changed.files[each].file.path for each in changed.in_content("zeppelin")] == ["7.yaml"]
    assert len(changed.in_content("shard")) == 39
