"""The manual's `console` blocks are run on a copy of the example, and print the lines that they show.

The copy is as infra/demo.sh makes it: on the branch `debug-payments`, which makes checkout privileged. A block may
leave lines out, and `…` stands for any text. Output that needs a model, GitHub or a cluster goes in a `text` block.
"""

import re
import shlex
import subprocess

import pytest

from tests.docs.consoles import IDENTITY, exchanges, not_printed
from tests.docs.manual import PAGES, blocks
from tests.docs.tutorial import TUTORIAL
from tests.fakes.git import isolated_environment
from tests.harness import PROJECT
from tests.samples import example

CONSOLES = {
    f"{page.name}:{each.line}": each.text
    for page in PAGES
    for each in blocks(page)
    if each.language == "console" and page != TUTORIAL
}
VALUES = "charts/checkout/values-production.yaml"
OFFLINE = re.compile(r"mergeops (?!serve|doctor|action|mcp|setup(?!.*--config-only))")
LOCAL_SHELL = re.compile(r"(git (add|branch|commit|diff|log|merge|show|status|switch)|cat|echo|printf|sed) ")


@pytest.fixture
def run(cli, checkout, monkeypatch):
    checkout.commit(files := example())
    checkout.git("switch", "-c", "debug-payments")
    checkout.commit({VALUES: files[VALUES] + "\nsecurityContext:\n  privileged: true\n"})
    monkeypatch.chdir(checkout.path)

    def located(argument):
        if argument == "infra/example":
            return checkout.path
        return PROJECT / argument if argument.startswith("infra/") else argument

    def run(line):
        if OFFLINE.match(line):
            done = cli(*map(located, shlex.split(line, comments=True)[1:]))
            return done.code, done.out + done.err
        assert LOCAL_SHELL.match(line), (
            f"`{line}` cannot be run here; put it in an `sh` block, and its output in `text`"
        )
        environment = isolated_environment() | IDENTITY
        done = subprocess.run(["bash", "-c", line], capture_output=True, text=True, env=environment)
        assert not done.returncode, done.stderr
        return 0, done.stdout + done.stderr

    return run


@pytest.mark.parametrize("text", CONSOLES.values(), ids=CONSOLES)
def test_a_console_shows_what_is_printed(run, text):
    for line, shown in exchanges(text):
        code, printed = run(line)
        assert not not_printed(shown, printed), f"$ {line}\n{printed}"
        assert shown or code in (0, 1), printed


def test_only_what_varies_is_let_through():
    shown = ["days = 14", "days = 1", "commit 1a2b3c4 in 0.2 s", "Scale … to 5", "Scale … to 6"]
    assert not_printed(shown, "days = 14\ncommit 9f8e7d6 in 11.0 s\nScale api to 5") == ["days = 1", "Scale … to 6"]
