import pytest

from mergeops.contracts.results import CheckResult
from mergeops.core.settings import Settings
from mergeops.flows.planning import server_scope
from tests.fakes.anthropic import call, say
from tests.samples import example

VALUES = "charts/checkout/values-staging.yaml"
SCALE = "scale checkout to 5 in staging"


@pytest.fixture(autouse=True)
def example_checkout(checkout, monkeypatch):
    checkout.commit(example())
    monkeypatch.chdir(checkout.path)


def test_a_plan_with_no_cluster_leaves_a_branch_and_the_work_tree_alone(cli, checkout):
    (checkout.path / VALUES).write_text("unsaved\n")
    result = cli("plan", SCALE, "--json")
    plan = result.json
    assert (result.code, plan["risk"]["level"], plan["base_commit"]) == (0, "medium", checkout.head)
    assert plan["changes"][0]["fields"][0].items() >= {"path": "spec.replicas", "before": 1, "after": 5}.items()
    assert "not done" in plan["dry_run"][0]["detail"]
    assert checkout.git("diff", "--name-only", "main", plan["branch"]).split() == [
        f".mergeops/plans/{plan['id']}.yaml",
        VALUES,
    ]
    assert checkout.git("status", "--short") == f" M {VALUES}"


def test_exit_codes(cli, checkout, tmp_path):
    (tmp_path / "actions.yaml").write_text("- {op: kubernetes.delete, kind: ns, name: shop}\n")
    denied = cli("plan", "--actions", tmp_path / "actions.yaml", "--json")
    assert (denied.code, denied.json["risk"]["denied"], denied.json["branch"]) == (1, True, None)
    unclear = cli("plan", "scale checkout to 5", "--json")
    assert (unclear.code, unclear.json["choices"]) == (2, ["checkout in production", "checkout in staging"])
    nothing = cli("plan", "scale checkout to 1 in staging")
    assert (nothing.code, nothing.out.startswith("Nothing would change")) == (0, True)
    assert "scale NAME to N" in cli("plan", "make it faster").err
    assert checkout.git("branch", "--list", "mergeops/*") == ""


def test_a_misspelt_context_is_not_taken_for_a_cluster_out_of_reach(cli, tmp_path, monkeypatch):
    (tmp_path / "kubeconfig").write_text("contexts: [{name: staging}]\n")
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "kubeconfig"))
    result = cli("plan", SCALE, "--context", "stagign", "--json")
    assert (result.code, result.json["choices"]) == (2, ["staging"])


def test_a_failed_dry_run_does_not_invite_a_merge(cli, monkeypatch):
    failed = CheckResult(name="Sync", status="failed", detail="No.")
    monkeypatch.setattr("mergeops.flows.plan_locally.dry_run", lambda *_: [failed])
    result = cli("plan", SCALE)
    assert (result.code, "do not merge" in result.out) == (1, True)


def test_a_free_form_request_goes_to_the_model_and_is_built_once(cli, model, plans_built):
    action = {"op": "scale", "app": "catalog", "environment": "prod", "replicas": 8}
    model.script(call("propose", actions=[action]), say("Done."))
    assert cli("plan", "double the catalog in prod").out.startswith("Scale catalog to 8 in prod: high risk")
    assert len(plans_built) == 1


class TestApply:
    @pytest.fixture
    def plan(self, cli):
        return cli("plan", SCALE, "--json").json

    def verdict(self, cli, plan):
        result = cli("apply", plan["id"], "--json")
        return result.code, result.json["status"], result.json["checks"][0]["detail"]

    def test_a_plan_that_is_not_on_the_default_branch_is_refused(self, cli, checkout, plan):
        checkout.git("switch", plan["branch"])
        assert self.verdict(cli, plan)[:2] == (1, "refused")

    @pytest.mark.parametrize(
        "commands",
        [["merge --no-ff -m Merge {}"], ["merge --squash {}", "commit -m Squash"], ["cherry-pick {}"]],
        ids=["merge", "squash", "rebase"],
    )
    def test_any_merge_counts_and_with_no_cluster_it_is_pending(self, cli, checkout, plan, commands):
        checkout.commit({"README.md": "Meanwhile\n"})
        for command in commands:
            checkout.git(*command.format(plan["branch"]).split())
        code, status, approval = self.verdict(cli, plan)
        assert (code, status) == (3, "pending")
        assert "on the default branch as planned" in approval

    @pytest.mark.parametrize(
        ("path", "old", "new"), [(VALUES, ": 5", ": 50"), (None, "expires_at: '20", "expires_at: '21")]
    )
    def test_content_that_is_not_what_was_planned_is_refused(self, cli, checkout, plan, path, old, new):
        path = path or f".mergeops/plans/{plan['id']}.yaml"
        checkout.git("merge", "--squash", plan["branch"])
        assert old in (checkout.path / path).read_text()
        checkout.commit({path: (checkout.path / path).read_text().replace(old, new)})
        assert self.verdict(cli, plan)[:2] == (1, "refused")

    def test_a_plan_from_a_server_with_no_clusters_is_accepted(self, cli, checkout, monkeypatch):
        with monkeypatch.context() as patch:
            no_clusters = server_scope(Settings(), "acme/infra", is_private=True)
            patch.setattr("mergeops.flows.plan_locally.local_scope", lambda *_: no_clusters)
            plan = cli("plan", SCALE, "--json").json
        assert not plan["delivery"]
        checkout.git("merge", plan["branch"])
        assert "on the default branch as planned" in self.verdict(cli, plan)[2]

    def test_a_second_failure_names_the_same_revert(self, cli, checkout, plan, monkeypatch):
        failed = CheckResult(name="Sync", status="failed", detail="No.")
        monkeypatch.setattr("mergeops.flows.applying.preflight", lambda *_: [failed])
        checkout.git("merge", plan["branch"])
        assert {cli("apply", plan["id"], "--json").json["revert"] for _ in range(2)} == {
            f"mergeops/revert-{plan['id']}"
        }
