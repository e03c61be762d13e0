import pytest

from tests.fakes.anthropic import call, calls, error, refuse, say
from tests.harness import PROJECT
from tests.samples import dump, example

STAGING = "terraform/environments/staging.tfvars"
QUESTION = "what is the log retention in staging?"
RETENTION = {"question": QUESTION, "facts": "14", "citations": f"{STAGING}:4"}
UNKNOWABLE = {"question": "how many orders came in yesterday?", "refuse": True}
RIGHT = say(f"14 days [{STAGING}:4].")
DOWN = error(529, "overloaded_error", "Overloaded", {"x-should-retry": "false"})


@pytest.fixture
def evaluate(cli, checkout, tmp_path):
    checkout.commit(example())

    def run(questions, *options):
        (tmp_path / "evals.yaml").write_text(dump(questions))
        return cli("eval", tmp_path / "evals.yaml", "--repo", checkout.path, *options)

    return run


def outcomes(result):
    return [(each["verdict"], *each["reasons"]) for each in result.json["questions"]]


def test_the_example_passes_on_search_alone(cli, checkout, model):
    checkout.commit(example())
    result = cli("eval", PROJECT / "infra/example-evals.yaml", "--repo", checkout.path, "--no-model", "--json")
    report = result.json
    assert (result.code, report["graded"], report["accuracy"], model.requests) == (0, "search", 1, [])
    assert [(each["verdict"], each["not_graded"]) for each in report["questions"][-2:]] == [
        ("passed", ["playbook"]),
        ("skipped", ["refuse"]),
    ]


def test_with_no_model_a_fact_counts_only_on_the_expected_lines(evaluate):
    wrong_line, elsewhere = RETENTION | {"facts": "3"}, {"question": QUESTION, "citations": "argocd/root.yaml"}
    result = evaluate([RETENTION, wrong_line, elsewhere])
    assert result.code == 1
    for said in ("this grades search", "do not say 3.", "No passage holds argocd/root.yaml.", "1 of 3 (33.3%)"):
        assert said in result.out
    assert evaluate([RETENTION, wrong_line], "--min-accuracy", "0.5").code == 0


def test_an_exact_answer_is_graded_as_an_answer_and_costs_nothing(evaluate, model):
    asked = {"question": "how many replicas does catalog run in prod?"}
    result = evaluate([asked | {"facts": "4"}, asked | {"facts": "5"}], "--json")
    assert (outcomes(result), model.requests) == ([("passed",), ("failed", "It does not say 5.")], [])


def test_answers_are_graded_and_totalled(evaluate, model):
    model.script(
        RIGHT,
        say(f"Ask for it, and try 90 [{STAGING}:14]."),
        say("I don't have enough signal."),
        say("I don't have enough signal."),
        say(f"Many [{STAGING}:4]."),
        refuse(),
    )
    questions = [RETENTION, RETENTION | {"never": "90"}, RETENTION, UNKNOWABLE, UNKNOWABLE | {"question": QUESTION}]
    result = evaluate([*questions, UNKNOWABLE], "--json", "--model", "claude-haiku-5-5")
    assert outcomes(result) == [
        ("passed",),
        ("failed", "It does not say 14.", f"It does not cite {STAGING}:4.", "It says 90."),
        ("failed", "It was refused."),
        ("passed",),
        ("failed", "It was answered, and should have been refused."),
        ("passed",),
    ]
    report = result.json
    assert (result.code, report["accuracy"], report["refusals"]) == (1, 0.5, {"expected": 3, "right": 2, "wrong": 1})
    assert {each["model"] for each in model.requests} == {*report["models"]} == {"claude-haiku-5-5"}
    assert report["cost_usd"] == pytest.approx(sum(each["answer"]["cost_usd"] for each in report["questions"]))
    assert report["cost_usd"] > 0


def test_playbooks_and_follow_ups(evaluate, model, cli):
    model.script(call("load_playbook", playbook="dns"), RIGHT, RIGHT, RIGHT)
    follow_up = {"question": "are you sure?", "playbook": "none"}
    first = RETENTION | {"playbook": "dns", "follow_ups": [follow_up]}
    result = evaluate([first, {"question": "log retention of staging?", "playbook": "dns"}])
    assert "2 of 3" in result.out
    assert "Its playbook was none, not dns." in result.out
    assert [QUESTION in model.first_message(each) for each in (2, 3)] == [True, False]
    thread = result.out.partition("mergeops audit transcript ")[2].split()[0]
    assert "log retention of staging?" in cli("audit", "transcript", thread).out


def test_an_outage_is_neither_a_wrong_answer_nor_a_refusal(evaluate, model):
    # The second reply's citation fails, so it would be withheld as a refusal if the correction's failure were missed.
    model.script(RIGHT, say("Many [orders.yaml:1]."), DOWN)
    model.always(DOWN)
    result = evaluate([RETENTION, UNKNOWABLE, UNKNOWABLE, RETENTION, RETENTION], "--json", "--min-accuracy", "0")
    report = result.json
    assert (result.code, report["passed"], report["failed"], report["unfinished"]) == (3, 1, 0, 4)
    assert report["refusals"] == {"expected": 0, "right": 0, "wrong": 0}
    assert "Overloaded" in outcomes(result)[2][1]
    assert outcomes(result)[4] == ("unfinished", "Not asked: 3 questions in a row did not finish.")


def test_a_model_that_uses_up_its_turns_has_failed(evaluate, model, monkeypatch):
    monkeypatch.setenv("MERGEOPS_MAX_TURNS", "1")
    model.script(call("list"))
    assert outcomes(evaluate([UNKNOWABLE], "--json")) == [
        ("failed", "I stopped because this question reached its limit of 1 model turns.")
    ]


def test_the_cap_holds_across_questions(evaluate, model):
    model.always(lambda request: say(f"14 days [{STAGING}:4].", output_tokens=min(4000, request["max_tokens"])))
    result = evaluate([RETENTION] * 6, "--json", "--max-usd", "0.15")
    assert (result.code, result.json["failed"]) == (3, 0)
    assert 0 < result.json["passed"] == len(model.requests) < 5
    assert result.json["cost_usd"] <= 0.15
    assert "raise --max-usd" in outcomes(result)[-1][1]


def test_the_providers_cap_is_not_taken_for_the_runs(evaluate, model):
    model.script(error(400, "invalid_request_error", "Your workspace has reached its spend cap"), RIGHT)
    first, second = outcomes(evaluate([RETENTION] * 2, "--json", "--max-usd", "1"))
    assert (first[0], second[0]) == ("unfinished", "passed")
    assert "Your workspace" in first[1]


def test_a_committed_eval_file_cannot_be_looked_up(cli, checkout, model):
    answers = dump([RETENTION | {"never": "zebra"}])
    checkout.commit(example())
    added = checkout.commit({"old.yaml": answers})
    checkout.commit({"old.yaml": None, "evals/logs.yaml": answers})
    checkout.commit({"other.yml": dump([{"question": "log retention?", "facts": ["zebra", "crossing", "here"]}])})
    (checkout.path / "playbooks/new.md").write_text("Unsaved")
    looks = [call("read", path="evals/logs.yaml"), call("grep", pattern="z.bra"), call("diff", commit=added)]
    model.script(calls(*looks), RIGHT)
    result = cli("eval", checkout.path / "evals/logs.yaml", "--repo", checkout.path)
    assert result.code == 0
    assert "zebra" not in model.everything_sent
    assert "the answers: evals/logs.yaml, old.yaml, other.yml" in result.err
    assert "not committed" in result.err


@pytest.mark.parametrize(
    ("questions", "options", "problem"),
    [
        ([RETENTION], ["--model", "claude-haiku-5-5"], "needs ANTHROPIC_API_KEY"),
        ([RETENTION], ["--min-accuracy", "80"], "--min-accuracy"),
        ([RETENTION], ["--max-usd", "nan"], "--max-usd"),
        ([UNKNOWABLE], [], "expects none"),
    ],
)
def test_a_run_that_could_not_mean_what_was_asked_is_refused(evaluate, questions, options, problem):
    result = evaluate(questions, *options)
    assert (result.code, result.out) == (2, "")
    assert problem in result.err


def test_nothing_is_spent_on_a_file_with_a_mistake(evaluate, model):
    result = evaluate([RETENTION, RETENTION | {"citations": "staging.tfvars"}])
    assert (result.code, model.requests) == (2, [])
    assert "evals.yaml:6: " in result.err
