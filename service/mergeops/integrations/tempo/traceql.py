"""Confines each span set of a TraceQL query to namespaces and to one cluster."""

import re
from collections.abc import Mapping, Sequence

from mergeops.core.errors import InputError
from mergeops.core.query_tokens import Namespaces, QueryToken, one_of, quoted, require_in_scope, tokens

SERVICE = "resource.service.name"
# These tell of a span's root or parent, which may be in any namespace. `compare` lists them all.
OF_OTHER_SPANS = re.compile(r"(?<![.\w])(?:(?:trace:root|rootName|rootServiceName)\w*|parent\b.*|compare$)")


def confine(query: str, attribute: str, namespaces: Namespaces, labels: Mapping[str, str] = {}) -> str:
    """The text to send. Each `{ X }` becomes `{ in scope && (X) }`."""
    found = tokens(query, "TraceQL")
    parts = list(map(str, found))
    conditions = [f" resource.{name} = {quoted(value)}" for name, value in labels.items()]
    if namespaces is not None:
        require_in_scope(found, f"resource.{attribute}", namespaces)
        conditions.append(f" resource.{attribute} =~ {quoted(f'^(?:{one_of(namespaces)})$')}")
    if in_scope := " &&".join(conditions):
        _require_confinable(found)
        for at, each in enumerate(found):
            if each.text == "{":
                parts[at] += in_scope + ("" if found[at + 1].text == "}" else " && (")
            elif each.text == "}":
                parts[at] = " }" if found[at - 1].text == "{" else " ) }"
    return "".join(parts).strip()


def with_service(query: str) -> str:
    """Asks for each span's service too, where the grammar lets a stage be added."""
    found, depth = tokens(query, "TraceQL"), 0
    for each in found:
        depth += (each.text == "(") - (each.text == ")")
        if each.text == "with" or (each.text == "|" and depth):
            return query
    return f"{''.join(map(str, found))} | select({SERVICE})"


def _require_confinable(found: Sequence[QueryToken]) -> None:
    """A pipeline may start with a stage such as `select(...)`, and then reads every span there is."""
    follows_spans = [False]
    for before, each in zip([None, *found], found, strict=False):
        is_after_trace = before is not None and before.text.endswith("trace:")
        if each.kind == "word" and OF_OTHER_SPANS.search(f"trace:{each.text}" if is_after_trace else each.text):
            raise InputError(f"{each.text} tells of spans that may be outside this repository's scope.")
        if each.text in ("{", "("):
            follows_spans.append(each.text == "{" or follows_spans[-1])
        elif each.text in ("}", ")"):
            follows_spans.pop()
        elif each.text in ("|", "with") and before and before.text in ("}", ")"):
            follows_spans[-1] = True
        elif each.kind != "sign" and not follows_spans[-1]:
            raise InputError("Start each pipeline with a span set in braces, so that it can be kept to this scope.")
