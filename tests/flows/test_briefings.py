"""Investigations in comments and on the command line, against a cluster where `web` cannot pull its image."""

import json
import re

import pytest
import yaml

from mergeops.core.errors import TransientError
from mergeops.flows import applying
from mergeops.flows.commands import parse_command
from mergeops.flows.parsing import asks_why_failing, find_request
from mergeops.flows.respond import respond
from mergeops.flows.thread import Thread
from mergeops.github.webhooks import job_for
from mergeops.report import investigations
from tests.fakes.anthropic import call, say
from tests.fakes.kubernetes import FakeKubernetes, ago, manifest
from tests.integrations.argocd.objects import application, held, live

FILE = "staging/web/deployment.yaml"
SCALE = {"op": "scale", "app": "web", "replicas": 5}


def deployment(tag, name="web", namespace="shop"):
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "app", "image": f"web:{tag}"}]}}
    spec = {"replicas": 1, "selector": {"matchLabels": labels}, "template": template}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": name, "namespace": namespace},
        "spec": spec,
    }


def running(tag, name="web", namespace="shop", *, pulls=False):
    spec = deployment(tag, name, namespace)["spec"]

    def made(kind, suffix, owner=None, **parts):
        metadata = {"uid": f"{namespace}-{name}{suffix}", "labels": {"app": name}, "creationTimestamp": ago(seconds=0)}
        metadata["generation"] = 1
        if owner:
            reference = {key: owner["metadata"][key] for key in ("name", "uid")}
            metadata["ownerReferences"] = [{"kind": owner["kind"], "controller": True, **reference}]
        return manifest(kind, name + suffix, namespace, metadata=metadata, **parts)

    counts = {"replicas": 1, "updatedReplicas": 1, "readyReplicas": int(pulls), "availableReplicas": int(pulls)}
    counts["observedGeneration"] = 1
    state = {"running": {}} if pulls else {"waiting": {"reason": "ImagePullBackOff", "message": "manifest unknown"}}
    status = {
        "phase": "Running" if pulls else "Pending",
        "conditions": [{"type": "Ready", "status": str(pulls), "lastTransitionTime": ago(seconds=0)}],
        "containerStatuses": [{"name": "app", "ready": pulls, "restartCount": 0, "state": state}],
    }
    owner = made("Deployment", "", spec=spec, status=counts)
    replicas = made("ReplicaSet", "-1", owner, spec=spec, status=counts)
    return owner, replicas, made("Pod", "-1-a", replicas, spec=spec["template"]["spec"], status=status)


@pytest.fixture
def repo(github):
    repo = github.add_repo("acme/infra", {FILE: yaml.safe_dump(deployment("1"))})
    repo.roles["maintainer"] = "write"
    repo.open_pull("maintainer", "Ship | it @everyone", {FILE: yaml.safe_dump(deployment("2"))}).merge(
        "maintainer", "rebase"
    )
    return repo


@pytest.fixture
def bind(monkeypatch):
    def set_binding(**changes):
        binding = {"clusters": ["eu"], "namespaces": ["shop", "tools"]} | changes
        monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": binding}))

    return set_binding


@pytest.fixture
def cluster(repo, tmp_path, monkeypatch, bind):
    with FakeKubernetes(paging_required=False) as fake:
        fake.add(*running("2"))
        settings = fake.cluster(tmp_path).model_dump(mode="json")
        monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"eu": settings, "us": settings}))
        monkeypatch.setenv("KUBECONFIG", settings["reader"]["kubeconfig"])
        bind()
        yield fake


def cite_the_last(request):
    *_, last = re.findall(r"\[ev-[0-9a-f]{8}]", json.dumps(request["messages"][-1]))
    return say(f"The pod is the trouble. {last}")


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("investigate web", ("investigate", {"name": "web"})),
        (
            "Please investigate `web` in eu/staging.\r\nIt pages.",
            ("investigate", {"name": "web", "place": "eu/staging"}),
        ),
        ("timeline of web in prod", ("timeline", {"name": "web", "place": "prod"})),
        ("investigate", ("investigate", {})),
        ("investigate the cost of NAT", None),
    ],
)
def test_the_command(text, command):
    assert parse_command(find_request(f"/mergeops {text}", "bot")) == command


@pytest.mark.parametrize(
    ("question", "about"),
    [
        ("Why is web failing?", ("web", None)),
        ("why does the web pod keep crashing in prod?", ("web", "prod")),
        ("Why isn\u2019t `web` in staging ready", ("web", "staging")),
        ("why won't web start?", ("web", None)),
        ("What's wrong with cart-store in eu/prod?", ("cart-store", "eu/prod")),
        ("web is down, why?", ("web", None)),
        ("Why is web running on spot nodes?", None),
        ("Why is web failing the security scan?", None),
        ("why is web crashing in the staging cluster since noon", ("web", "staging")),
        ("Why is web downscaled at night?", None),
        ("Why was the pod deleted from the cluster?", None),
    ],
)
def test_the_question(question, about):
    assert asks_why_failing(question) == about


def test_the_briefing_ends_with_a_comment_that_plans_for_those_who_may_write(cluster, bot, repo, issue):
    briefing = bot.ask(issue, "investigate web in staging")
    assert briefing.startswith("**Root cause** for web in staging: ")
    assert "**Caused by** [`#1`]" in briefing
    assert not re.search(r"(?<!`)@everyone", briefing)
    assert "Alertmanager: It is not configured" in briefing
    request = re.search(r"```\n/mergeops (.*)\n```\s*<!--", briefing)[1]
    assert bot.ask(issue, request).startswith("**Planned in")
    assert "image: web:1" in repo.git.git("show", f"{repo.pulls[-1].head}:{FILE}")


def test_a_cause_that_the_second_read_contradicts_has_no_fix_and_no_culprit(cluster, bot, issue, monkeypatch):
    respond = cluster.respond

    def heal_before_the_second_read(request):
        if request.path.endswith("/pods/web-1-a"):
            cluster.add(*running("2", pulls=True))
        return respond(request)

    monkeypatch.setattr(cluster, "respond", heal_before_the_second_read)
    briefing = bot.ask(issue, "investigate web")
    assert briefing.startswith("**Unconfirmed cause**")
    assert "confidence 0.40" in briefing
    assert "Caused by" not in briefing
    assert "/mergeops" not in briefing


def test_what_only_the_cluster_has_is_searched_for_within_the_scope(cluster, bot, issue):
    cluster.add(*running("7", "dns", "tools"), *running("7", "vault", "private"))
    assert bot.ask(issue, "investigate dns").startswith("**Root cause** for dns in tools")
    assert bot.ask(issue, "investigate dns in tools").startswith("**Root cause** for dns in tools")
    assert bot.ask(issue, "investigate vault in private").startswith("There is no app called vault")
    assert bot.ask(issue, "investigate vault").startswith("There is no app called vault")
    assert not any("private" in path for path, _ in cluster.requests)
    cluster.add(*running("7", "dns"))
    assert "- `dns in shop`\n- `dns in tools`" in bot.ask(issue, "investigate dns")


def test_a_cluster_is_never_guessed(cluster, bot, repo, issue, bind):
    bind(clusters=["*"])
    assert bot.ask(issue, "investigate web").startswith("There are several clusters")
    assert "cluster `us`" in bot.ask(issue, "switch to cluster us and investigate web")
    repo.push({".github/mergeops.yaml": "environments: {staging: {cluster: eu}}"})
    assert "cluster `eu`" in bot.ask(issue, "investigate web")
    bind(clusters=["us"])
    assert "which this repository may not read" in bot.ask(issue, "investigate web")


def test_a_public_repository_gets_only_the_timeline_of_git(cluster, bot, repo, issue):
    repo.private = False
    assert bot.ask(issue, "investigate web").startswith("I don't have enough signal")
    assert "Ship ¦ it" in bot.ask(issue, "timeline web")
    assert cluster.requests == []


def test_pods_that_are_starting_or_unreadable_are_not_called_healthy(cluster, cli, repo):
    where = ("--repo", repo.git.path, "--json")
    cluster.add(*running("2", pulls=True))
    assert cli("investigate", "--env", "staging", *where).code == 0
    *owners, starting = running("2")
    starting["status"]["containerStatuses"][0]["state"] = {"waiting": {"reason": "ContainerCreating"}}
    cluster.add(*owners, starting)
    assert cli("investigate", "web", *where).code == 3
    cluster.add(*running("2", pulls=True))
    cluster.forbidden.add("Pod")
    finished = cli("investigate", "web", *where)
    assert (finished.code, finished.json["status"]) == (3, "unknown")
    assert any("forbidden" in each["reason"] for each in finished.json["degraded"])


def test_the_command_line(cluster, cli, repo, tmp_path, monkeypatch):
    whole = cli("investigate", "-n", "shop", "--repo", repo.git.path, "--json")
    assert (whole.code, whole.json["culprit"]["link"]) == (1, "caused_by")
    assert "mergeops plan 'revert " in cli("ask", "Why is web failing?", "--repo", repo.git.path).out
    timeline = cli("timeline", "web", "--repo", repo.git.path, "--json").json["timeline"]
    assert [each["kind"] for each in timeline if each["evidence"]] == ["commit", "commit", "rollout"]
    monkeypatch.chdir(tmp_path)
    assert cli("investigate", "web", "-n", "shop").code == 1
    for arguments in ((), ("web", "--env", "staging"), ("-n", "a/b"), ("nothing",)):
        assert cli("investigate", *arguments).code == 2


def test_a_retry_posts_the_first_briefing_once(cluster, bot, issue, monkeypatch):
    def fail(*_):
        raise TransientError("GitHub is down.")

    delivery = issue.comment("maintainer", "/mergeops investigate web")
    message = job_for(delivery.event, delivery.id, delivery.body, bot.services.redactor)
    with monkeypatch.context() as patch, pytest.raises(TransientError):
        patch.setattr(Thread, "reply", fail)
        respond(bot.services, message, 0)
    cluster.add(*running("2", pulls=True))
    for _ in range(2):
        respond(bot.services, message, 0)
    (briefing,) = issue.replies
    assert briefing.startswith("**Root cause**")


def test_a_secret_in_a_spec_is_hidden_in_the_messages_that_quote_it(cluster, bot, issue, bind):
    inline, in_values, token = "inline-Passw0rd", "values-Passw0rd", "repository-T0ken"
    owner, replicas, pod = running("2")
    pod["spec"]["containers"][0]["env"] = [{"name": "DB_PASSWORD", "value": inline}]
    about = {"kind": "Pod", "name": pod["metadata"]["name"], "uid": pod["metadata"]["uid"]}
    said = {"type": "Warning", "reason": "Unhealthy", "message": f"probe says {inline}", "involvedObject": about}
    source = {"repoURL": f"https://{token}@example.com/infra", "helm": {"values": f"password: {in_values}"}}
    # The last would be cut in half.
    error = f"cannot render {source['repoURL']} with {in_values}".ljust(588, ".") + in_values
    status = {"conditions": [{"type": "ComparisonError", "message": error}]}
    app = live(application(project="default", **source), held("Deployment", "web"), status=status)
    cluster.add(
        owner,
        replicas,
        pod,
        app,
        manifest("Event", "web.1", "shop", metadata={"uid": "1"}, firstTimestamp=ago(seconds=0), **said),
    )
    bind(argocd_projects=["default"])
    reply = bot.ask(issue, "investigate web")
    assert "probe says" in reply and "cannot render" in reply
    assert [each for each in (inline, in_values[:10], token) if each in reply] == []


@pytest.mark.parametrize(("module", "broken"), [(applying, "investigate"), (investigations, "render")])
def test_a_briefing_that_breaks_does_not_lose_the_receipt(cluster, bot, issue, repo, monkeypatch, module, broken):
    monkeypatch.setenv("MERGEOPS_VERIFY_SECONDS", "0.1")
    monkeypatch.setattr(module, broken, None)
    bot.ask(issue, "set image web to 3")
    pull = repo.pulls[-1]
    cluster.add(*running("3"))
    bot.deliver(pull.merge("maintainer"))
    (receipt,) = pull.replies
    assert receipt.startswith("**Failed")
    assert "I could not investigate the failure." in receipt


class TestWhyIsItFailing:
    def test_with_no_model_the_briefing_is_the_answer(self, cluster, bot, issue):
        assert bot.ask(issue, "Why is web failing?").startswith("**Root cause** for web in staging")
        assert "Root cause" not in bot.ask(issue, "Why is CI failing?")

    def test_a_model_starts_from_it_and_cannot_raise_its_confidence(self, cluster, bot, issue, model):
        model.script(lambda request: say(f"Confidence 1.00. {cite_the_last(request).blocks[0]['text']}"))
        reply = bot.ask(issue, "Why is web failing?")
        assert "Caused by commit" in model.first_message()
        briefing, _, added = reply.partition("The model adds this.")
        assert "confidence 0.95" in briefing
        assert "/mergeops revert" in briefing
        assert "The pod is the trouble." in added

    @pytest.mark.parametrize(
        ("then", "problem"), [("stays", None), ("changes", "says something else"), ("is lost", "could not be read")]
    )
    def test_what_a_model_adds_is_read_again(self, cluster, bot, issue, repo, model, then, problem):
        def propose(request):
            cited.append(cite_the_last(request))
            cluster.add(*running("2", pulls=then == "changes"))
            cluster.is_down = then == "is lost"
            return call("propose", actions=[SCALE])

        cited, look = [], call("list_resources", kind="pods", namespace="shop")
        model.script(call("handoff", to="k8s-operator", request="Look."), look, propose, lambda _: cited[0])
        reply = bot.ask(issue, "Why is web failing? Fix it.")
        assert ("(unconfirmed)" in reply, "confidence 0.40" in reply) == (bool(problem),) * 2
        assert (problem or "**Planned in") in reply
        assert len(repo.pulls) == (1 if problem else 2)

    def test_a_command_that_a_model_cites_is_run_again(self, cluster, bot, issue, model, monkeypatch, tmp_path):
        (aws := tmp_path / "aws").write_text("#!/bin/sh\necho subnet-1\n")
        aws.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
        monkeypatch.setenv("MERGEOPS_COMMANDS", json.dumps({"acme/infra": {"programs": ["aws"]}}))
        model.script(call("run_command", command="aws ec2 describe-subnets"), cite_the_last)
        reply = bot.ask(issue, "Why is web failing?")
        assert "subnet-1" in reply and "confidence 0.95" in reply

    @pytest.mark.parametrize(("doubts", "is_planned"), [(["It is gone."], False), (["It is gone.", None], True)])
    def test_an_operators_unconfirmed_cause_is_not_fixed(
        self, cluster, bot, issue, model, monkeypatch, doubts, is_planned
    ):
        async def read_again(_reader, _steps, claims):
            return [next(remaining)] * len(claims)

        remaining, looks = iter(doubts), [call("investigate", app="web")] * len(doubts)
        monkeypatch.setattr("mergeops.investigate.diagnose.doubts", read_again)
        model.script(call("handoff", to="k8s-operator", request="Look."), *looks, call("propose", actions=[SCALE]))
        model.script(say("Done."))
        reply = bot.ask(issue, "The shop is down. Repair it.")
        assert ("**Planned in" in reply, "its cause is not confirmed" in reply) == (is_planned, not is_planned)

    def test_an_operator_has_it_as_a_tool(self, cluster, bot, issue, model):
        model.script(call("handoff", to="k8s-operator", request="Look."), call("investigate", app="web"))
        model.script(cite_the_last)
        assert "The pod is the trouble." in bot.ask(issue, "How is the shop?")
        assert "The checked fix is the comment `/mergeops revert" in model.tool_results()[0]
