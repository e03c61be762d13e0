"""A plan that has lost its digest is refused. It is called edited only if it was, and otherwise needs a replan."""

import pytest

from mergeops.plans.plan import plan_path
from tests.released.restore import FIXTURES, restore_history, restore_repo
from tests.samples import example

pytestmark = pytest.mark.usefixtures("unexpired")

PLANS = FIXTURES / "plans"
VALUES = "charts/checkout/values-staging.yaml"
# Each of these is a file, a text in it, and what replaces that text.
CHECKOUT_IS_DOUBLED = (
    "charts/checkout/templates/deployment.yaml",
    "{{ .Values.replicaCount }}",
    "{{ mul 2 .Values.replicaCount }}",
)
MAILER_IS_RENAMED = ("mailer/deployment.yaml", "metadata:\n  name: mailer", "metadata:\n  name: postman")
BANNER_IS_REWORDED = ("web/banner.yaml", "Welcome", "Closed")
FIFTY_REPLICAS = (VALUES, "replicaCount: 5", "replicaCount: 50")
A_COMMENT_IS_ADDED = (VALUES, "replicaCount: 5", "replicaCount: 5 # For the sale")


def replaced(git, revision, path, old, new):
    text = git.git("show", f"{revision}:{path}") + "\n"
    assert old in text
    return {path: text.replace(old, new, 1)}


def assert_needs_replan(refusal):
    assert "What it would deploy is no longer what was planned" in refusal
    assert "`/mergeops replan`" in refusal
    assert "`mergeops plan` again" in refusal
    assert "edited" not in refusal


def assert_called_edited(refusal):
    assert "it was edited" in refusal
    assert "no longer" not in refusal


def open_plan(repo, plan_id):
    return repo.open_pull_from(f"mergeops/{plan_id}", "maintainer", "A plan")


def failed_check(bot, repo, delivery):
    bot.deliver(delivery)
    run = [each for each in repo.check_runs if each["name"] == "mergeops/plan"][-1]
    assert run["conclusion"] == "failure"
    return run["output"]["summary"]


def refused_merge(bot, pull):
    bot.deliver(pull.merge("maintainer"))
    assert pull.replies[-1].startswith("**Refused")
    return pull.replies[-1]


def refused_locally(cli, checkout, plan_id, edit=None):
    checkout.git("merge", "--squash", f"mergeops/{plan_id}")
    checkout.commit(replaced(checkout, f"mergeops/{plan_id}", *edit) if edit else {})
    result = cli("apply", plan_id, "--repo", checkout.path, "--json")
    assert (result.code, result.json["status"]) == (1, "refused")
    return result.json["checks"][0]["detail"]


class TestReleasedPlansOnTheServer:
    @pytest.fixture
    def repo(self, github, bind_clusters):
        bind_clusters()
        return restore_repo(github, PLANS)

    @pytest.mark.parametrize(
        ("plan_id", "meanwhile"),
        [
            ("scale-argocd", CHECKOUT_IS_DOUBLED),
            ("edit-and-restart", MAILER_IS_RENAMED),
            ("kubernetes-apply", BANNER_IS_REWORDED),
        ],
    )
    def test_a_new_base_needs_a_replan(self, bot, repo, plan_id, meanwhile):
        pull = open_plan(repo, plan_id)
        repo.push(replaced(repo.git, "main", *meanwhile))
        assert_needs_replan(failed_check(bot, repo, pull.update_branch()))
        assert_needs_replan(refused_merge(bot, pull))

    @pytest.mark.parametrize(
        ("plan_id", "edit"),
        [
            ("scale-argocd", FIFTY_REPLICAS),
            ("edit-and-restart", (plan_path("edit-and-restart"), "name: worker", "name: another")),
        ],
    )
    def test_an_edit_is_called_one(self, bot, repo, plan_id, edit):
        pull = open_plan(repo, plan_id)
        assert_called_edited(failed_check(bot, repo, pull.push(replaced(repo.git, pull.head, *edit))))
        assert_called_edited(refused_merge(bot, pull))

    def test_an_edit_on_a_new_base_is_still_an_edit(self, bot, repo):
        pull = open_plan(repo, "scale-argocd")
        pull.push(replaced(repo.git, pull.head, *FIFTY_REPLICAS))
        repo.push(replaced(repo.git, "main", *CHECKOUT_IS_DOUBLED))
        assert_called_edited(refused_merge(bot, pull))


@pytest.mark.parametrize("plan_id", ["made-locally", "made-with-no-clusters"])
class TestReleasedPlansOnTheCommandLine:
    @pytest.fixture(autouse=True)
    def history(self, checkout):
        restore_history(checkout, PLANS)

    def test_a_new_base_needs_a_replan(self, cli, checkout, plan_id):
        checkout.commit(replaced(checkout, "main", *CHECKOUT_IS_DOUBLED))
        assert_needs_replan(refused_locally(cli, checkout, plan_id))

    @pytest.mark.parametrize("edit", [FIFTY_REPLICAS, A_COMMENT_IS_ADDED])
    def test_edited_lines_are_called_an_edit(self, cli, checkout, plan_id, edit):
        assert_called_edited(refused_locally(cli, checkout, plan_id, edit))

    def test_a_later_expiry_is_called_an_edit(self, cli, checkout, plan_id):
        edit = (plan_path(plan_id), "expires_at: '20", "expires_at: '21")
        assert_called_edited(refused_locally(cli, checkout, plan_id, edit))


class TestTodaysPlans:
    """These are made where their cluster is not known, so only the checksum can tell the cause."""

    @pytest.fixture
    def plan_id(self, cli, checkout):
        checkout.commit(example())
        plan = cli("plan", "scale checkout to 5 in staging", "--repo", checkout.path, "--json").json
        checkout.commit(example(*CHECKOUT_IS_DOUBLED))
        return plan["id"]

    def test_a_new_base_is_named_as_the_cause(self, cli, checkout, plan_id):
        refusal = refused_locally(cli, checkout, plan_id)
        assert_needs_replan(refusal)
        assert "something that it builds on has changed" in refusal

    def test_edited_lines_on_a_new_base_are_called_an_edit(self, cli, checkout, plan_id):
        assert_called_edited(refused_locally(cli, checkout, plan_id, FIFTY_REPLICAS))

    @pytest.mark.parametrize(("old", "new"), [("replicas: 5", "replicas: 6"), ("digest: sha256:", "digest: sha256:0")])
    def test_an_edited_file_on_a_new_base_is_called_an_edit(self, cli, checkout, plan_id, old, new):
        assert_called_edited(refused_locally(cli, checkout, plan_id, (plan_path(plan_id), old, new)))
