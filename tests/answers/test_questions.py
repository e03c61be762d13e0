import pytest

from mergeops.answers.queries import Compare, Get, History, Uses
from mergeops.answers.questions.attempt import attempt
from mergeops.contracts.workspace import Workspace
from mergeops.core.environments import Environments
from mergeops.repo.playbooks import Playbooks
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.fakes.git import GitRepo

WORKLOAD = """\
apiVersion: apps/v1
kind: Deployment
metadata: {{name: {name}, namespace: shop}}
spec:
  replicas: {replicas}
  template:
    spec:
      containers:
        - name: main
          image: example.invalid/{name}:{tag}
          env:
            - {{name: LOG_LEVEL, value: info}}
            - {{name: READ_TIMEOUT, value: "5"}}
            - {{name: WRITE_TIMEOUT, value: "9"}}
            - {{name: BACKEND, value: cache-eu-1.example.com}}
            - {{name: CACHE_ENABLED, value: "true"}}
          envFrom:
            - secretRef: {{name: db-login}}
          resources:
            limits: {{memory: {replicas}Gi}}
"""
APPS = {"web": ("web", "web-worker"), "shop-ledger": ("shop-ledger",), "redis-exporter": ("redis-exporter",)}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    files = {}
    for app, workloads in APPS.items():
        for environment, replicas, tag in (("staging", 1, "1.1.0"), ("production", 4, "1.0.0")):
            folder = f"apps/{app}/overlays/{environment}"
            files[f"{folder}/kustomization.yaml"] = f"resources: [{', '.join(f'{each}.yaml' for each in workloads)}]\n"
            for name in workloads:
                files[f"{folder}/{name}.yaml"] = WORKLOAD.format(name=name, replicas=replicas, tag=tag)
    repo = GitRepo(tmp_path_factory.mktemp("shop"))
    repo.commit(files)
    return Workspace(Snapshot.local(repo.path, Redactor()), Environments(), Playbooks())


def tried(workspace, *thread):
    return attempt(thread, thread[-1], workspace)


def both(name, field):
    return [Get(name, field, "staging"), Get(name, field, "prod")]


@pytest.mark.parametrize(
    ("question", "queries"),
    [
        ("What version of web is in prod?", [Get("web", "version", "prod")]),
        ("hi, which web are we on these days", [Get("web", "version")]),
        ("web prod pod count pls", [Get("web", "replicas", "prod")]),
        ("How many replicas does Shop Ledger run in staging?", [Get("shop-ledger", "replicas", "staging")]),
        ("how much RAM is `web` allowed in prod", [Get("web", "memory limit", "prod")]),
        ("what\u2019s web's LOG_LEVEL set to in staging?", [Get("web", "LOG_LEVEL", "staging")]),
        ("what is the log level of web in staging?", [Get("web", "LOG_LEVEL", "staging")]),
        ("is the cache enabled for web in prod?", [Get("web", "CACHE_ENABLED", "prod")]),
        ("is web in staging ahead of prod?", both("web", "version")),
        ("is staging on the same web version as prod", both("web", "version")),
        ("web replicas, staging vs prod", both("web", "replicas")),
        ("what differs between staging and prod for web?", [Compare("web", "staging", "prod")]),
        ("which apps have a different version in staging than in prod?", [Compare(None, "staging", "prod")]),
        ("who last changed the replicas of web in prod?", [History("web", "replicas", "prod")]),
        ("when was shop-ledger last upgraded in prod", [History("shop-ledger", "version", "prod")]),
        ("what uses the db-login secret?", [Uses("secret db-login")]),
        ("is anything still using db-login in prod?", [Uses("db-login", "prod")]),
    ],
)
def test_everyday_wordings_are_exact(shop, question, queries):
    found = tried(shop, question)
    assert (found.is_exact, list(found.results)) == (True, queries)


@pytest.mark.parametrize(
    "question",
    [
        "why does web have 4 replicas in prod?",
        "how many replicas should web have in prod?",
        "how many replicas did web have in prod last week?",
        "who changed web today?",
        "what version of web is not in prod?",
        "what is the latest version of web?",
        "what is the default memory limit of web?",
        "what is the postgres version of web?",
        "what version of redis is in prod?",
        "what version of ledger is in prod?",
        "what version of web is in qa?",
        "how much memory is web using in prod?",
        "how many users does web have?",
        "what is the timeout of web in prod?",
        "who first set the replicas of web?",
        "who approved the last change to web?",
        "what does web use?",
        "what uses web?",
        "set web replicas in prod",
        "web replicas > 2",
        "what version is web, and is it safe?",
    ],
)
def test_another_question_is_never_exact(shop, question):
    assert not tried(shop, question).is_exact


def test_a_part_of_an_app_gets_only_its_own_values(shop):
    found = tried(shop, "how many replicas does the web worker have in prod?")
    assert found.is_exact
    assert [each.resource for result in found.results.values() for each in result.values] == ["Deployment/web-worker"]


@pytest.mark.parametrize(
    ("follow_up", "query"),
    [
        ("what about prod?", Get("web", "replicas", "prod")),
        ("and shop-ledger?", Get("shop-ledger", "replicas", "staging")),
        ("and the memory limit?", Get("web", "memory limit", "staging")),
        ("who changed that?", History("web", "replicas", "staging")),
    ],
)
def test_a_follow_up_changes_one_thing(shop, follow_up, query):
    found = tried(shop, "how many replicas does web have in staging?", follow_up)
    assert (found.is_exact, list(found.results)) == (True, [query])


def test_a_follow_up_to_another_kind_of_question_is_not_exact(shop):
    assert not tried(shop, "web replicas in staging?", "why is web slow in staging?", "what about prod?").is_exact


@pytest.mark.parametrize(
    ("question", "queries"),
    [
        ("web keeps getting OOMKilled in prod, any idea?", [Get("web", "memory", "prod")]),
        ("what version of ledger is in prod?", [Get("shop-ledger", "version", "prod")]),
        ("shop-ledger verison?", [Get("shop-ledger", "version")]),
        ("has the web from staging made it to prod yet", both("web", "version")),
        ("Before the freeze: which images are behind between staging and prod?", [Compare(None, "staging", "prod")]),
        ("We are rotating db-login tonight. Which apps read it?", [Uses("db-login")]),
        ("I am about to break shop-ledger. Where is it deployed?", [Get("shop-ledger", "namespace")]),
        ("which apps point at cache-eu in prod, roughly?", [Uses("cache-eu-1.example.com", "prod")]),
        ("what is the rate limit of web?", []),
        ("how do I add an app?", []),
    ],
)
def test_a_question_that_is_only_close_gets_a_lead(shop, question, queries):
    found = tried(shop, question)
    assert (found.is_exact, list(found.results)) == (False, queries)


@pytest.mark.parametrize(("app", "workload"), [("grafana", "grafana-operator"), ("cluster", "dns")])
def test_the_version_of_what_an_app_only_contains_is_not_its_own(workspace_of, app, workload):
    files = {
        f"{app}/kustomization.yaml": "resources: [a.yaml]\n",
        f"{app}/a.yaml": WORKLOAD.format(name=workload, replicas=1, tag="1.0.0"),
    }
    found = tried(workspace_of(files), f"what is the {app} version?")
    assert (found.is_exact, list(found.results)) == (False, [Get(app, "version")])


def test_a_change_to_a_sidecar_is_not_one_to_the_app(checkout, workspace_of):
    sidecar = "        - {name: proxy, image: envoy, resources: {limits: {memory: 64Mi}}}\n"
    web = WORKLOAD.format(name="web", replicas=1, tag="1.0.0") + sidecar
    checkout.commit({"web/kustomization.yaml": "resources: [a.yaml]\n", "web/a.yaml": web})
    found = tried(workspace_of({"web/a.yaml": web.replace("64Mi", "96Mi")}), "who last changed web's memory limit?")
    assert (found.is_exact, list(found.results)) == (False, [History("web", "memory limit")])


def test_an_app_that_was_not_rendered_in_full_gets_only_a_lead(workspace_of):
    files = {
        "web/kustomization.yaml": "resources: [web.yaml, 'https://example.invalid/more.yaml']\n",
        "web/web.yaml": WORKLOAD.format(name="web", replicas=2, tag="1.0.0"),
    }
    found = tried(workspace_of(files), "how many replicas does web have?")
    assert (found.is_exact, list(found.results)) == (False, [Get("web", "replicas")])


def test_a_change_between_environments_is_not_the_history_of_each(shop):
    for places in ("between staging and prod", "from staging to prod", "in prod compared to staging"):
        assert not tried(shop, f"what changed in web {places}?").is_exact, places
    assert tried(shop, "what changed in web in staging and prod?").is_exact
