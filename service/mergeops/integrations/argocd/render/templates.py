"""Fills a generator's parameters into an ApplicationSet's templates, in either of Argo CD's two styles.

Go templates are run in Helm, which has the same engine and the same Sprig functions. Argo CD differs from Helm in two
functions, and in what a missing key does. Each template is rewritten to make up for that. All of them then go into one
chart, so that one run of Helm does for a whole ApplicationSet.
"""

import json
import re
from base64 import b64decode
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any, Literal

from mergeops.apps.render import sandbox
from mergeops.apps.render.rendered import output_documents
from mergeops.apps.render.sandbox import MissingProgramError
from mergeops.apps.render.unstable import UNSTABLE_FUNCTION
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at, leaves

MissingKey = Literal["default", "zero", "error"]
Job = tuple[Sequence[str], dict[str, Any]]
"""Some templates, and the parameters for them."""

MAX_TEMPLATE_CHARS = 50_000
STRING = r""""(?:[^"\\]|\\.)*"|`[^`]*`|'(?:[^'\\]|\\.)*'"""
COMMENT_OR_ACTION = re.compile(rf"(\{{\{{(?:- )?/\*.*?\*/)|\{{\{{(?:{STRING}|[^\"`'])*?\}}\}}", re.DOTALL)
WORD = re.compile(
    rf"""{STRING}
    | (?<![\w.)$]) (?P<variable>\$\w*)? (?P<fields>(?:\.[A-Za-z_]\w*)+)
    | (?<![\w.$]) slugify\b (?:\s+(?P<length>\d+)\b)? (?:\s+(?P<smart>true|false)\b)?
    | (?<![\w.$]) (?P<function>[a-z]\w*)""",
    re.DOTALL | re.VERBOSE,
)
ONLY_IN_HELM = re.compile(r"include|tpl|required|lookup|fromJsonArray|(to|from|mustTo)Toml|toYamlPretty|mustToYaml")
RUNNER = """\
results:
{{- range $job := .Files.Get "jobs.json" | mustFromJson }}
{{- range $name := $job.templates }}
- {{ include $name $job.parameters | b64enc | quote }}
{{- end }}
{{- end }}
"""
FUNCTIONS = """\
{{- define "normalize" }}{{ regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." }}{{ end }}
{{- define "slug" }}{{ regexReplaceAll "[-.]+" (include "normalize" .) "-" }}{{ end }}
{{- define "has" }}
  {{- $value := first . }}
  {{- range $key := rest . }}
    {{- if kindIs "map" $value }}
      {{- if not (hasKey $value $key) }}{{ fail (printf "no parameter has the key %s" $key) }}{{ end }}
      {{- $value = get $value $key }}
    {{- end }}
  {{- end }}yes
{{- end }}
"""
# A smart cut falls on the last dash that fits, if there is one.
SLUGIFY = """\
{{- define "NAME" }}
  {{- $slug := include "slug" . }}
  {{- $words := regexFind "^.*-" (trunc (add1 LENGTH | int) $slug) }}
  {{- if le (len $slug) LENGTH }}{{ $slug }}
  {{- else if and SMART $words }}{{ trimSuffix "-" $words }}
  {{- else }}{{ trunc LENGTH $slug }}
  {{- end }}
{{- end }}
"""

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


def run_templates(jobs: Sequence[Job], missing_key: MissingKey) -> list[list[str]]:
    """For each job, what each of its templates gives."""
    texts = dict.fromkeys(text for templates, _ in jobs for text in templates)
    names = {text: f"set/templates/_{number}.tpl" for number, text in enumerate(texts)}
    rewriter = _Rewriter(missing_key)
    files = {name: rewriter.rewritten(text) for text, name in names.items()}
    listed = [{"templates": [names[each] for each in templates], "parameters": values} for templates, values in jobs]
    files |= {
        "set/Chart.yaml": "{apiVersion: v2, name: set, version: 1.0.0}",
        "set/jobs.json": json.dumps(listed),
        "set/templates/_functions.tpl": FUNCTIONS + "".join(sorted(rewriter.definitions)),
        "set/templates/results.yaml": RUNNER,
    }
    try:
        output = sandbox.run(["helm", "template", "./set"], {path: text.encode() for path, text in files.items()})
    except sandbox.RenderError as error:
        cause = re.split(r"templates/(?:_\w+\.tpl|results\.yaml)[:\d]*\)?:?", str(error))[-1]
        raise InputError(f"its template fails: {cause.strip().rstrip('.')}") from error
    results = iter(output_documents(output)[0]["results"])
    return [[b64decode(next(results)).decode(errors="replace") for _ in templates] for templates, _ in jobs]


class _Rewriter:
    def __init__(self, missing_key: MissingKey) -> None:
        self._missing_key = missing_key
        self.definitions: set[str] = set()

    def rewritten(self, template: str) -> str:
        if len(template) > MAX_TEMPLATE_CHARS:
            raise InputError(f"one of its templates is longer than {MAX_TEMPLATE_CHARS:,} characters")
        return COMMENT_OR_ACTION.sub(lambda found: found[1] or WORD.sub(self._word, found[0]), template)

    def _word(self, word: re.Match[str]) -> str:
        if word["fields"]:
            return self._chain(word["variable"] or "", word["fields"].split(".")[1:])
        if word[0].startswith("slugify") and not word["function"]:
            length, smart = word["length"] or "50", word["smart"] or "true"
            name = f"slugify-{length}-{smart}"
            self.definitions.add(SLUGIFY.replace("NAME", name).replace("LENGTH", length).replace("SMART", smart))
            return f'include "{name}"'
        function = word["function"] or ""
        if ONLY_IN_HELM.fullmatch(function):
            raise InputError(f"its template calls `{function}`, which Argo CD does not have")
        if UNSTABLE_FUNCTION.fullmatch(function.encode()):
            raise InputError(f"its template calls `{function}`, which gives something else each time")
        return 'include "normalize"' if function == "normalize" else word[0]

    def _chain(self, variable: str, keys: list[str]) -> str:
        """Helm runs templates with `missingkey=zero`, under which `.a.b` fails only if `a` is missing."""
        chain = f"{variable}.{'.'.join(keys)}"
        if self._missing_key == "error":
            quoted = " ".join(f'"{key}"' for key in keys)
            return f'(and (include "has" (list {variable or "."} {quoted})) {chain})'
        if self._missing_key == "zero":
            return chain
        # In parentheses, a missing value has no fields, and asking for one is no error.
        return f"{'(' * (len(keys) - 1)}{variable}.{').'.join(keys)}"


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
        # Many fillings are of one value.
        texts = {key: list(_templates_in(value)) for key, value in {id(each): each for each, _ in fillings}.items()}
        results = [{text: simple(text, parameters) for text in texts[id(value)]} for value, parameters in fillings]
        jobs = [
            ([text for text, result in found.items() if result is None], parameters)
            for found, (_, parameters) in zip(results, fillings, strict=True)
        ]
        if any(left for left, _ in jobs):
            for found, (left, _), outputs in zip(results, jobs, self._run(jobs), strict=True):
                found.update(zip(left, outputs, strict=True))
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
