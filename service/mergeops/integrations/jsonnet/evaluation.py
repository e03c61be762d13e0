"""Evaluates Jsonnet with the Go library that Argo CD and Tanka use, in a confined process."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any, NamedTuple

from mergeops.apps.render import sandbox
from mergeops.apps.tree import Tree
from mergeops.integrations.jsonnet.imports import Imports
from mergeops.integrations.jsonnet.sources import Variable

# The message, and the innermost places of its stack trace.
MAX_ERROR_LINES = 4


@dataclass(frozen=True)
class Program:
    path: str
    imports: Imports
    external: Sequence[Variable] = ()
    arguments: Sequence[Variable] = ()
    for_tanka: bool = False
    """Whether it has Tanka's native functions, and `import "tk"`."""
    snippet: str = ""
    """Code that is evaluated in the file's place."""
    answers: Mapping[str, Any] = field(default_factory=dict)
    """For the `questions` of an earlier result."""


class Result(NamedTuple):
    value: Any
    error: str | None
    questions: list[str]
    """The calls of Helm or Kustomize that it made, as JSON. Each was given an empty object for now."""


def evaluate(tree: Tree, programs: Sequence[Program]) -> list[Result]:
    """All in one process. Raises MissingProgramError on a server that cannot confine it."""
    paths = set[str]().union(*(each.imports.files for each in programs))
    tree.preload(paths)
    given = {f"files/{path}": tree.content(path) for path in paths}
    given["jobs.json"] = json.dumps([_job(each) for each in programs]).encode()
    given["worker.py"] = files(__package__).joinpath("worker.py").read_bytes()
    try:
        output = sandbox.run([sys.executable, "-I", "worker.py"], given, needs_confinement=True)
    except sandbox.RenderError as error:
        raise sandbox.RenderError(f"Jsonnet {str(error).partition(' ')[2]}") from error
    return [
        Result(each.get("value"), each.get("error") and _message(tree, each["error"]), each["questions"])
        for each in json.loads(output)
    ]


def _job(program: Program) -> dict[str, Any]:
    variables: dict[str, dict[str, str]] = {}
    for prefix, listed in (("ext", program.external), ("tla", program.arguments)):
        for name, value, is_code in {each.name: each for each in listed}.values():
            variables.setdefault(f"{prefix}_{'codes' if is_code else 'vars'}", {})[name] = value
    return {
        "path": program.path,
        "snippet": program.snippet,
        "imports": sorted((*key, path) for key, path in program.imports.found.items()),
        "code": sorted(program.imports.code),
        "variables": variables,
        "for_tanka": program.for_tanka,
        "answers": program.answers,
    }


def _message(tree: Tree, error: str) -> str:
    """Without the source text that follows a syntax error, which may hold a secret."""
    first, *trace = error.strip().removeprefix("RUNTIME ERROR: ").splitlines() or [""]
    places = [
        line.split()[0] for line in trace if line.startswith("\t") and ":" in line.partition("\t")[2].partition("\t")[0]
    ]
    where = f" (at {', '.join(list(dict.fromkeys(places))[: MAX_ERROR_LINES - 1])})" if places else ""
    return tree.with_mount_names(f"Jsonnet: {first[: sandbox.MAX_MESSAGE_CHARS]}{where}")
