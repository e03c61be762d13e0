"""The tutorial's first half needs no cluster. tests/lab/test_tutorial.py follows all of it."""

from itertools import takewhile

from tests.docs.tutorial import COMMANDS, Reader


def test_the_steps_before_the_cluster(tmp_path):
    commands = list(takewhile(lambda each: not each[0].startswith(("helm ", "kubectl ")), COMMANDS))
    assert any(line.startswith("mergeops review") for line, _ in commands)
    Reader(tmp_path).follow(commands)
