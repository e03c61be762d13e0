"""A plan's life over several runs. The Action verifies what others deploy, and applies nothing itself."""

import json

import pytest

from mergeops.contracts.results import CheckResult
from mergeops.flows import applying, check_plan
from tests.samples import example

VALUES = "charts/checkout/values-staging.yaml"
SCALE = "scale checkout to 5 in staging"
CONFIG = ".github/mergeops.yaml"


class Cluster:
    def __init__(self):
        self.verdict, self.looks = "ok", 0

    def verify(self, checks, *_, **__):
        self.looks += 1
        return self.verdict, [CheckResult(name=each.name, status=self.verdict, detail="Seen live.") for each in checks]


@pytest.fixture
def cluster(monkeypatch, tmp_path):
    """The settings give an applier, as those of a server would."""
    identity = {"kubeconfig": str(tmp_path / "absent")}
    both = {"reader": identity, "applier": identity}
    binding = {"clusters": ["*"], "namespaces": ["shop-*"], "argocd_projects": ["shop"]}
    monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"staging": both, "production": both}))
    monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": binding}))
    seen = Cluster()
    monkeypatch.setattr(applying, "verify", seen.verify)
    for name in ("preflight", "execute"):
        monkeypatch.setattr(applying, name, lambda *_: pytest.fail("the Action must run no step"))
    return seen


def planned(runner, issue, request=SCALE):
    assert (reply := runner.ask(issue, request)).startswith("**Planned in #"), reply
    return issue.repo.pulls[-1]


def checks(repo):
    return [(run["name"], run["head_sha"], run["conclusion"]) for run in repo.check_runs]


def test_with_no_settings_a_plan_is_opened_checked_and_reviewed_in_one_run_and_reported_once(runner, repo, issue):
    repo.private = False
    runner.succeeds(asked := issue.comment("maintainer", f"/mergeops {SCALE}"))
    (pull,), head = repo.pulls, repo.pulls[0].head
    runner.succeeds(asked)
    assert checks(repo) == [("mergeops/plan", head, "success"), ("mergeops/review", head, "success")]
    assert (len(repo.pulls), pull.head, len(issue.replies)) == (1, head, 1)
    assert "applies it" not in pull.body
    assert all("need the mergeops server" in text for text in (pull.body, issue.replies[0]))

    runner.succeeds(merged := pull.merge("maintainer", "squash"))
    runner.succeeds(merged)
    (receipt,) = pull.replies
    assert receipt.startswith("**Not verified:**")
    assert "can see nothing that shows it to be live" in receipt
    assert "need the mergeops server" in receipt
    assert "To try again" not in receipt
    assert issue.replies[-1].startswith("**Not verified:**")
    assert (len(issue.replies), len(repo.check_runs)) == (2, 2)


def test_re_runs_make_up_for_a_refused_pull_request_and_then_for_its_checks(runner, github, repo, issue):
    asked = issue.comment("maintainer", f"/mergeops {SCALE}")
    github.fail("POST", "/pulls$", status=403)
    assert runner(asked).code == 3
    github.fail("POST", "/check-runs$", status=403)
    assert runner(asked).code == 3
    runner.succeeds(asked)
    (pull,) = repo.pulls
    assert sorted(repo.branches) == ["main", pull.branch]
    assert [reply[:9] for reply in issue.replies] == ["I could n", "**Planned"]
    assert [verdict for name, _, verdict in checks(repo) if name == "mergeops/plan"] == ["failure", "success"]


def test_later_runs_replan_and_cancel_it(runner, repo, issue):
    pull = planned(runner, issue)
    repo.roles["colleague"] = "write"
    repo.push(example(VALUES, "replicaCount: 1", "replicaCount: 2"))
    assert runner.ask(pull, "replan", "colleague").startswith(f"**Planned in #{pull.number}")
    assert "Asked for by `colleague` `maintainer` in #1" in pull.body
    assert "`2` → `5`" in pull.body
    assert checks(repo)[-2:] == [("mergeops/plan", pull.head, "success"), ("mergeops/review", pull.head, "success")]
    assert "is cancelled" in runner.ask(issue, "cancel")
    assert (pull.state, repo.branches) == ("closed", ["main"])


def test_a_persons_closing_of_it_is_reported_but_not_the_apps_own_or_an_imitations(as_app, github, repo, issue):
    pull = planned(as_app, issue)
    assert [name for name, *_ in checks(repo)] == ["mergeops/plan"]
    as_app.succeeds(pull.close(f"{github.app_slug}[bot]"))
    assert len(issue.replies) == 1

    from_fork = repo.open_pull("maintainer", "Imitation", {"a.txt": "a\n"}, pull.body, fork=True)
    from_fork.branch = pull.branch
    by_reader = repo.open_pull_from(pull.branch, "reader", "Imitation", pull.body)
    assert "no open plan" in as_app.ask(issue, "cancel")
    by_reader.close("reader")

    pull.edit(state="open")
    as_app.succeeds(pull.close("maintainer"))
    assert "is cancelled" in issue.replies[-1]
    assert repo.branches == ["main"]


class TestWithClusters:
    def test_what_argo_cd_deploys_is_verified_and_no_applier_is_held(self, runner, repo, issue, cluster, monkeypatch):
        may_write, dry_run = [], check_plan.dry_run

        def watched(steps, clusters, run):
            may_write.append(clusters.can_write("staging"))
            return dry_run(steps, clusters, run)

        monkeypatch.setattr(check_plan, "dry_run", watched)
        pull = planned(runner, issue)
        assert repo.check_runs[0]["conclusion"] == "neutral"
        assert "need the mergeops server" in repo.check_runs[0]["output"]["summary"]
        runner.succeeds(pull.merge("maintainer"))
        assert pull.replies[0].startswith("**Applied and verified:**")
        assert set(may_write) == {False}

    def test_a_step_is_left_to_the_command_line(self, runner, repo, issue, cluster, cli, monkeypatch):
        pull = planned(runner, issue, "sync checkout in staging")
        runner.succeeds(pull.merge("maintainer"))
        (receipt,) = pull.replies
        assert "Nothing was applied" in receipt
        assert "Left to do: Sync the Application checkout-staging" in receipt
        plan_id = pull.branch.removeprefix("mergeops/")
        assert f"`mergeops apply {plan_id}`" in receipt
        assert cluster.looks == 0

        monkeypatch.setattr(applying, "preflight", lambda *_: [])
        monkeypatch.setattr(
            applying, "execute", lambda steps, *_: [CheckResult(name=steps[0].op, status="ok", detail="")]
        )
        by_hand = cli("apply", plan_id, "--repo", repo.git.path, "--context", "staging", "--json").json
        assert (by_hand["status"], by_hand["checks"][1]["name"]) == ("ok", "argocd.sync")

    def test_a_failure_opens_one_checked_revert(self, runner, repo, issue, cluster):
        pull, cluster.verdict = planned(runner, issue), "failed"
        runner.succeeds(merged := pull.merge("maintainer"))
        runner.succeeds(merged)
        _, revert = repo.pulls
        assert [name for name, head, _ in checks(repo) if head == revert.head] == ["mergeops/plan", "mergeops/review"]
        assert (cluster.looks, len(pull.replies)) == (1, 1)

    def test_an_edited_plan_is_refused_whatever_its_check_runs_say(self, runner, repo, issue, cluster):
        pull = planned(runner, issue)
        pull.push(example(VALUES, "replicaCount: 1", "replicaCount: 50"))
        repo.check_runs[0]["head_sha"] = pull.head
        runner.succeeds(pull.merge("maintainer"))
        assert pull.replies[0].startswith("**Refused:**")
        assert cluster.looks == 0

    @pytest.mark.parametrize(
        ("merger", "is_memo_kept", "outcome"),
        [("maintainer", False, "Refused"), ("colleague", True, "Applied")],
    )
    def test_the_second_person_rule(self, runner, repo, issue, cluster, merger, is_memo_kept, outcome):
        repo.roles["colleague"] = "write"
        repo.push({CONFIG: example()[CONFIG] + "approval: {second_person: low}\n"})
        pull = planned(runner, issue)
        pull.body = pull.body.replace("\n", "\r\n") if is_memo_kept else "Rewritten."
        runner.succeeds(pull.merge(merger))
        assert pull.replies[0].startswith(f"**{outcome}")
