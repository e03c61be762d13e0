"""Runs an ApplicationSet's Go templates in Helm, which has the same engine and the same Sprig functions.

Argo CD differs from Helm in two functions, and in what a missing key does. Each template is rewritten to make up for
that. All of them then go into one chart, so that one run of Helm does for a whole ApplicationSet.
"""

import json
import re
from base64 import b64decode
from collections.abc import Sequence
from typing import Any, Literal

from mergeops.apps.render import sandbox
from mergeops.apps.render.rendered import output_documents
from mergeops.apps.render.unstable import UNSTABLE_FUNCTION
from mergeops.core.errors import InputError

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
