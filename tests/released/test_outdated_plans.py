"""The released commit planned a new image for an app whose image an override file of Argo CD's really sets."""

import pytest

from tests.released.restore import FIXTURES, restore_history, restore_repo
from tests.released.test_replan import assert_needs_replan, failed_check, open_plan, refused_locally, refused_merge

pytestmark = pytest.mark.usefixtures("unexpired")

OUTDATED = FIXTURES / "outdated"


def test_the_server_asks_for_a_replan(bot, github, bind_clusters):
    bind_clusters()
    repo = restore_repo(github, OUTDATED)
    pull = open_plan(repo, "made-by-the-server")
    assert_needs_replan(failed_check(bot, repo, pull.opened))
    assert_needs_replan(refused_merge(bot, pull))


@pytest.mark.parametrize("plan_id", ["made-locally", "made-with-no-clusters"])
def test_the_command_line_asks_for_a_replan(cli, checkout, plan_id):
    restore_history(checkout, OUTDATED)
    assert_needs_replan(refused_locally(cli, checkout, plan_id))
