"""Plans that the released commit wrote still mean the same, pass their check, and are applied."""

import json

import pytest
import yaml

from mergeops.apply import merged_plan
from mergeops.apply.approval import judge_content
from mergeops.apps.comparison import Comparison
from mergeops.core.settings import load_settings
from mergeops.flows.planning import catalog_at, local_scope, server_scope
from mergeops.plans.plan import plan_path
from mergeops.repo.config import load_config
from mergeops.repo.snapshot import Snapshot
from mergeops.secrets.redactor import Redactor
from tests.fakes.git import GitRepo
from tests.fakes.kubernetes import FakeKubernetes
from tests.released.conftest import WHILE_PLANS_ARE_OPEN
from tests.released.restore import FIXTURES, restore_history, restore_repo
from tests.tools.plugins.conftest import CdnPlugin

PLANS = FIXTURES / "plans"
MADE_BY_THE_SERVER = list(yaml.safe_load((FIXTURES.parent / "writer/plans.yaml").read_text()))


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    git = GitRepo(tmp_path_factory.mktemp("released"))
    restore_history(git, PLANS)
    return git


@pytest.fixture
def cdn(tmp_path, monkeypatch):
    return CdnPlugin(tmp_path, monkeypatch)


@pytest.fixture
def scope(bind_clusters, cdn, tmp_path):
    """The scope of a server whose staging cluster holds what it held when the plans were made."""
    with FakeKubernetes(paging_required=False) as staging:
        staging.add(*json.loads((PLANS / "cluster.json").read_text()))
        bind_clusters(staging.cluster(tmp_path).model_dump(mode="json", exclude_unset=True))
        yield server_scope(load_settings(), "acme/infra", is_private=True)[0]


def assert_stands(history, plan_id, scope):
    main = Snapshot.local(history.path, Redactor())
    base = catalog_at(load_settings(), main, load_config(main))
    head = base.at(base.tree.at(main.at(f"mergeops/{plan_id}")))
    found = merged_plan.rederive(Comparison(base, head), plan_path(plan_id), scope, WHILE_PLANS_ARE_OPEN.date())

    # These come first because their failure shows what has changed.
    assert found.claimed.base_commit == main.commit
    assert found.derived.delivery == found.claimed.delivery
    assert found.derived.checks == found.claimed.checks
    assert changed_fields(found.derived) == changed_fields(found.claimed)

    assert found.derived.digest == found.claimed.digest
    assert judge_content(found, scope, WHILE_PLANS_ARE_OPEN) is None


def changed_fields(plan):
    return [
        (change.app, change.environment, change.cluster, change.name, field.path, field.before, field.after)
        for change in plan.changes
        for field in change.fields
    ]


@pytest.mark.parametrize("plan_id", MADE_BY_THE_SERVER)
def test_a_plan_of_the_server_has_the_same_digest(history, plan_id, scope):
    assert_stands(history, plan_id, scope)


def test_a_local_plan_has_the_same_digest(history):
    assert_stands(history, "made-locally", local_scope(None)[0])


def test_a_plan_of_a_server_with_no_clusters_has_the_same_digest(history):
    assert_stands(history, "made-with-no-clusters", server_scope(load_settings(), "acme/infra", is_private=True)[0])


@pytest.mark.usefixtures("unexpired")
class TestApplying:
    @pytest.fixture
    def merged(self, bot, github, bind_clusters):
        """Opens a plan's branch as a pull request, has it checked, merges it, and gives the receipt."""
        bind_clusters()
        repo = restore_repo(github, PLANS)

        def merge(plan_id):
            pull = repo.open_pull_from(f"mergeops/{plan_id}", "maintainer", "A plan")
            bot.deliver(pull.opened)
            bot.deliver(pull.merge("maintainer"))
            return pull.replies[-1]

        return merge

    def test_a_silence_is_created(self, merged, alertmanager):
        assert merged("alertmanager-silence").startswith("**Applied and verified")
        (silence,) = alertmanager.silences.values()
        matchers = {each["name"]: each["value"] for each in silence["matchers"]}
        assert matchers == {"alertname": "QueueIsLong", "namespace": "shop-staging"}

    def test_a_plugin_is_called(self, cdn, merged):
        assert merged("plugin-call").startswith("**Applied, by the plugin's word")
        assert cdn.calls == [["purge", {"zone": "eu", "options": {"version": "1.10"}}]]

    def test_a_new_chart_lands(self, merged):
        assert merged("helm-create-chart").startswith("**Merged")

    @pytest.fixture
    def applied_locally(self, cli, checkout):
        def apply(plan_id):
            restore_history(checkout, PLANS)
            checkout.git("merge", f"mergeops/{plan_id}")
            receipt = cli("apply", plan_id, "--repo", checkout.path, "--json").json
            assert "on the default branch as planned" in receipt["checks"][0]["detail"]
            return receipt["status"], [each["name"] for each in receipt["checks"][1:]]

        return apply

    def test_the_command_line_waits_for_a_cluster_to_sync_in(self, applied_locally):
        status, steps = applied_locally("made-locally")
        assert status == "pending"
        assert "checkout-staging" in steps[0]

    def test_the_command_line_adds_no_steps_to_a_plan_of_a_server_with_no_clusters(self, applied_locally):
        assert applied_locally("made-with-no-clusters") == ("pending", ["Verification"])
