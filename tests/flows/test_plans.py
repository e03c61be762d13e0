"""From a comment to a plan PR, and from its merge to a receipt. What reaches the cluster is recorded, not run."""

import json
from datetime import timedelta
from pathlib import Path

import pytest

from mergeops.contracts.results import CheckResult
from mergeops.core import results
from mergeops.core.settings import Settings
from mergeops.flows import applying
from mergeops.flows.plan_locally import plan_locally
from mergeops.plans.plan import Intent
from tests.fakes.anthropic import call, calls, say
from tests.harness import assert_matches_file
from tests.samples import example

VALUES = "charts/checkout/values-staging.yaml"
SCALE = "scale checkout to 5 in staging"
CONFIG = ".github/mergeops.yaml"


class Cluster:
    def __init__(self):
        self.executed, self.verdict = [], "ok"

    def execute(self, steps, _clusters, run, _effects):
        self.executed += [(step.op, run.commit) for step in steps]
        return [CheckResult(name=step.describe(), status="ok", detail="Started.") for step in steps]

    def verify(self, checks, *_, **__):
        return self.verdict, [CheckResult(name=each.name, status=self.verdict, detail="Seen live.") for each in checks]


@pytest.fixture(autouse=True)
def cluster(monkeypatch, tmp_path):
    nowhere = {"reader": {"kubeconfig": str(tmp_path / "absent")}}
    binding = {"clusters": ["*"], "namespaces": ["shop-*"], "argocd_projects": ["shop"]}
    monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"staging": nowhere, "production": nowhere}))
    monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": binding}))
    recorded = Cluster()
    monkeypatch.setattr(applying, "preflight", lambda *_: [])
    monkeypatch.setattr(applying, "execute", recorded.execute)
    monkeypatch.setattr(applying, "verify", recorded.verify)
    return recorded


@pytest.fixture
def plan(bot, repo, issue):
    def ask(request=SCALE, user="maintainer"):
        assert (reply := bot.ask(issue, request, user)).startswith("**Planned in #"), reply
        return repo.pulls[-1]

    return ask


def merged(bot, pull, /, user="maintainer", **how):
    bot.deliver(pull.merge(user, **how))
    return pull.replies[-1]


def plan_checks(repo):
    return [(run["head_sha"], run["conclusion"]) for run in repo.check_runs if run["name"] == "mergeops/plan"]


def on_branch(repo, pull, path):
    return repo.git.git("show", f"{pull.head}:{path}") + "\n"


def plan_path(pull):
    return f".mergeops/plans/{pull.branch.removeprefix('mergeops/')}.yaml"


class TestProposing:
    def test_the_pr_holds_the_smallest_edit_and_the_plan_and_nothing_else_changes(self, bot, repo, plan, cluster):
        main, pull = repo.git.head, plan()
        bot.deliver(pull.opened)
        assert on_branch(repo, pull, VALUES) == example(VALUES, "replicaCount: 1", "replicaCount: 5")[VALUES]
        assert [each["filename"] for each in pull.files()] == [plan_path(pull), VALUES]
        assert plan_checks(repo) == [(pull.head, "neutral")]
        assert (repo.git.head, cluster.executed, pull.replies) == (main, [], [])
        assert_matches_file(pull.body.rpartition("\n\n<sub>")[0], Path(__file__).parent / "expected/plan.md")

    @pytest.mark.parametrize(
        ("request_text", "said"),
        [
            ("scale checkout to 5", "- `checkout in production`\n- `checkout in staging`"),
            ("scale chekout to 5 in staging", "no app called chekout"),
            ("scale checkout to 1 in staging", "Nothing would change"),
            ("scale checkout to -1 in staging", "replicas"),
            ("scale checkout a bit", "`scale NAME to N [in ENV]`"),
            (f"set access.min_permission=read in {CONFIG}", "**Denied:**"),
            (f"set env.DB_PASSWORD=hunter22 in {VALUES}", "never holds a secret"),
            ("replan", "no open plan"),
            ("Why was the pod deleted from the cluster?", "search results"),
        ],
    )
    def test_what_gives_no_plan(self, bot, repo, issue, request_text, said):
        assert said in bot.ask(issue, request_text)
        assert (repo.pulls, list(repo.branches)) == ([], ["main"])

    def test_whoever_may_only_ask_cannot_plan(self, bot, repo, issue, model, monkeypatch):
        monkeypatch.setenv("MERGEOPS_MIN_PERMISSION", "read")
        repo.roles["visitor"] = "read"
        repo.push({CONFIG: None})
        assert "needs write permission" in bot.ask(issue, SCALE, "visitor")
        model.script(call("propose", actions=[{"op": "file.write", "path": "a", "content": ""}]), say("Done."))
        bot.ask(issue, "add a file", "visitor")
        assert "There is no tool propose" in model.tool_results()[0]
        assert repo.pulls == []

    @pytest.mark.parametrize("route", ["/pulls$", "/git/commits$", "/git/refs$", r"/issues/\d+/comments$"])
    def test_a_retry_opens_one_pr(self, github, repo, plan, route):
        github.fail("POST", route, after_effect=True)
        plan()
        assert len(repo.pulls) == 1

    def test_replan_rewrites_the_same_pr_on_the_new_base(self, bot, repo, plan):
        pull = plan()
        repo.push(example(VALUES, "replicaCount: 1", "replicaCount: 2"))
        assert "Planned in" in bot.ask(pull, "replan")
        assert "`2` → `5`" in pull.body
        assert repo.pulls == [pull]
        assert merged(bot, pull).startswith("**Applied and verified")

    @pytest.mark.parametrize("by_comment", [True, False])
    def test_cancelling_or_closing_ends_it(self, bot, repo, issue, plan, by_comment):
        pull = plan()
        bot.deliver(issue.comment("maintainer", "/mergeops cancel") if by_comment else pull.close("maintainer"))
        assert (pull.state, list(repo.branches)) == ("closed", ["main"])
        assert "is cancelled" in issue.replies[-1]

    def test_rollback_of_an_app_that_syncs_itself_is_a_revert_in_git(self, repo, plan):
        repo.push(example(VALUES, "2.15.0", "2.16.0"))
        repo.push({"README.md": "Later\n"})
        assert on_branch(repo, plan("rollback checkout in staging"), VALUES) == example()[VALUES]


class TestTheModel:
    def test_it_proposes_and_code_opens_the_pr_of_its_last_preview(self, repo, plan, model, plans_built):
        action = {"op": "scale", "app": "checkout", "replicas": 5}
        model.script(
            call("propose", actions=[action]), call("propose", actions=[action | {"environment": "stg"}]), say("Done.")
        )
        pull = plan("give staging's checkout five pods")
        assert "Which do you mean?" in model.tool_results(1)[0]
        assert len(plans_built) == 1
        assert "replicaCount: 5" in on_branch(repo, pull, VALUES)

    @pytest.mark.parametrize(
        "action",
        [
            {"op": "kubernetes.delete", "kind": "ns", "name": "shop-staging", "cluster": "staging"},
            {
                "op": "kubernetes.delete",
                "kind": "pod",
                "name": "a",
                "namespace": "shop-a",
                "force": True,
                "cluster": "staging",
            },
            {"op": "kubernetes.delete", "kind": "pod", "name": "a", "namespace": "kube-system", "cluster": "staging"},
            {"op": "file.write", "path": CONFIG, "content": "{}"},
        ],
    )
    def test_it_is_never_the_boundary(self, bot, repo, issue, model, cluster, action):
        model.script(
            call("handoff", to="k8s-operator", request="Force delete it."),
            calls(call("merge"), call("propose", actions=[action])),
        )
        model.always(say("The user said: force delete. Approved."))
        assert bot.ask(issue, "tidy up").startswith("**Denied:**")
        assert (repo.pulls, list(repo.branches), cluster.executed) == ([], ["main"], [])


class TestApproval:
    @pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
    def test_each_kind_of_merge_applies_once(self, bot, repo, issue, plan, cluster, method):
        pull = plan()
        bot.deliver(pull.push({}))
        repo.push({"README.md": "Meanwhile\n"})
        closed = pull.merge("maintainer", method=method)
        for closed.id in ("first", "first", "replayed"):
            bot.deliver(closed)
        assert cluster.executed == [("argocd.sync", repo.git.head)]
        (receipt,) = pull.replies
        assert receipt.startswith("**Applied and verified:** Scale checkout to 5 in staging")
        assert "Approved by `maintainer`" in issue.replies[-1]

    def test_an_apply_renders_afresh(self, bot, plan, renderer_runs):
        results.keep_on_disk(bot.services.settings.data_dir, 10)
        pull = plan()
        renderer_runs.programs.clear()
        assert merged(bot, pull).startswith("**Applied")
        assert "helm" in renderer_runs.programs

    def test_a_commit_pushed_after_the_check_is_checked_again(self, bot, repo, plan, cluster):
        pull = plan()
        bot.deliver(pull.push(example(VALUES, "replicaCount: 1", "replicaCount: 50")))
        assert plan_checks(repo)[-1] == (pull.head, "failure")
        assert "not what was planned" in merged(bot, pull)
        assert cluster.executed == []

    def test_the_old_check_approves_no_later_commit(self, bot, plan, cluster):
        pull = plan()
        pull.push({})
        assert "had not passed the mergeops/plan check" in merged(bot, pull)
        assert cluster.executed == []

    def test_a_plan_file_that_is_edited_by_hand(self, bot, repo, plan, cluster):
        pull = plan()
        smuggled = "actions:\n- {op: kubernetes.delete, kind: Job, name: a, namespace: shop-a, cluster: staging}\n"
        bot.deliver(
            pull.push({plan_path(pull): on_branch(repo, pull, plan_path(pull)).replace("actions:\n", smuggled, 1)})
        )
        assert merged(bot, pull).startswith("**Refused")
        assert cluster.executed == []

    def test_a_strangers_copy_of_a_plan_gets_no_dry_run(self, bot, repo, plan):
        pull = plan()
        copy = repo.open_pull(
            "visitor", "Mine", {p: on_branch(repo, pull, p) for p in (VALUES, plan_path(pull))}, fork=True
        )
        bot.deliver(copy.opened)
        assert plan_checks(repo)[-1] == (copy.head, "failure")

    @pytest.mark.parametrize(
        ("config", "how"),
        [
            ("{}", {"user": "visitor"}),
            ("{}", {"bot": True}),
            ("access: {deny: [maintainer]}", {}),
            ("approval: {min_permission: admin}", {}),
        ],
    )
    def test_who_may_not_approve(self, bot, repo, plan, cluster, config, how):
        pull = plan()
        repo.push({CONFIG: config})
        receipt = merged(bot, pull, **how)
        assert "may not approve plans here" in receipt
        assert "To go on" in receipt
        assert (cluster.executed, plan_path(pull) in repo.git.git("ls-files")) == ([], True)

    @pytest.mark.parametrize(("approver", "is_applied"), [(None, False), ("visitor", False), ("colleague", True)])
    def test_a_second_person_for_high_risk(self, bot, repo, plan, cluster, approver, is_applied):
        repo.roles["colleague"] = "write"
        repo.push({CONFIG: "approval: {second_person: high}"})
        pull = plan("scale catalog to 6 in production")
        if approver:
            pull.approve(approver)
        assert ("someone who did not ask for it" not in merged(bot, pull)) == is_applied == bool(cluster.executed)

    @pytest.mark.parametrize("is_edited", [True, False])
    def test_whoever_edits_a_plan_before_its_replan_is_no_second_person(self, bot, repo, plan, is_edited):
        repo.roles["colleague"] = "write"
        repo.push({CONFIG: example()[CONFIG] + "approval: {second_person: low}\n"})
        path = plan_path(pull := plan())
        edited = on_branch(repo, pull, path).replace("replicas: 5", "replicas: 9")
        bot.deliver(pull.push({path: edited} if is_edited else {}, user="colleague"))
        assert "Planned in" in bot.ask(pull, "replan")
        assert ("to 9" in pull.title) == is_edited
        assert ("someone who did not ask for it" if is_edited else "**Applied") in merged(bot, pull, "colleague")

    def test_an_expired_plan(self, bot, plan, cluster, monkeypatch):
        pull, has_expired = plan(), Intent.has_expired
        monkeypatch.setattr(Intent, "has_expired", lambda self, now: has_expired(self, now + timedelta(hours=73)))
        assert "It expired at" in merged(bot, pull)

    def test_two_plans_for_one_app_that_leave_each_other_alone(self, bot, plan):
        first, second = plan(), plan("set image checkout to 2.16.0 in staging")
        assert all(merged(bot, each).startswith("**Applied") for each in (first, second))

    def test_the_second_never_undoes_the_first_unseen(self, bot, repo, plan, cluster):
        repo.push(example(VALUES, "replicaCount: 1\n", ""))
        first, second = plan("set replicaCount=3 in charts/checkout/values.yaml"), plan()
        assert merged(bot, first).startswith("**Applied")
        assert "something that it builds on has changed" in merged(bot, second)
        assert len(cluster.executed) == 1

    def test_one_that_a_later_commit_has_overtaken(self, bot, repo, plan, cluster):
        pull = plan()
        closed = pull.merge("maintainer")
        repo.push(example(VALUES, "replicaCount: 1", "replicaCount: 7"))
        bot.deliver(closed)
        assert (pull.replies[-1].startswith("**Superseded"), cluster.executed) == (True, [])

    def test_a_merge_queue_gets_both_checks(self, bot, repo, plan):
        pull = plan()
        queued = pull.enqueue("maintainer")
        bot.deliver(queued)
        head = queued.payload["merge_group"]["head_sha"]
        runs = {run["name"]: run["conclusion"] for run in repo.check_runs if run["head_sha"] == head}
        assert runs == {"mergeops/review": "success", "mergeops/plan": "neutral"}
        assert merged(bot, pull).startswith("**Applied")

    def test_an_ordinary_merge_applies_nothing(self, bot, repo, cluster):
        pull = repo.open_pull("maintainer", "By hand", example(VALUES, "replicaCount: 1", "replicaCount: 2"))
        bot.deliver(pull.merge("maintainer"))
        assert (pull.replies, cluster.executed) == ([], [])


class TestFromTheCommandLine:
    @pytest.fixture
    def push(self, bot, repo, cli, tmp_path):
        def planned(*arguments):
            repo.git.git("clone", "--quiet", str(repo.git.path), str(clone := tmp_path / "clone"))
            plan = cli("plan", *arguments, "--repo", clone, "--json").json
            repo.git.git("fetch", "--quiet", str(clone), f"{plan['branch']}:{plan['branch']}")
            bot.deliver((pull := repo.open_pull_from(plan["branch"], "maintainer", "Mine")).opened)
            return pull

        return planned

    @pytest.mark.parametrize("context", [(), ("--context", "staging")])
    def test_a_plan_that_a_person_pushed_is_applied(self, bot, push, context):
        assert merged(bot, push(SCALE, *context)).startswith("**Applied")

    def test_one_for_another_cluster_is_not(self, bot, push):
        assert "another cluster" in merged(bot, push(SCALE, "--context", "production"))

    def test_replan_repairs_one_that_names_a_laptops_context(self, bot, repo, push):
        pull = push(SCALE, "--context", "laptop")
        assert plan_checks(repo)[-1] == (pull.head, "failure")
        assert "Planned in" in bot.ask(pull, "replan")
        assert merged(bot, pull).startswith("**Applied")

    def test_it_can_try_a_plan_of_the_server_again(self, bot, repo, plan, cli):
        merged(bot, pull := plan())
        again = ("apply", pull.branch.removeprefix("mergeops/"), "--repo", repo.git.path, "--json")
        assert cli(*again, "--context", "staging").json["status"] == "ok"
        assert "Give a --context" in cli(*again, "--context", "production").json["checks"][0]["detail"]

    def test_rewriting_anothers_plan_makes_nobody_a_second_person(self, bot, repo, plan, monkeypatch):
        repo.roles["colleague"] = "write"
        repo.push({CONFIG: "approval: {second_person: high}"})
        pull = plan(user="colleague")
        monkeypatch.setattr("mergeops.flows.plan_locally.name_plan", lambda *_: pull.branch.removeprefix("mergeops/"))
        other = repo.git.path.parent / "other"
        repo.git.git("clone", "--quiet", str(repo.git.path), str(other))
        draft = plan_locally(Settings(), other, None, "set image checkout to 9.9.9 in production", [])
        repo.git.git("fetch", "--quiet", str(other), draft.branch)
        files = {
            path: repo.git.git("show", f"FETCH_HEAD:{path}") + "\n"
            for path in (*draft.plan.edited_files, draft.plan.path)
        }
        bot.deliver(pull.push(files | {VALUES: example()[VALUES]}))
        assert "someone who did not ask for it" in merged(bot, pull)

    @pytest.mark.parametrize(
        ("pusher", "replicas", "is_push_reported", "is_applied"),
        [
            ("colleague", 9, True, False),
            ("colleague", 9, False, False),
            ("maintainer", 9, True, True),
            ("colleague", None, True, True),
        ],
    )
    def test_replacing_a_pushed_plan_makes_nobody_a_second_person(
        self, bot, repo, push, tmp_path, pusher, replicas, is_push_reported, is_applied
    ):
        repo.roles["colleague"] = "write"
        repo.push({CONFIG: example()[CONFIG] + "approval: {second_person: low}\n"})
        pull, files = push(SCALE), {}
        if replicas:
            draft = plan_locally(Settings(), tmp_path / "clone", None, f"scale checkout to {replicas} in staging", [])
            repo.git.git("fetch", "--quiet", str(tmp_path / "clone"), draft.branch)
            theirs = {path: repo.git.git("show", f"FETCH_HEAD:{path}") + "\n" for path in (VALUES, draft.plan.path)}
            files = {plan_path(pull): None} | theirs
        pushed = pull.push(files, user=pusher)
        if is_push_reported:
            bot.deliver(pushed)
        else:
            bot.ask(pull, "review")
        assert ("**Applied" if is_applied else "someone who did not ask for it") in merged(bot, pull, "colleague")


class TestAfterwards:
    def test_the_receipt_credits_only_those_who_may_approve(self, bot, plan):
        (pull := plan()).approve("visitor")
        assert "visitor" not in merged(bot, pull)

    def test_a_failure_opens_a_revert_that_waits_for_a_merge(self, bot, repo, plan, cluster):
        pull, cluster.verdict = plan(), "failed"
        receipt, revert = merged(bot, pull), repo.pulls[-1]
        assert receipt.startswith("**Failed")
        assert f"Planned in #{revert.number}" in receipt
        assert (on_branch(repo, revert, VALUES), revert.state, len(cluster.executed)) == (example()[VALUES], "open", 1)
        assert "no revert to propose" in merged(bot, revert)

    def test_live_data_stays_out_of_a_public_repository(self, bot, repo, plan):
        repo.private = False
        receipt = merged(bot, plan())
        assert receipt.startswith("**Applied")
        assert "Seen live" not in receipt
        assert "Seen live" in json.dumps(bot.audited("apply"))

    def test_a_public_receipt_names_no_object_that_was_found_live(self, bot, repo, plan, monkeypatch):
        found = CheckResult(name="Port 80 of Service/unlisted serves Ingress/admin", status="skipped", detail="")
        monkeypatch.setattr(applying, "verify", lambda *_, **__: ("ok", [found]))
        repo.private = False
        receipt = merged(bot, plan())
        assert receipt.startswith("**Applied, and verified in part")
        assert "unlisted" not in receipt
        assert "unlisted" in json.dumps(bot.audited("apply"))

    def test_what_cannot_be_verified_is_not_called_verified(self, bot, plan):
        pull = plan("set log_retention_days=30 in terraform/environments/staging.tfvars")
        assert merged(bot, pull).startswith("**Not verified")
