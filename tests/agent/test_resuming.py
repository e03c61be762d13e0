"""A question whose job is run again, here because the model's service was overloaded."""

from dataclasses import replace

import anyio
import pytest

from mergeops.contracts.workspace import Workspace
from mergeops.core.environments import Environments
from mergeops.core.errors import TransientError
from mergeops.flows.answer import answer_question
from mergeops.repo.playbooks import load_playbooks
from mergeops.repo.snapshot import Snapshot
from mergeops.store.conversations import Question
from tests.agent.test_loop import ANSWER, RETENTION
from tests.fakes.anthropic import call, calls, error, say
from tests.fakes.git import GitRepo

# The header stops the SDK's own quick retries.
OVERLOADED = error(529, "overloaded_error", "Overloaded", {"x-should-retry": "false"})
QUESTION = Question(key="t/1", thread="t", asker="maintainer", text="How large is the pool?")


def test_an_overloaded_model_is_waited_for_and_no_turn_is_paid_twice(bot, issue, model):
    model.script(call("list"), OVERLOADED, ANSWER)
    assert bot.ask(issue, RETENTION).startswith("14 days")
    assert [len(each["messages"]) for each in model.requests] == [1, 3, 3]


def test_the_command_line_does_not_wait(cli, checkout, model):
    checkout.commit({"a.yaml": "pool: 1\n"})
    model.script(OVERLOADED)
    asked = cli("ask", "--repo", checkout.path, QUESTION.text)
    assert asked.code == 3 and "Overloaded" in asked.out and "pool: 1" in asked.out


def test_a_turn_that_was_stored_with_a_redaction_is_never_sent_back(bot, issue, model):
    model.script(calls(say(f"The key is {model.api_key}."), call("list")), OVERLOADED, ANSWER)
    assert bot.ask(issue, RETENTION).startswith("14 days")
    assert [len(each["messages"]) for each in model.requests] == [1, 3, 1]


@pytest.fixture
def attempt(bot):
    def run(checkout):
        services = bot.services
        main = Snapshot.local(checkout.path, services.redactor)
        workspace = Workspace(main, Environments(), load_playbooks(main))
        return anyio.run(answer_question, services, QUESTION, workspace, workspace.config, (), True)

    return run


def test_a_changed_prompt_starts_it_over_and_the_cost_still_counts(attempt, checkout, model):
    checkout.commit({"a.yaml": "pool: 1\n"})
    model.script(replace(call("list"), output_tokens=10_000), OVERLOADED, say("It is 1 [a.yaml:1]."))
    with pytest.raises(TransientError):
        attempt(checkout)
    checkout.commit({"playbooks/pools.md": "---\ndescription: Pools\n---\nLook.\n"})
    answer = attempt(checkout)
    assert answer.status == "answered" and answer.cost_usd > 0.1


def test_after_a_force_push_it_starts_over_on_what_is_there_now(attempt, checkout, model, tmp_path):
    checkout.commit({"a.yaml": "pool: 1\n"})
    model.script(call("list"), OVERLOADED, say("It is 2 [a.yaml:1]."))
    with pytest.raises(TransientError):
        attempt(checkout)
    rewritten = GitRepo(tmp_path / "rewritten")
    head = rewritten.commit({"a.yaml": "pool: 2\n"})
    answer = attempt(rewritten)
    assert (answer.status, answer.commit) == ("answered", head)
    assert "pool: 2" in model.first_message(-1)
