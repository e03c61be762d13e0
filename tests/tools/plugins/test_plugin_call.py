"""A tool that is not listed as read-only runs only from a merged plan."""

import json

import pytest
import yaml

from mergeops.apply.clusters import Clusters
from mergeops.apply.execute import execute
from mergeops.apply.plugins import Plugins
from mergeops.contracts.run import Run
from mergeops.plans.plugin_call import PluginCall
from mergeops.store.effects import INTERRUPTED
from mergeops.store.schema import effects
from tests.fakes.anthropic import call, calls, say
from tests.fakes.git import GitRepo
from tests.harness import files_in, stored_bytes
from tests.tools.processes import assert_all_ended

ARGUMENTS = {"zone": "eu", "options": {"on": None, "version": "1.10", "share": 0.5}}


def purge(arguments=ARGUMENTS, **changes):
    return {"op": "plugin.call", "plugin": "cdn", "server": "cdn", "tool": "purge", "arguments": arguments} | changes


@pytest.fixture
def repo(github):
    repo = github.add_repo("acme/infra", {"README.md": "The shop.\n"})
    repo.roles["maintainer"] = "write"
    return repo


@pytest.fixture
def propose(bot, issue, model):
    def propose(*actions):
        proposals = calls(*(call("propose", actions=[each]) for each in actions))
        model.script(call("handoff", to="cdn-operator", request="Purge."), proposals, say("Done."))
        return bot.ask(issue, "Please purge the cache")

    return propose


def merge(bot, pull):
    bot.deliver(pull.merge("maintainer"))
    return pull.replies[-1]


def test_it_runs_once_after_the_merge_with_exactly_the_planned_arguments(cdn, propose, bot, repo, model):
    assert propose(purge()).startswith("**Planned in")
    told = next(each["description"] for each in model.requests[-1]["tools"] if each["name"] == "propose")
    assert "plugin cdn, server cdn, tool purge: Empty a cache." in told and '"required": ["zone"]' in told
    assert "tool status" not in told
    (pull,) = repo.pulls
    plan = yaml.safe_load(repo.git.git("show", f"{pull.head}:.mergeops/plans/{pull.branch.split('/')[1]}.yaml"))
    assert (plan["actions"], plan["risk"]["level"]) == ([purge()], "high")
    assert (repo.check_runs[-1]["conclusion"], cdn.calls) == ("success", [])

    receipt = merge(bot, pull)
    assert cdn.calls == [["purge", ARGUMENTS]]
    assert receipt.startswith("**Applied, by the plugin's word") and "Purged eu as" in receipt and len(receipt) < 2500
    assert cdn.login not in receipt and cdn.login.encode() not in stored_bytes()
    assert_all_ended(cdn.notes / "pids")


@pytest.mark.parametrize(("zone", "reason"), [("locked", "purge failed"), ("die", "may or may not have taken effect")])
def test_a_failure_is_told(cdn, propose, bot, repo, zone, reason):
    propose(purge({"zone": zone}))
    receipt = merge(bot, repo.pulls[0])
    assert receipt.startswith("**Failed") and reason in receipt
    assert len(cdn.calls) == 1


def test_it_is_not_repeated_when_its_result_was_lost(cdn, bot, catalog_of):
    services, steps = bot.services, [PluginCall(**purge())]
    run = Run("purge", catalog_of({"README.md": "The shop."}), bool, Plugins(services.settings, services.redactor))
    (first,) = execute(steps, Clusters({}), run, services.effects)
    services.database.write(effects.update().values(result=None))
    (second,) = execute(steps, Clusters({}), run, services.effects)
    assert (first.status, second.status, second.detail) == ("ok", "failed", INTERRUPTED)
    assert len(cdn.calls) == 1


def test_the_model_is_told_what_is_wrong_with_a_call(cdn, propose, repo, model):
    wrong = {
        "'zone' is a required property": purge({}),
        "zone: 7 is not of type 'string'": purge({"zone": 7}),
        "has no tool flush": purge(tool="flush"),
        "no server other": purge(server="other"),
        "of the plugin other": purge(plugin="other"),
        "never holds a secret": purge({"zone": "eu", "options": {"password": "hunter2"}}),
        "longer than 50,000": purge({"zone": "e " * 25_000}),
    }
    propose(*wrong.values())
    assert [reason for reason, told in zip(wrong, model.tool_results(), strict=True) if reason not in told] == []
    assert (repo.pulls, cdn.calls) == ([], [])


@pytest.mark.parametrize("change", ["repos", "commit", "schema"])
def test_it_is_refused_if_the_plugin_is_no_longer_as_planned(cdn, propose, bot, repo, tmp_path, change):
    origin = GitRepo(tmp_path / "origin")
    cdn.configure(git=origin.path.as_uri(), commit=origin.commit(files_in(cdn.folder)), directory=None)
    propose(purge())
    if change == "repos":
        cdn.configure(repos=["acme/other"])
    elif change == "commit":
        cdn.configure(commit=origin.commit({"NEWS": "More."}))
    else:
        tool = {"name": "purge", "inputSchema": {"type": "object", "$ref": "file:///no/such/schema.json"}}
        (cdn.notes / "tools.json").write_text(json.dumps([tool]))
    receipt = merge(bot, repo.pulls[0])
    reasons = {"repos": "cannot be called from this", "commit": "no longer at the commit", "schema": "is unusable"}
    assert receipt.startswith("**Refused") and reasons[change] in receipt
    assert cdn.calls == []


def test_the_command_line_cannot_plan_it(cdn, cli, checkout, tmp_path):
    checkout.commit({"README.md": "The shop.\n"})
    (tmp_path / "actions.yaml").write_text(json.dumps([purge()]))
    done = cli("plan", "--actions", tmp_path / "actions.yaml", "--repo", checkout.path, "--json")
    assert (done.code, done.json["risk"]["reasons"]) == (1, ["The plugin cdn cannot be called from the command line."])
