"""docs/cli.md has every command and option. `UPDATE_EXPECTED=1` rewrites its generated parts, and keeps the rest."""

import re
from collections import Counter

import typer

from mergeops.cli.main import app
from tests.harness import PROJECT, assert_matches_file

PAGE = PROJECT / "docs/cli.md"
GENERATED = re.compile(r"<!-- generated: (?P<name>[\w -]+) -->\n.*?<!-- end -->", re.DOTALL)
SHARED = "shared options"
# An option that this many commands have alike is explained once.
SHARED_FROM = 4


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix}{name} ")
        elif not command.hidden:
            yield prefix + name, command


def spelled(parameter):
    value = re.sub(r"^\[(.*)\]$", r"\1", parameter.metavar or parameter.name.upper())
    if parameter.param_type_name == "argument":
        return value
    return max(parameter.opts, key=len) + ("" if parameter.is_flag else f" {value}")


def row(parameter):
    default = parameter.show_default if isinstance(parameter.show_default, str) else parameter.default
    short = "".join(f"`{each}`, " for each in parameter.opts if not each.startswith("--") and each.startswith("-"))
    cells = (
        f"{short}`{spelled(parameter)}`",
        parameter.help or "",
        "" if default is None or default is False else default,
    )
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"


def table(rows):
    return "\n".join(["| option | meaning | default |", "|---|---|---|", *rows])


def section(name, command, shared):
    parameters = [each for each in command.params if not each.hidden]
    usage = " ".join(
        ["mergeops", name, *(spelled(each) if each.required else f"[{spelled(each)}]" for each in parameters)]
    )
    explained = (each for each in parameters if each.help or each.param_type_name == "option")
    rows = [each for each in map(row, explained) if each not in shared]
    return "\n\n".join(
        [" ".join((command.help or "").split()), f"```sh\n{usage}\n```", *([table(rows)] if rows else [])]
    )


def generated():
    found = dict(commands(typer.main.get_command(app)))
    uses = Counter(row(each) for command in found.values() for each in command.params if each.help)
    shared = [each for each, count in uses.items() if count >= SHARED_FROM]
    return {SHARED: table(shared)} | {name: section(name, command, shared) for name, command in found.items()}


def test_the_page_is_current():
    parts, text = generated(), PAGE.read_text().rstrip()
    present = [each["name"] for each in GENERATED.finditer(text)]
    assert not set(present) - parts.keys(), "remove the sections of commands that are gone"
    text += "".join(
        f"\n\n## {name}\n\n<!-- generated: {name} -->\n<!-- end -->" for name in parts if name not in present
    )
    text = GENERATED.sub(
        lambda each: f"<!-- generated: {each['name']} -->\n{parts[each['name']]}\n\n<!-- end -->", text
    )
    assert_matches_file(text, PAGE)
