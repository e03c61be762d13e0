import pytest

from tests.fakes.anthropic import call, say

STAGING = "terraform/variables/staging/pool.tfvars"
GROW = "Grow the staging pool disk to 500 GB"
WRONG_KEY = call("propose", actions=[{"op": "value.set", "path": STAGING, "key": "pool_max", "value": "500"}])
SCALE = call("propose", actions=[{"op": "scale", "app": "checkout", "environment": "staging", "replicas": 5}])


@pytest.fixture
def plan(cli, checkout):
    checkout.commit({STAGING: 'pool_max = 4\nzones = ["a"]\n'})
    return lambda *arguments: cli("plan", "--repo", checkout.path, *arguments)


def test_the_preview_has_the_text_diff_and_the_last_words_reach_the_command_line(plan, model):
    model.script(WRONG_KEY, say("Do not merge this: I set the node count, not the disk size."))
    assert plan(GROW).out.startswith("The model says: Do not merge this")
    assert "-pool_max = 4\n+pool_max = 500" in model.tool_results()[0].replace("- ", "-").replace("+ ", "+")
    assert model.requests[0]["model"] == "claude-sonnet-5-5"


def test_the_preview_names_the_environments_and_the_last_words_reach_the_thread(bot, issue, model):
    model.script(SCALE, say("I took that to mean staging."))
    reply = bot.ask(issue, "give checkout five pods")
    assert "Environments: staging." in model.tool_results()[0]
    assert reply.startswith("I took that to mean staging.") and "Planned in #" in reply


def test_a_withdrawn_proposal_makes_no_plan(plan, model):
    model.script(WRONG_KEY, call("withdraw"), say("I found no setting for the disk size."))
    finished = plan(GROW)
    assert finished.code == 2 and "proposed no change. I found no setting" in finished.err


def test_it_can_remove_a_key_and_add_to_a_list(plan, model):
    actions = [
        {"op": "value.remove", "path": STAGING, "key": "pool_max"},
        {"op": "value.append", "path": STAGING, "key": "zones", "value": "b"},
    ]
    model.script(call("propose", actions=actions), say("Done."))
    assert plan("--json", "Drop the cap, and add zone b").json["actions"] == actions
    assert 'zones = ["a", "b"]' in model.tool_results()[0]


def test_a_secret_is_not_added_to_a_list(cli, checkout, model):
    checkout.commit({"values.yaml": "env:\n  - {name: A, value: b}\n"})
    added = {"op": "value.append", "path": "values.yaml", "key": "env", "value": "{name: DB_PASSWORD, value: x9Kq2mZ7}"}
    model.script(call("propose", actions=[added]), say("I cannot."))
    assert cli("plan", "--repo", checkout.path, "Add the password").code == 2
    assert "never holds a secret's value" in model.tool_results()[0]


class TestAFixedCommand:
    def test_that_names_no_app_goes_to_the_model(self, bot, issue, model):
        model.script(SCALE, say("Done."))
        assert "Scale checkout to 5 in staging" in bot.ask(issue, "scale payments to 5 in staging")

    def test_that_names_no_file_goes_to_the_model(self, plan, model):
        model.script(WRONG_KEY, say("Done."))
        assert plan("--json", "set pool_max=500 in staging").json["edited_files"] == [STAGING]

    def test_that_is_ambiguous_gets_its_choices(self, bot, issue, model):
        assert "Which do you mean?" in bot.ask(issue, "scale checkout to 5")
        assert not model.requests


def test_with_no_cluster_operators_are_offered_only_for_changes(cli, checkout, plan, model):
    model.always(say("I don't have enough signal."))
    cli("ask", "--repo", checkout.path, "Are the traces arriving?")
    plan(GROW)
    question, change = model.requests
    assert "handoff" not in [each["name"] for each in question["tools"]]
    assert "hand them only changes, and no questions: app-operator" in change["system"][0]["text"]
