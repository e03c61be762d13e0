"""Fills a generator's parameters into an ApplicationSet's templates, in either of Argo CD's two styles."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from mergeops.apps.render.sandbox import MissingProgramError
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at, leaves
from mergeops.integrations.argocd.render.go_templates import MissingKey, run_templates

MAX_HELM_RUNS = 100
PLACEHOLDER = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
# `.a.b`, or `index .a.b 0`. These need no Go.
PLAIN_ACTION = re.compile(r"\s*(?:((?:\.[A-Za-z_]\w*)+)|index ((?:\.[A-Za-z_]\w*)+) (0|[1-9]\d*))\s*", re.ASCII)
MISSING_KEY_OPTIONS: dict[str, MissingKey] = {
    "missingkey=default": "default",
    "missingkey=invalid": "default",
    "missingkey=zero": "zero",
    "missingkey=error": "error",
}

Filling = tuple[Any, dict[str, Any]]
"""A value whose texts and keys are templates, and the parameters for them."""


class Templates:
    def __init__(self, spec: Any) -> None:
        self.are_go = bool(dig(spec, "goTemplate"))
        self._missing_key: MissingKey = "default"
        self._helm_runs = 0
        for _, option in items_at(spec, "goTemplateOptions") if self.are_go else ():
            if str(option) not in MISSING_KEY_OPTIONS:
                raise InputError(f"{option} is not an option of Go's templates")
            self._missing_key = MISSING_KEY_OPTIONS[option]

    def fill(self, fillings: Sequence[Filling]) -> list[Any]:
        """Many at once, since those that need Go share one run of Helm."""
        simple = _plain_go if self.are_go else _legacy
        results = [{text: simple(text, parameters) for text in _templates_in(value)} for value, parameters in fillings]
        jobs = [
            ([text for text, result in found.items() if result is None], parameters)
            for found, (_, parameters) in zip(results, fillings, strict=True)
        ]
        if any(texts for texts, _ in jobs):
            for found, (texts, _), outputs in zip(results, jobs, self._run(jobs), strict=True):
                found.update(zip(texts, outputs, strict=True))
        return [_replaced(value, found.get) for found, (value, _) in zip(results, fillings, strict=True)]

    def _run(self, jobs: Sequence[tuple[list[str], dict[str, Any]]]) -> list[list[str]]:
        self._helm_runs += 1
        if self._helm_runs > MAX_HELM_RUNS:
            raise InputError(f"its generators need more than {MAX_HELM_RUNS} rounds of templates")
        try:
            return run_templates(jobs, self._missing_key)
        except MissingProgramError as error:
            raise InputError(f"its Go templates are run with Helm. {str(error).rstrip('.')}") from error


def go_text(value: Any) -> str:
    """A scalar as Go prints it once it has been through JSON, where every number is a float."""
    if value is None:
        return "<nil>"
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, int | float):
        return str(value)
    number = Decimal(repr(float(value))).normalize()
    if -4 <= number.adjusted() < 6 or not number:
        return f"{number:f}"
    return f"{number.scaleb(-number.adjusted()):f}e{number.adjusted():+03}"


def flattened(parameters: dict[str, Any]) -> dict[str, str]:
    """As the older style and selectors see them: text, under names with dots."""
    scalars = ((path, leaf) for path, leaf in leaves(parameters) if not isinstance(leaf, dict | list))
    return {".".join(map(str, path)): go_text(leaf) for path, leaf in scalars}


def _legacy(template: str, parameters: dict[str, Any]) -> str | None:
    """A placeholder that names no parameter stays as it is."""

    def value(placeholder: re.Match[str]) -> str:
        found = parameters.get(placeholder[1].strip())
        return found if isinstance(found, str) else placeholder[0]

    return PLACEHOLDER.sub(value, template)


def _plain_go(template: str, parameters: dict[str, Any]) -> str | None:
    """None unless every action only names a scalar that is there."""
    parts = PLACEHOLDER.split(template)
    if any("{{" in text for text in parts[::2]):
        return None
    for position in range(1, len(parts), 2):
        if not (action := PLAIN_ACTION.fullmatch(parts[position])):
            return None
        index = [int(action[3])] if action[3] else []
        value = dig(parameters, *(action[1] or action[2]).split(".")[1:], *index)
        if not isinstance(value, str | int | float):
            return None
        parts[position] = go_text(value)
    return "".join(parts)


def _templates_in(value: Any) -> Iterator[str]:
    if isinstance(value, str) and "{{" in value:
        yield value
    for (step,), member in items_at(value):
        yield from _templates_in(step)
        yield from _templates_in(member)


def _replaced(value: Any, result_of: Callable[[str, str], str | None]) -> Any:
    if isinstance(value, dict):
        return {_replaced(key, result_of): _replaced(member, result_of) for key, member in value.items()}
    if isinstance(value, list):
        return [_replaced(member, result_of) for member in value]
    return result_of(value, value) if isinstance(value, str) else value
