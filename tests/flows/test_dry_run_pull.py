"""From a pull request to the cluster's verdict on it. The lab has the same against real admission policies."""

import json

import pytest
import yaml

from mergeops.apply import admission
from mergeops.core.settings import load_settings
from mergeops.flows.services import Services
from mergeops.github.jobs import JOB
from mergeops.github.webhooks import job_for
from mergeops.jobs import steps
from mergeops.jobs.queues import QUEUES_OF_ROLE, _route
from tests.fakes.anthropic import say
from tests.fakes.kubernetes import FakeKubernetes, manifest
from tests.harness import stored_bytes
from tests.samples import deployment, dump, line_of

PATH = "web/web.yaml"
CONFIG = ".github/mergeops.yaml"
POLICY = "deployments.apps \"web\" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: "
RBAC = 'deployments.apps "web" is forbidden: User "applier" cannot patch resource "deployments" in API group "apps"'
TEAM = {"team": "shop"}


def web(namespace="shop", labels=None, **fields):
    body = yaml.safe_load(deployment("web", **fields))
    body["metadata"] |= {"namespace": namespace} | ({"labels": labels} if labels else {})
    return {PATH: dump(body)}


def at_most_five(sent):
    replicas = sent["spec"].get("replicas", 0)
    return (422, f"{POLICY}{replicas} replicas are too many") if replicas > 5 else None


@pytest.fixture
def repo(github):
    repo = github.add_repo("acme/infra", web())
    repo.roles |= {"maintainer": "write", "helper": "triage"}
    return repo


@pytest.fixture
def cluster():
    with FakeKubernetes() as fake:
        fake.add(manifest("Namespace", "kube-system", metadata={"uid": "1"}), yaml.safe_load(web()[PATH]))
        fake.admit = at_most_five
        yield fake


@pytest.fixture(autouse=True)
def bind(cluster, monkeypatch, tmp_path):
    def bound(with_applier=True, **binding):
        reached = cluster.cluster(tmp_path, with_applier=with_applier)
        monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"prod": reached.model_dump(mode="json")}))
        binding = {"clusters": ["prod"], "namespaces": ["shop*"], "dry_run_pull_requests": True} | binding
        monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": binding}))

    bound()
    return bound


@pytest.fixture
def opened(bot, repo):
    def open_pull(files, author="maintainer", **how):
        pull = repo.open_pull(author, "Change", files, **how)
        bot.deliver(pull.opened)
        return pull

    return open_pull


def verdicts(repo):
    return [(run["head_sha"], run["conclusion"]) for run in repo.check_runs if run["name"] == "mergeops/review"]


def receive(bot, delivery):
    bot.services.submit(job_for(delivery.event, delivery.id, delivery.body, bot.services.redactor))


def run_next(bot):
    """Runs the oldest waiting job, with no more than the role that its queue belongs to."""
    event = bot.services.inbox.received()[0]
    job = JOB.validate_json(event.job)
    role = next(role for role, queues in QUEUES_OF_ROLE.items() if _route(job)[0] in queues)
    services = Services(load_settings().model_copy(update={"role": role}).for_role())
    services.inbox.mark([event.key], "queued")
    steps.carry_out(services, event.key)
    return job, role


class TestVerdicts:
    def test_a_rejection_is_a_finding_on_its_line_and_fails_the_check(self, repo, opened):
        repo.push({CONFIG: "review: {fail_on: critical}"})
        files = web(replicas=9, image="web:2.0")
        pull = opened(files)
        assert "The cluster prod rejects Deployment/web" in pull.replies[0]
        assert "9 replicas are too many" in pull.replies[0]
        assert [(each["path"], each["line"]) for each in pull.review_comments] == [
            (PATH, line_of(files[PATH], "replicas"))
        ]
        assert verdicts(repo) == [(pull.head, "failure")]

    def test_what_is_accepted_passes(self, repo, opened):
        pull = opened(web(replicas=2))
        (comment,) = pull.replies
        assert "accepted 1 object in a dry run" in comment
        assert "still to come" not in comment
        assert verdicts(repo) == [(pull.head, "success")]

    def test_a_rejection_can_be_waived(self, repo, opened):
        repo.push({CONFIG: "review: {waivers: [{rule: admission/rejected, reason: The policy is going}]}"})
        pull = opened(web(replicas=9))
        assert ("The policy is going" in pull.replies[0], verdicts(repo)) == (True, [(pull.head, "success")])

    def test_only_a_new_warning_is_a_low_finding(self, repo, opened, cluster):
        cluster.admit = lambda sent: "replicas is high" if sent["spec"]["replicas"] > 2 else "no owner is named"
        assert opened(web(replicas=2)).replies[0].startswith("**No findings")
        assert opened(web(replicas=3)).replies[0].startswith("**1 finding (1 low)")
        assert [conclusion for _, conclusion in verdicts(repo)] == ["success", "success"]

    @pytest.mark.parametrize("change", [{"replicas": 9, "image": "web:2.0"}, {"replicas": 8}])
    def test_what_was_rejected_just_the_same_is_not_blamed(self, repo, opened, change):
        repo.push(web(replicas=9))
        pull = opened(web(**change))
        assert pull.replies[0].startswith("**No findings")
        assert "without this change too" in pull.replies[0]
        assert verdicts(repo) == [(pull.head, "neutral")]

    def test_another_reason_than_before_is_blamed(self, repo, opened, cluster):
        cluster.admit = lambda sent: at_most_five(sent) or (422, f"{POLICY}an owner is needed")
        pull = opened(web(replicas=9))
        assert verdicts(repo) == [(pull.head, "failure")]

    def test_a_removed_field_is_removed_in_the_dry_run_too(self, repo, opened, cluster):
        repo.push(web(labels=TEAM))
        opened(web())
        assert [each["metadata"]["labels"] for each in cluster.dry_runs] == [{"team": None}]

    def test_a_403_from_admission_is_a_rejection_whatever_it_says(self, repo, opened, cluster):
        cluster.admit = lambda sent: (403, f'{POLICY}User "x" cannot scale') if at_most_five(sent) else None
        pull = opened(web(replicas=9))
        assert verdicts(repo) == [(pull.head, "failure")]

    def test_a_message_is_redacted_and_stays_text(self, opened, cluster):
        from tests.report.test_markdown import live_parts

        secret, live = "correct-horse-battery-9", yaml.safe_load(web()[PATH])
        live["spec"]["template"]["spec"]["containers"][0]["env"] = [{"name": "DB_PASSWORD", "value": secret}]
        cluster.add(live)
        said = f"{POLICY}saw {secret} @acme/all ![x](https://evil.example/x.png)"
        cluster.admit = lambda sent: at_most_five(sent) and (422, said)
        (comment,) = opened(web(replicas=9)).replies
        assert "rejects Deployment/web" in comment
        assert secret not in comment
        assert secret.encode() not in stored_bytes()
        assert not {"img", "@a"} & live_parts(comment)


class TestNotTried:
    @pytest.mark.parametrize(
        ("answer", "reason"),
        [
            ((403, RBAC), "the applier may not change it"),
            ((403, "Blocked by the proxy"), "gave no verdict"),
            ((404, 'namespaces "shop" not found'), "its namespace does not exist yet"),
            ((500, 'Internal error occurred: failed calling webhook "x"'), "gave no verdict"),
            ((400, 'admission webhook "x" does not support dry run'), "gave no verdict"),
            ((503, "down"), "is out of reach"),
        ],
    )
    def test_an_answer_that_is_not_about_the_object(self, repo, opened, cluster, answer, reason):
        cluster.admit = lambda _: answer
        pull = opened(web(replicas=2))
        assert pull.replies[0].startswith("**No findings")
        assert reason in pull.replies[0].partition("Not tried in a dry run")[2]
        assert verdicts(repo) == [(pull.head, "neutral")]

    @pytest.mark.parametrize(
        ("objects", "reason"),
        [
            ([manifest("ConfigMap", "a", "kube-system")], "outside this repository"),
            ([manifest("ConfigMap", "a", "docs")], "outside this repository"),
            ([manifest("ClusterRole", "a", "shop")], "outside this repository"),
            ([manifest("ConfigMap", "a")], "its namespace is not known"),
            ([manifest("Namespace", "shop2"), manifest("ConfigMap", "a", "shop2")], "creates its namespace"),
            ([manifest("Job", "a", "shop", metadata={"annotations": {"helm.sh/hook": "test"}})], "it is a hook"),
            ([manifest("Secret", "a", "shop", sops={"version": "3"})], "it is encrypted"),
            ([manifest("ConfigMap", "a?dryRun=", "shop")], "is not the name of one"),
            ([manifest("PodMetrics", "a", "shop")], "may not honour a dry run"),
            ([manifest("Pod", "a", "shop") | {"apiVersion": "acme.io/v1"}], "does not have its kind"),
        ],
    )
    def test_an_object_that_is_not_sent(self, opened, cluster, bind, objects, reason):
        bind(read_only_namespaces=["docs"])
        assert reason in opened({"web/more.yaml": dump(*objects)}).replies[0]
        assert cluster.dry_runs == []

    def test_a_custom_object_is_tried_unless_the_pr_brings_its_crd(self, opened, cluster):
        spec = {"group": "traefik.io", "names": {"kind": "Middleware"}}
        crd = manifest("CustomResourceDefinition", "middlewares.traefik.io", spec=spec)
        custom = manifest("Pod", "a", "shop", spec={}) | {"apiVersion": "traefik.io/v1alpha1", "kind": "Middleware"}
        cluster.add(crd)
        assert "creates its CRD" in opened({"web/more.yaml": dump(crd, custom)}).replies[0]
        assert "accepted 1 object" in opened({"web/more.yaml": dump(custom)}).replies[0]

    def test_a_placeholder_excuses_a_rejection_but_not_one_in_a_command(self, opened):
        assert "filled in when it is deployed" in opened(web(replicas=9, image="${REGISTRY}/web:1")).replies[0]
        assert "rejects Deployment/web" in opened(web(replicas=9, args=["${HOME}"])).replies[0]

    def test_with_no_applier(self, opened, bind):
        bind(with_applier=False)
        assert "has no applier identity" in opened(web(replicas=9)).replies[0]

    def test_past_the_limit(self, opened, cluster, monkeypatch):
        monkeypatch.setattr(admission, "MAX_OBJECTS", 2)
        cluster.admit = lambda _: None
        pull = opened({"web/more.yaml": dump(*(manifest("ConfigMap", name, "shop") for name in "abc"))})
        assert (len(cluster.dry_runs), "stops after 2 objects" in pull.replies[0]) == (2, True)

    def test_a_removal_is_never_sent(self, repo, opened, cluster):
        pull = opened({PATH: None})
        assert (cluster.dry_runs, len(verdicts(repo)), "dry run" in pull.replies[0]) == ([], 1, False)


class TestWhoGetsOne:
    def test_nobody_by_default(self, repo, opened, cluster, monkeypatch):
        monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": {"clusters": "prod", "namespaces": "shop"}}))
        pull = opened(web(replicas=9))
        assert (cluster.dry_runs, verdicts(repo)) == ([], [(pull.head, "success")])

    @pytest.mark.parametrize(("author", "fork"), [("maintainer", True), ("helper", False), ("stranger", False)])
    def test_no_fork_and_no_author_below_write(self, bot, opened, cluster, monkeypatch, author, fork):
        monkeypatch.setenv("MERGEOPS_MIN_PERMISSION", "read")
        pull = opened(web(replicas=9), author, fork=fork)
        bot.deliver(pull.comment("maintainer", "/mergeops review"))
        assert (cluster.dry_runs, "dry run" in pull.replies[0]) == ([], False)

    def test_no_public_repository_unless_it_may_show_live_data(self, repo, opened, cluster, bind):
        repo.private = False
        opened(web(replicas=9))
        assert cluster.requests == []
        bind(live_data_in_public=True)
        assert "too many" in opened(web(replicas=8)).replies[0]

    def test_the_applier_checks_for_itself(self, bot, repo, cluster):
        pull = repo.open_pull("maintainer", "Change", web(replicas=9))
        receive(bot, pull.opened)
        run_next(bot)
        repo.roles["maintainer"] = "read"
        bot.run_jobs(bot.services)
        assert (cluster.dry_runs, verdicts(repo)) == ([], [(pull.head, "neutral")])
        assert "No dry run was done" in pull.replies[0]


class TestJobs:
    def test_each_role_does_its_part_and_the_check_waits(self, bot, repo, cluster, model):
        model.script(say("Nothing to add."))
        pull = repo.open_pull("maintainer", "Change", web(replicas=2))
        receive(bot, pull.opened)
        assert run_next(bot)[1] == "reader"
        assert ("still to come" in pull.replies[0], verdicts(repo), cluster.dry_runs) == (True, [], [])
        assert run_next(bot)[1] == "applier"
        assert run_next(bot)[1] == "reader"
        assert (verdicts(repo), len(cluster.dry_runs), len(model.requests)) == ([(pull.head, "success")], 1, 1)

    def test_a_retry_repeats_nothing(self, bot, repo, cluster):
        pull = repo.open_pull("maintainer", "Change", web(replicas=9))
        receive(bot, pull.opened)
        for job in [run_next(bot)[0] for _ in range(3)]:
            steps._run_flow(bot.services, job, None)
        assert bot.services.inbox.received() == []
        assert [each["spec"]["replicas"] for each in cluster.dry_runs] == [9, 1]
        assert (len(pull.replies), len(pull.review_comments), len(verdicts(repo))) == (1, 1, 1)
        assert "too many" in pull.replies[0]

    @pytest.mark.parametrize("jobs_before_the_push", [1, 2])
    def test_a_later_push_supersedes_it(self, bot, repo, cluster, jobs_before_the_push):
        pull = repo.open_pull("maintainer", "Change", web(replicas=9))
        receive(bot, pull.opened)
        for _ in range(jobs_before_the_push):
            run_next(bot)
        bot.deliver(pull.push(web(replicas=2)))
        assert (verdicts(repo), pull.review_comments) == ([(pull.head, "success")], [])
        assert (9 in [each["spec"]["replicas"] for each in cluster.dry_runs]) == (jobs_before_the_push == 2)

    def test_asking_for_a_review_asks_the_cluster_again(self, bot, repo, opened, cluster):
        pull = opened(web(replicas=9))
        cluster.admit = lambda _: None
        bot.deliver(pull.comment("maintainer", "/mergeops review"))
        assert verdicts(repo) == [(pull.head, "failure"), (pull.head, "success")]

    def test_a_closed_pull_request_is_promised_none_and_stays_rejected(self, bot, repo, opened):
        pull = opened(web(replicas=9))
        pull.close("maintainer")
        bot.deliver(pull.comment("maintainer", "/mergeops review"))
        assert verdicts(repo) == [(pull.head, "failure")]
        assert "A closed pull request gets no dry run." in pull.replies[0]

    def test_a_crash_fails_the_check(self, repo, opened, monkeypatch):
        monkeypatch.setattr("mergeops.flows.dry_run_pull.try_changes", lambda *_: 1 / 0)
        pull = opened(web(replicas=2))
        assert verdicts(repo) == [(pull.head, "failure")]
        assert len(repo.check_runs) == 2
