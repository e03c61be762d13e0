import re

import pytest

from mergeops.flows.commands import COMMANDS, CommentCommand, parse_command
from mergeops.flows.parsing import find_request
from mergeops.plans.commands import CHANGE_COMMANDS

SAMPLES = {"N": "3", "COMMIT": "1a2b3c4"}


def example(command):
    return " ".join(SAMPLES.get(word, word) for word in re.sub(r"[\[\]]", "", command.usage).split())


@pytest.mark.parametrize(
    "body",
    [
        "/mergeops help",
        "/mergeops help\r\n",
        "  /MergeOps help",
        "\ufeff/mergeops\xa0Help!",
        "/mergeops help <!-- sent by a tool -->",
        "/mergeops help\n<!-- sent\nby a tool -->",
        "<!-- template -->\n/mergeops help",
        "/mergeops",
        "@Ops-Bot help",
        "@ops-bot[bot]: help",
        "Thanks!\n\n/mergeops help\n\nSent from my phone",
        "> earlier words\n/mergeops help",
        "```\n/mergeops not this\n```\n/mergeops help",
        "Write `<!--` to open a comment.\n/mergeops help",
    ],
)
def test_spellings_of_a_command(body):
    assert parse_command(find_request(body, "ops-bot")) == ("help", {})


@pytest.mark.parametrize(
    "body",
    [
        "```\n/mergeops help\n```",
        "~~~sh\n/mergeops help",
        "````\n```\n/mergeops help\n```\n````",
        "- item\n  ```\n  /mergeops help\n  ```",
        "    /mergeops help",
        "`/mergeops help`",
        "Try `this or\n/mergeops help` instead",
        "> /mergeops help",
        "<!--\n/mergeops help\n-->",
        "text <!--\n\n/mergeops help",
        "<pre>\n\n/mergeops help\n</pre>",
        "use /mergeops help",
        "/mergeopsy help",
        "/mergeops/config.yaml is wrong",
        "@ops-bot-two help",
        "@ops-bot/team help",
        "",
    ],
)
def test_text_that_is_no_request(body):
    assert find_request(body, "ops-bot") is None


def test_a_question_keeps_its_code_and_later_lines():
    body = "Hi\r\n/mergeops why does `api` log this?\r\n```\r\nOOM\r\n```\r\n<!-- hidden -->"
    assert find_request(body, "ops-bot") == "why does `api` log this?\n```\nOOM\n```"
    assert parse_command(find_request(body, "ops-bot")) is None


def test_a_question_may_start_with_help():
    assert parse_command("help me find the DNS zone") is None


@pytest.mark.parametrize("name", COMMANDS)
def test_each_usage_reaches_its_own_command(name):
    assert parse_command(example(COMMANDS[name]))[0] == name


def test_whatever_touches_a_plan_needs_write():
    assert {name for name, each in COMMANDS.items() if each.needs_write} == {*CHANGE_COMMANDS, "replan", "cancel"}


def test_help_lists_every_command(bot, issue):
    reply = bot.ask(issue, "help")
    for command in COMMANDS.values():
        assert f"| `/mergeops {command.usage}` | {command.result} |" in reply


def test_one_entry_adds_a_command_with_its_help(bot, issue, monkeypatch):
    def grammar(text):
        return {"name": text.split()[1]} if text.startswith("greet ") else None

    def handler(request, words):
        request.thread.reply(f"Hello, {words['name']}.")

    monkeypatch.setitem(COMMANDS, "greet", CommentCommand("greet NAME", "a greeting", grammar, handler))
    assert bot.ask(issue, "greet web").startswith("Hello, web.")
    assert "| `/mergeops greet NAME` | a greeting |" in bot.ask(issue, "help")
