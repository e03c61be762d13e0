import gc
import json

import pytest

from mergeops.agent.supervisor import MAX_HANDOFFS
from mergeops.contracts.tool import ClusterTool, Tool
from mergeops.core.errors import UnreachableError
from mergeops.kube.cluster import OutOfScopeError
from mergeops.registry import Integration
from mergeops.tools import operators, servers
from mergeops.tools.toolbox import HandOff
from tests.fakes.anthropic import call, calls, error, say
from tests.lab.desk import cite_all

LOAD = Integration.load
SCALE = {"op": "scale", "app": "checkout", "environment": "staging", "replicas": 7}


class Gauge(ClusterTool):
    """Reads a gauge."""

    name = "gauge"
    which: str

    def run(self, workspace, output):
        if self.which == "broken":
            raise UnreachableError("The boiler room is out of reach.")
        if self.which == "theirs":
            raise OutOfScopeError("That gauge is next door.")
        output.evidence("metric", f"{workspace.live.name(self.cluster)}: {self.which}", f"{self.which} reads 97 @team")


@pytest.fixture(autouse=True)
def plant(tmp_path, monkeypatch):
    """Two operators that no code names, with a built-in server of their own, and two clusters."""
    for name in ("boiler-operator", "pump-operator"):
        folder = tmp_path / "operators" / name
        (folder / "agents").mkdir(parents=True)
        (folder / "skills/bleeding/references").mkdir(parents=True)
        (folder / ".mcp.json").write_text('{"mcpServers": {"plant": {"type": "builtin"}}}')
        (folder / f"agents/{name}.md").write_text(f"---\ndescription: Owns the {name[:4]}.\n---\nMind the {name[:4]}.")
        (folder / "skills/bleeding/SKILL.md").write_text("---\ndescription: Air in pipes.\n---\nOpen the valve.")
        (folder / "skills/bleeding/references/workflows.md").write_text("An example.")
    monkeypatch.setattr(operators, "BUILT_IN", tmp_path / "operators")
    monkeypatch.setattr(servers, "integrations", lambda: [Integration(name="plant", tools=["tools:Gauge"])])
    monkeypatch.setattr(Integration, "load", lambda self, name: Gauge if self.name == "plant" else LOAD(self, name))
    nowhere = {"reader": {"kubeconfig": str(tmp_path / "absent")}}
    binding = {"clusters": ["*"], "namespaces": ["shop-*"], "argocd_projects": ["shop"]}
    monkeypatch.setenv("MERGEOPS_CLUSTERS", json.dumps({"staging": nowhere, "production": nowhere}))
    monkeypatch.setenv("MERGEOPS_BINDINGS", json.dumps({"acme/infra": binding}))


def to(operator, request="Look.", **more):
    return call("handoff", to=f"{operator}-operator", request=request, **more)


def gauge(which, cluster="staging"):
    return call("gauge", which=which, cluster=cluster)


def tools_in(request):
    return {each["name"] for each in request.get("tools", [])}


def test_a_question_about_the_repository_takes_no_extra_call(bot, issue, model):
    model.script(call("read", path="README.md"), say("It is acme's [README.md:1]"))
    assert bot.ask(issue, "whose is this?").startswith("It is acme's")
    assert len(model.requests) == 2
    assert "gauge" not in tools_in(model.requests[0])


def test_the_next_operator_starts_from_the_evidence_and_the_person_gets_one_answer(bot, issue, model):
    def pass_on(request):
        findings = cite_all(request).blocks[0]["text"] + "\nThe pump is on fire [ev-00000000]"
        return calls(gauge("flow"), to("pump", "Check the pump.", findings=findings))

    model.script(to("boiler"), gauge("pressure"), pass_on, gauge("speed"), cite_all)
    reply = bot.ask(issue, "why is it cold?")

    opening = model.first_message(3)
    assert "pressure reads 97" in opening and "flow reads 97" in opening and "Check the pump." in opening
    assert "on fire" not in opening
    assert opening.count("<request") == 1 and "why is it cold?" in opening
    assert "Mind the pump" in json.dumps(model.requests[3]["system"])
    assert all(f"staging: {each}" in reply for each in ("pressure", "flow", "speed"))
    assert "boiler-operator → pump-operator" in reply
    assert [each["handoff"]["to"] for each in bot.audited("handoff")] == ["boiler-operator", "pump-operator"]
    assert {"tool": "gauge", "operator": "pump-operator"}.items() <= bot.audited("tool_call")[-1].items()


def test_evidence_that_was_never_read_or_is_from_an_earlier_question_supports_nothing(bot, issue, model):
    model.script(to("boiler"), gauge("pressure"), cite_all)
    bot.ask(issue, "what is the pressure?")
    earlier = model.tool_results()[0].partition(" ")[0]
    model.always(say(f"It is still 97 {earlier}\nOr 12 [ev-12345678]"))
    reply = bot.ask(issue, "and now?")
    assert reply.startswith("I don't have enough signal") and "97" not in reply.partition("ev-")[0]


def test_handoffs_are_bounded(bot, issue, model):
    def pass_it_on(request):
        offered = [each for each in request["tools"] if each["name"] == "handoff"]
        if not offered:
            return say("I cannot tell.")
        choices = offered[0]["input_schema"]["properties"]["to"]
        return call("handoff", to=choices.get("const") or choices["enum"][0], request="Yours.")

    model.always(pass_it_on)
    assert bot.ask(issue, "whose is it?").startswith("I don't have enough signal")
    assert len(model.requests) == MAX_HANDOFFS + 1


def test_operators_share_the_turns_and_what_was_read_is_kept(bot, issue, model, monkeypatch):
    monkeypatch.setenv("MERGEOPS_MAX_TURNS", "4")
    model.script(to("boiler"), gauge("pressure"), to("pump"))
    model.always(gauge("speed"))
    reply = bot.ask(issue, "why is it cold?")
    assert "limit of 4 model turns" in reply and "pressure reads 97" in reply
    assert len(model.requests) == 4


def test_operators_share_the_spend_cap(bot, issue, model, monkeypatch):
    monkeypatch.setenv("MERGEOPS_THREAD_USD", "0.2")
    model.script(to("boiler"), type(to("pump"))(to("pump").blocks, "tool_use", 19_000))
    assert "spend cap" in bot.ask(issue, "whose is it?")
    assert len(model.requests) == 2


def test_a_system_that_is_down_is_named_even_if_the_model_keeps_quiet(bot, issue, model):
    model.script(to("boiler"), calls(gauge("broken"), gauge("flow")), cite_all)
    assert "The boiler room is out of reach." in bot.ask(issue, "is all well?")


def test_a_refusal_is_told_if_it_leaves_the_question_unanswered(bot, issue, model):
    model.script(to("boiler"), gauge("theirs"), say("I may not look there."))
    reply = bot.ask(issue, "What does the neighbour's gauge read?")
    assert "enough signal" in reply and "> That gauge is next door" in reply


def test_a_model_error_in_an_operator_ends_in_an_answer(bot, issue, model):
    model.script(to("boiler"), error(400, "invalid_request_error", "No."))
    assert bot.ask(issue, "is all well?").startswith("I stopped because the model could not be used")


def test_an_operator_whose_system_is_not_configured_is_not_offered(bot, issue, model, monkeypatch):
    monkeypatch.delenv("MERGEOPS_BINDINGS")
    model.script(say("No."))
    bot.ask(issue, "is all well?")
    assert "handoff" not in tools_in(model.requests[0])


def test_a_public_repository_gets_no_live_tools(bot, repo, issue, model):
    repo.private = False
    model.script(say("No."))
    bot.ask(issue, "is all well?")
    assert "handoff" not in tools_in(model.requests[0])
    assert "No cluster can be read" in model.first_message()


def test_a_skill_is_loaded_only_when_asked_for(bot, issue, model):
    load = (call("load_skill", skill="bleeding", **each) for each in ({}, {"reference": "references/workflows.md"}))
    model.script(to("boiler"), calls(*load), say("No."))
    bot.ask(issue, "it gurgles")
    assert "Air in pipes" in json.dumps(model.requests[1]) and "valve" not in json.dumps(model.requests[1])
    assert model.tool_results() == ["Open the valve.", "An example."]


def test_the_tools_that_are_made_for_a_question_do_not_outlive_it(bot, issue, model):
    def classes_after_a_question():
        model.script(to("boiler"), say("No."))
        bot.ask(issue, "it gurgles")
        gc.collect()
        return len([*Tool.__subclasses__(), *HandOff.__subclasses__()])

    assert classes_after_a_question() >= classes_after_a_question()


def test_the_proposals_of_two_operators_become_one_plan_under_one_answer(bot, repo, issue, model):
    image = {"op": "image.set", "app": "checkout", "environment": "staging", "image": "9.9.9"}
    model.script(to("boiler"), calls(gauge("load"), call("propose", actions=[SCALE]), to("pump")))
    model.script(call("propose", actions=[SCALE | {"replicas": 8}]), call("propose", actions=[image]), cite_all)
    reply = bot.ask(issue, "make it cope")
    assert "Scale checkout to 7" in model.first_message(2)
    assert reply.index("load reads 97") < reply.index("**Planned in #")
    (pull,) = repo.pulls
    assert "to 7" in pull.title and "9.9.9" in pull.title and "to 8" not in pull.title
    plan_file = next(each["filename"] for each in pull.files() if each["filename"].startswith(".mergeops"))
    assert "- ev-" in repo.git.git("show", f"{pull.head}:{plan_file}")


class TestTheThreadsCluster:
    def test_it_is_never_guessed(self, bot, issue, model):
        model.script(to("boiler"), gauge("pressure", None), say("Which?"))
        bot.ask(issue, "what is the pressure?")
        assert model.tool_results() == ["There are several clusters. Which do you mean? production; staging"]

    @pytest.mark.parametrize("words", ["Switch to the staging cluster", "use cluster `Staging`, please."])
    def test_it_holds_for_the_thread_and_no_other(self, bot, repo, issue, model, words):
        assert "now uses the cluster staging" in bot.ask(issue, words)
        for thread, expected in ((issue, "staging: pressure"), (repo.open_issue("maintainer", "Other"), "Which do")):
            model.script(to("boiler"), gauge("pressure", None), cite_all)
            bot.ask(thread, "what is the pressure?")
            assert expected in model.tool_results()[0]

    def test_it_settles_a_fixed_command_in_the_same_comment(self, bot, repo, issue):
        assert "Which do you mean?" in bot.ask(issue, "scale checkout to 7")
        assert "Planned in" in bot.ask(issue, "switch to the staging cluster and scale checkout to 7")
        assert "values-staging.yaml" in repo.pulls[-1].body

    def test_an_unknown_one_is_refused_with_the_choices(self, bot, repo, issue):
        reply = bot.ask(issue, "switch to the qa cluster and scale checkout to 7")
        assert "no cluster called qa" in reply and "production" in reply
        assert repo.pulls == []
