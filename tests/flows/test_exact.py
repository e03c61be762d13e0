import pytest

from mergeops.flows.commands import parse_command
from tests.samples import deployment


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("get checkout memory limit in prod", {"name": "checkout", "field": "memory limit", "place": "prod"}),
        ("get checkout in prod", {"name": "checkout", "place": "prod"}),
        ("get `checkout` `image.tag`", {"name": "checkout", "field": "image.tag"}),
        ("compare staging and prod", {"first": "staging", "second": "prod"}),
        ("compare checkout staging prod", {"name": "checkout", "first": "staging", "second": "prod"}),
        ("compare checkout between staging and prod", {"name": "checkout", "first": "staging", "second": "prod"}),
        ("history of checkout version", {"name": "checkout", "field": "version"}),
        ("uses secret db in prod", {"field": "secret db", "place": "prod"}),
    ],
)
def test_grammar(text, words):
    assert parse_command(text) == (text.split()[0], words)


def test_a_comment_links_each_value_to_its_line(bot, issue):
    reply = bot.ask(issue, "get catalog replicas")
    (row,) = [line for line in reply.split("\n") if line.startswith("| replicas | production | `4` |")]
    assert "/apps/catalog/overlays/prod/kustomization.yaml#L11)" in row


def test_a_mistyped_name_gets_choices_and_other_words_are_a_question(bot, issue):
    assert "`checkout`" in bot.ask(issue, "get chekout replicas")
    assert "staging.tfvars" in bot.ask(issue, "get me the log retention")


def test_a_value_stays_text_in_its_cell(bot, github):
    value = "a | b\n<img src=x> @acme/all `c`"
    repo = github.add_repo("acme/infra", {"api/a.yaml": deployment(env=[{"name": "MOTD", "value": value}])})
    repo.roles["maintainer"] = "write"
    reply = bot.ask(repo.open_issue("maintainer", "A question", ""), "get api MOTD")
    assert r"| MOTD | `` a \| b <img src=x> @acme/all `c` `` |" in reply
