import re

from mergeops.answers.questions.attempt import attempt
from tests.answers.test_questions import WORKLOAD
from tests.fakes.anthropic import say
from tests.harness import PROJECT
from tests.samples import example

REPLICAS = "how many replicas does catalog run in prod?"
OVERLAY = "apps/catalog/overlays/prod/kustomization.yaml"


def test_the_json_says_whether_an_answer_is_exact(cli, checkout):
    checkout.commit(example())
    exact, searched = (
        cli("ask", each, "--repo", checkout.path, "--json").json for each in (REPLICAS, f"why, {REPLICAS}")
    )
    assert (exact["exact"], exact["status"], exact["searched"]) == (True, "answered", ["get catalog replicas prod"])
    assert [(each["path"], each["start_line"]) for each in exact["citations"]] == [(OVERLAY, 11)]
    assert (searched["exact"], searched["status"], len(searched["citations"])) == (False, "search_results", 5)
    assert searched["citations"][0]["path"] == OVERLAY
    assert all(f"is `4` [{OVERLAY}:11]" in each["answer"] for each in (exact, searched))


def test_an_exact_answer_and_its_follow_up_call_no_model(bot, issue, model):
    reply = bot.ask(issue, REPLICAS)
    assert "is `4`" in reply and f"{OVERLAY}#L11" in reply and "model: none" in reply
    assert "replicas in staging is" in bot.ask(issue, "what about staging?")
    assert model.requests == []
    assert [each["tool"] for each in bot.audited("tool_call")] == ["get", "get"]


def test_the_model_gets_a_lead_in_its_first_message_and_may_cite_it(bot, issue, model):
    model.script(say(f"It runs 4 replicas [{OVERLAY}:11]."))
    reply = bot.ask(issue, "does catalog run enough replicas in prod for the sale?")
    assert f"replicas in production is `4` [{OVERLAY}:11]" in model.first_message()
    assert reply.startswith("It runs 4 replicas") and len(model.requests) == 1


def test_a_pull_request_that_changes_the_app_gets_no_exact_answer(bot, repo, model):
    pull = repo.open_pull("maintainer", "Scale up", example(OVERLAY, "count: 4", "count: 6"))
    model.script(say("Unclear."))
    bot.ask(pull, REPLICAS)
    assert model.requests


def test_a_question_about_one_tier_of_a_chart_leads_with_the_line_that_sets_it(cli, checkout):
    template = WORKLOAD.format(name="shop", replicas="{{ .Values.webTier.replicas }}", tag="1.0.0")
    checkout.commit(
        {
            "charts/shop/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
            "charts/shop/values.yaml": "webTier:\n  replicas: 2\n",
            "charts/shop/templates/web.yaml": template.partition("          resources:")[0],
        }
    )
    printed = cli("ask", "How many replicas does the shop web tier have?", "--repo", checkout.path).out
    assert "replicas is `2` [charts/shop/values.yaml:2]" in printed


def test_each_example_in_the_manual_is_exact(workspace_of):
    manual = (PROJECT / "docs/questions.md").read_text().partition("## Exact answers")[2].partition("\n## ")[0]
    rows = [line for line in manual.split("\n") if line.startswith('| "') and "The question before" not in line]
    questions, workspace = re.findall('"(.*?)"', "".join(rows)), workspace_of(example())
    assert len(questions) == 10
    assert [each for each in questions if not attempt([each], each, workspace).is_exact] == []
