"""Checks and evaluates expressions in CEL, the language of Kubernetes' admission policies.

CEL cannot loop for ever, but a short expression can still double a string until memory runs out, and so can its
type checker. So both run in a process of their own, with limits: `cel_process`. Only that one imports the library.
"""

import json
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from mergeops.core.errors import MergeopsError

MAX_EXPRESSION_CHARS = 4000
# The process limits its own processor time. This is for a machine that gives it none.
TIMEOUT_SECONDS = 300
# The process finds the packages that we do, and none in the working directory.
START = "import sys; sys.path[:] = sys.argv[1:]; from mergeops.core.cel_process import main; main()"

Variables = Mapping[str, Any]
"""Plain JSON values, by name."""


class Outcome(NamedTuple):
    holds: bool | None
    """None if there is a `problem`."""
    problem: str = ""
    is_over_limit: bool = False


class Batch(NamedTuple):
    expression: str
    inputs: Sequence[Variables]


def mistakes_in(expressions: Sequence[str]) -> list[str | None]:
    """For each expression, why it cannot be used."""
    # Whether it compiles is the first answer for a batch.
    return [answers[0].problem or None for answers in _run([Batch(each, []) for each in expressions], None)]


def evaluate(batches: Sequence[Batch], parse_quantity: Callable[[object], object]) -> list[list[Outcome]]:
    """An outcome for each input of each batch. `parse_quantity` gives a number, or None for what is no quantity."""
    return [answers[1:] for answers in _run(batches, parse_quantity)]


def _run(batches: Sequence[Batch], parse_quantity: Callable[[object], object] | None) -> list[list[Outcome]]:
    if not batches:
        return []
    command = [sys.executable, "-I", "-S", "-c", START, *filter(None, sys.path)]
    request = pickle.dumps(([tuple(each) for each in batches], parse_quantity))
    # It gets no credentials. Some builds of Python need this one variable to start.
    env = {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"}
    try:
        done = subprocess.run(command, input=request, capture_output=True, env=env, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise MergeopsError(f"The config's rules took longer than {TIMEOUT_SECONDS} s.") from None
    if done.returncode:
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise MergeopsError(f"The process that runs the config's rules failed. {last_line}")
    return [[Outcome(*each) for each in answers] for answers in json.loads(done.stdout)]
