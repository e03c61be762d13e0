"""The manual's command lines and comments mean to the product what they seem to."""

import re
import shlex

import pytest
import typer

from mergeops.cli.main import app
from mergeops.flows.commands import COMMANDS, parse_command
from mergeops.flows.parsing import asks_why_failing
from mergeops.plans.commands import CHANGE_COMMANDS
from tests.docs.manual import assert_none, code, each_page

CLI = typer.main.get_command(app)
QUOTED_OR_OPTIONAL = re.compile(r"""("[^"]*"|'[^']*')|\[([^\[\]]*)\]""")
# A synopsis may have two columns.
COLUMN = re.compile(r" {2,}(?=/?mergeops )")
PLACEHOLDER = re.compile(r"[A-Z][A-Z_/:]*(\.\.\.|…)?|.*\$.*")
SAMPLES = {"N": "3", "COMMIT": "1a2b3c4"}


def readings(synopsis):
    """`a [b | c] [d]` as `a`, `a b d` and `a c d`."""

    def taking(choice):
        def chosen(found):
            return found[1] or ("" if choice is None else found[2].split(" | ")[choice])

        text, before = synopsis, None
        while text != before:
            text, before = QUOTED_OR_OPTIONAL.sub(chosen, text), text
        return text

    return dict.fromkeys(map(taking, (None, 0, -1)))


def invocations(line):
    """The arguments of each `mergeops` that a shell line runs."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words = [";", *lexer, ";"]
    for at, word in enumerate(words):
        if word != "mergeops" and not word.endswith("bin/mergeops"):
            continue
        starts_command = re.fullmatch(r"[;&|(]+|--|run:|[A-Z_]+=.*", words[at - 1])
        if starts_command or words[at + 1] in CLI.commands:
            end = next(n for n in range(at, len(words)) if re.fullmatch(r"[;&|()<>]+", words[n]))
            yield words[at + 1 : end]


def check_arguments(arguments, is_whole):
    """A mention in a sentence need not be whole, but what it names must exist."""
    command, arguments = CLI, list(arguments)
    while arguments and hasattr(command, "commands") and not arguments[0].startswith("-"):
        if PLACEHOLDER.fullmatch(name := arguments.pop(0)):
            return
        if not (command := command.commands.get(name)):
            raise typer.BadParameter(f"there is no command {name}")
    context = typer.Context(command)
    parameters = command.get_params(context)
    if not is_whole or "--help" in arguments:
        known = {name for each in parameters for name in (*each.opts, *each.secondary_opts)}
        if unknown := {each.partition("=")[0] for each in arguments if re.match(r"--?[a-z]", each)} - known:
            raise typer.BadParameter(f"there is no option {', '.join(unknown)}")
        return
    given, extra, _ = command.make_parser(context).parse_args(arguments)
    if extra:
        raise typer.BadParameter(f"{' '.join(extra)} is too much")
    for each in command.params:
        _check_value(each, context, given.get(each.name))


def _check_value(parameter, context, value):
    if (value is None and not parameter.required) or (isinstance(value, str) and PLACEHOLDER.fullmatch(value)):
        return
    try:
        parameter.process_value(context, value)
    except typer.BadParameter as error:
        # The reader's files are not here.
        if "does not exist" not in error.format_message():
            raise


def command_line_mistake(text, is_whole=True):
    try:
        for reading in readings(text):
            for arguments in invocations(reading):
                check_arguments([each for each in arguments if each != "…"], is_whole and "…" not in arguments)
    except typer.TyperException as error:
        return f"{text}: {error.format_message()}"
    except ValueError as error:
        return f"{text}: {error}"
    return None


def comment_mistake(text):
    """What starts like a fixed command must be that command, and all else a question."""
    for request in text.removeprefix("/mergeops").strip().split(" | "):
        for reading in readings(request):
            words = [SAMPLES.get(word, word) for word in reading.split()]
            is_only_named = len(words) == 1 and words[0] in CHANGE_COMMANDS
            if not words or "…" in words or is_only_named:
                continue
            parsed = parse_command(" ".join(words))
            taken = COMMANDS[parsed[0]].usage.split()[0] if parsed else "a question"
            meant = words[0] if words[0] in COMMANDS and not words[-1].endswith("?") else "a question"
            if taken != meant:
                return f"/mergeops {reading} is taken as {taken}, not {meant}"
            if re.match(r"why is \S+ failing", reading) and not asks_why_failing(reading):
                return f"/mergeops {reading} starts no investigation"
    return None


def mistakes(page):
    for each in code(page):
        for text in COLUMN.split(each.text):
            if text.startswith("/mergeops"):
                yield each.line, comment_mistake(text)
            elif each.language is None:
                yield each.line, text.startswith("mergeops ") and command_line_mistake(text, is_whole=False)
            elif "mergeops " in text and (each.language in ("", "sh", "bash", "console") or "run: " in text):
                yield each.line, command_line_mistake(text)


@each_page
def test_command_lines_and_comments(page):
    assert_none(page, mistakes(page))


@pytest.mark.parametrize(
    "line",
    [
        "mergeops aks why",
        "mergeops ask",
        "mergeops review [--json | --serif]",
        "mergeops audit show --last many",
        "mergeops guard one two",
        "cd infra && A=1 mergeops plan --action a.yaml > plan.txt",
        "kubectl exec deploy/mergeops -- mergeops audit verfy",
    ],
)
def test_a_wrong_command_line_is_noticed(line):
    assert command_line_mistake(line)


@pytest.mark.parametrize(
    "comment", ["/mergeops scale NAME N", "/mergeops sync APP [at ENV]", "/mergeops review it all"]
)
def test_a_wrong_comment_is_noticed(comment):
    assert "taken as a question" in comment_mistake(comment)
