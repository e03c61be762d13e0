"""Finds text that Kubernetes passes on unread, and that the program which gets it cannot use."""

import json
import re
import tomllib
from collections.abc import Iterator

from mergeops.apps.documents import YamlError, load
from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.resources import Resource, leaves
from mergeops.core.severity import Severity
from mergeops.kube.pod_specs import pod_spec_path

BROKEN_FILE = "harm/broken-file"
RESIDUE = "harm/template-residue"

FORMATS = {"json": "JSON", "yaml": "YAML", "yml": "YAML", "toml": "TOML"}
# A file with one of these may be filled in, or stripped of comments, before it is parsed.
PREPROCESSED = re.compile(r"\{\{|\{%|<%|\$[{(A-Z]|%[{(A-Z]|<generated>|<path:|ENC\[|^ *//|/\*", re.MULTILINE)
# What Go's templates print for a value that is missing, or is not of the type that was expected.
RESIDUES = {
    re.compile(r"%![a-z]\((?:<nil>|MISSING|\w+=)|<no value>|<nil>"): "a value that is missing or of another type",
    re.compile(r"^map\[(?:[\w./-]+:|\]$)"): "a whole mapping",
    re.compile(r"(?:^|[=:])\d(?:\.\d+)?e\+\d\d$"): "a large number, which Helm prints with an exponent",
}
HELM_EXPRESSION = re.compile(r"\{\{-? *\$?(\.(?:Values|Release|Chart)(?:\.\w+)+)[^{}]*\}\}")
# A text with these is a template in its own right, for a program that borrows Helm's names, as Istio's injector does.
TEMPLATE_LOGIC = re.compile(r"\{\{-? *(?:if|range|with|define|include|template)\b")
TEMPLATE_OR_VALUES_FILE = re.compile(r"values|template|\.(?:ya?ml|json|tpl|tmpl|gotmpl)$", re.IGNORECASE)


def broken_files(step: Transition) -> Iterator[Violation]:
    if not step.after or step.after.kind != "ConfigMap":
        return
    for file in body(step.after).at("data"):
        name, old = str(file.path[-1]), body(step.before).at(*file.path).text
        language = FORMATS.get(name.rpartition(".")[2]) if "." in name else None
        if not language or file.text == old or (line := _first_error(file.text, language)) is None:
            continue
        if (old and _first_error(old, language) is not None) or _marks(file.text) - _marks(old):
            continue
        verb = "is no longer" if old else "is not"
        message = f"`{name}` {verb} valid {language}, at its line {line}, so the program that reads it will fail."
        severity: Severity = "high" if old else "medium"
        yield Violation(BROKEN_FILE, severity, file.path, message, name, in_plan="warning")


def _marks(text: str) -> set[str]:
    return set(PREPROCESSED.findall(text))


def _first_error(text: str, language: str) -> int | None:
    """The line at which parsing fails. The parser's own words are left out, since they may quote a secret."""
    try:
        if language == "YAML":
            load(text)
        elif language == "TOML":
            tomllib.loads(text)
        elif text.strip() and not _is_json_lines(text):
            json.loads(text, strict=False)
    except YamlError as error:
        return error.line
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        return int(line[1]) if line else text.count("\n") or 1
    return None


def is_json(text: str) -> bool:
    return _first_error(text, "JSON") is None


def _is_json_lines(text: str) -> bool:
    lines = text.strip().split("\n")
    return len(lines) > 1 and all(line.startswith("{") and line.endswith("}") for line in lines)


def template_residue(resource: Resource) -> Iterator[Violation]:
    if resource.kind in ("CustomResourceDefinition", "Secret"):
        return
    for path, value in leaves(resource.body):
        # A file or a script may speak of these on purpose.
        if not isinstance(value, str) or "\n" in value or "{{" in value:
            continue
        for pattern, cause in RESIDUES.items():
            if pattern.search(value):
                name = body(resource).at(*path[:-1], "name").text if path[-1] == "value" else ""
                name = name or Node(value, path).key
                message = f"`{name}` holds what a template prints for {cause}, and not the value that was meant."
                yield Violation(RESIDUE, "medium", path, message, name, in_plan="warning")


def unexpanded_templates(resource: Resource) -> Iterator[Violation]:
    """Helm expands a template inside a value only where the chart passes that value to `tpl`."""
    if resource.kind not in ("ConfigMap", "Ingress", "Service") and not pod_spec_path(resource):
        return
    # An object in a chart's values has yet to go through that chart.
    for path, value in () if resource.is_embedded else leaves(resource.body):
        found = HELM_EXPRESSION.search(value) if isinstance(value, str) else None
        if found and not TEMPLATE_LOGIC.search(value) and not TEMPLATE_OR_VALUES_FILE.search(str(path[-1])):
            message = (
                f"`{Node(value, path).key}` is deployed with the template for `{found[1]}` still in it. "
                "Helm expands one in a value only if the chart passes that value to `tpl`."
            )
            yield Violation(RESIDUE, "medium", path, message, found[1], in_plan="warning")


RULES = RuleSet(
    "kubernetes",
    {
        BROKEN_FILE: "A JSON, YAML or TOML file in a ConfigMap does not parse.",
        RESIDUE: "A field holds what a template prints by mistake, such as `%!s(<nil>)`, or a template itself.",
    },
    state=[template_residue, unexpanded_templates],
    change=[broken_files],
)
