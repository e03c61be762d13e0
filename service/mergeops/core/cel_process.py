"""The process in which CEL runs. It reads batches from `core.cel`, and writes their outcomes as JSON.

Each expression gets a fork of its own, which the kernel ends at a limit. The other expressions are not affected.
"""

import json
import math
import os
import pickle
import re
import resource
import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from cel_expr_python import cel
from cel_expr_python.ext import ext_bindings, ext_lists, ext_math, ext_optional, ext_strings

# These two are processor time, so a busy machine does not change a verdict.
SECONDS_FOR_EACH = 1
SECONDS_FOR_ALL = 30
MAX_MEMORY_BYTES = 1024**3
# The library's own limit, over all the comprehensions of one evaluation.
MAX_ITERATIONS = 10_000

Answer = tuple[bool | None, str, bool]
"""The fields of an `Outcome`."""

OVER_LIMIT: Answer = (None, f"it needs more than {SECONDS_FOR_EACH} s or {MAX_MEMORY_BYTES // 1024**3} GB", True)
OUT_OF_TIME: Answer = (None, f"the rules together need more than {SECONDS_FOR_ALL} s", True)
PATTERN_LITERAL = re.compile(r"""\.matches\(\s*([rR]?(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'))\s*\)""")
COMPILE_ERROR = re.compile(r"<input>:(?P<line>-?\d+):(?P<column>-?\d+): (?P<problem>.*)")
QUOTED_VALUE = re.compile(r"(?P<start>there is no field |invalid regular expression: |index error: )(?P<value>.*)")
STATUS_CODE = re.compile(r"^[A-Z_]+: | \[[A-Z_]+\]$| \(in container ''\)")


def main() -> None:
    batches, parse_quantity = pickle.load(sys.stdin.buffer)
    environment = _environment(parse_quantity)
    json.dump([_in_fork(environment, expression, inputs) for expression, inputs in batches], sys.stdout)


def _environment(parse_quantity: Callable[[object], Any]) -> cel.Env:
    mapping = cel.Type.Map(cel.Type.STRING, cel.Type.DYN)
    return cel.NewEnv(
        variables={
            # Not mappings, which the type checker would not let anyone compare with null.
            "object": cel.Type.DYN,
            "oldObject": cel.Type.DYN,
            "request": mapping,
            "environment": cel.Type.STRING,
            "production": cel.Type.BOOL,
        },
        extensions=[
            ext_bindings.ExtBindings(),
            ext_lists.ExtLists(),
            ext_math.ExtMath(),
            ext_optional.ExtOptional(),
            ext_strings.ExtStrings(),
        ],
        functions=_quantity_functions(parse_quantity),
    )


def _quantity_functions(parse_quantity: Callable[[object], Any]) -> list[cel.FunctionDecl]:
    """The part of Kubernetes' library that compares quantities. Here, a quantity is a plain number."""
    number, flag = cel.Type.DOUBLE, cel.Type.BOOL

    def as_number(value: object) -> float:
        if (parsed := parse_quantity(value)) is None:
            raise ValueError("a value is not a quantity")
        return float(parsed)

    def function(name: str, result: cel.Type, call: Callable[[object], object]) -> cel.FunctionDecl:
        # In git, `cpu: 1` is a number. The API server would have made it a string.
        kinds = (cel.Type.STRING, cel.Type.INT, number)
        return cel.FunctionDecl(
            name, [cel.Overload(f"{name}_{each.name()}", result, [each], impl=call) for each in kinds]
        )

    def method(name: str, result: cel.Type, call: Callable[[float, float], object]) -> cel.FunctionDecl:
        return cel.FunctionDecl(name, [cel.Overload(name, result, [number, number], is_member=True, impl=call)])

    return [
        function("quantity", number, as_number),
        function("isQuantity", flag, lambda value: parse_quantity(value) is not None),
        method("isLessThan", flag, lambda one, other: one < other),
        method("isGreaterThan", flag, lambda one, other: one > other),
        method("compareTo", cel.Type.INT, lambda one, other: (one > other) - (one < other)),
    ]


def _in_fork(environment: cel.Env, expression: str, inputs: Sequence[Mapping[str, Any]]) -> list[Answer]:
    """Whether the expression compiles, and then an answer for each input."""
    seconds_left, wanted = SECONDS_FOR_ALL - _seconds_used(), 1 + len(inputs)
    if seconds_left <= 0:
        return [OUT_OF_TIME] * wanted
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            _set_limits(seconds_left)
            with os.fdopen(writing, "w") as pipe:
                for answer in _answers(environment, expression, inputs):
                    print(json.dumps(answer), file=pipe, flush=True)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        answers = [tuple(json.loads(line)) for line in pipe if line.endswith("\n")]
    os.waitpid(child, 0)
    unanswered = OUT_OF_TIME if _seconds_used() >= SECONDS_FOR_ALL else OVER_LIMIT
    return answers + [unanswered] * (wanted - len(answers))


def _seconds_used() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _set_limits(seconds: float) -> None:
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: math.ceil(seconds), resource.RLIMIT_DATA: MAX_MEMORY_BYTES}
    for kind, limit in limits.items():
        # A lower limit may hold already, and macOS takes none on memory.
        with suppress(ValueError):
            resource.setrlimit(kind, (limit, limit))


def _answers(environment: cel.Env, expression: str, inputs: Sequence[Mapping[str, Any]]) -> Iterator[Answer]:
    # Nothing handles this timer's signal, so it ends the process even while the library's own code runs.
    signal.setitimer(signal.ITIMER_PROF, SECONDS_FOR_EACH)
    try:
        program = _compile(environment, expression)
    except ValueError as error:
        yield from [(None, str(error), False)] * (1 + len(inputs))
        return
    yield True, "", False
    for variables in inputs:
        signal.setitimer(signal.ITIMER_PROF, SECONDS_FOR_EACH)
        holds, problem, is_over_limit = _evaluate(program, variables)
        yield holds, _without_values(problem, expression), is_over_limit


def _compile(environment: cel.Env, expression: str) -> cel.Expression:
    try:
        program = environment.compile(expression)
    except RuntimeError as error:
        found = COMPILE_ERROR.search(str(error))
        if not found or int(found["line"]) < 1:
            raise ValueError(_plain(found["problem"] if found else str(error))) from None
        line = f"line {found['line']}, " if "\n" in expression.strip() else ""
        raise ValueError(f"{_plain(found['problem'])}, at {line}column {found['column']} of the expression") from None
    if program.return_type() not in (cel.Type.BOOL, cel.Type.DYN):
        raise ValueError(f"it must give true or false, and gives {program.return_type().name().lower()}")
    # The library compiles a regular expression only when it comes to use it.
    for literal in PATTERN_LITERAL.findall(expression):
        with suppress(RuntimeError):
            if problem := _evaluate(environment.compile(f"''.matches({literal})"), {})[1]:
                raise ValueError(problem)
    return program


def _evaluate(program: cel.Expression, variables: Mapping[str, Any]) -> Answer:
    try:
        result = program.eval(data=variables)
    except RuntimeError as error:
        if "Iteration budget exceeded" in str(error):
            return None, f"it needs more than {MAX_ITERATIONS:,} iterations", True
        return None, _plain(str(error)), False
    if result.type() == cel.Type.BOOL:
        return bool(result.value()), "", False
    if result.type() == cel.Type.ERROR:
        return None, _plain(str(result.value())), False
    return None, f"it gives {result.type().name().lower()}, and not true or false", False


def _without_values(problem: str, expression: str) -> str:
    """A value that the expression has cut or changed may be a secret that redaction no longer knows."""
    found = QUOTED_VALUE.fullmatch(problem)
    is_from_input = found and found["value"].strip('"') not in expression
    return f"{found['start']}[redacted]" if found and is_from_input else problem


def _plain(message: str) -> str:
    """Without the library's status codes. A long one is left out: cut short, a secret in it would escape redaction."""
    text = STATUS_CODE.sub("", message.partition("\n")[0])
    text = text.replace("Key not found in map : ", "there is no field ")
    text = text.replace("Applying SELECT to non-message type", "it asks for a field of a value that has no fields")
    return text[:1].lower() + text[1:] if len(text) < 500 else "it fails with a message that is too long to show"
