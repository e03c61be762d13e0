"""Bounds a LogQL query, and confines each of its stream selectors to namespaces and to one cluster."""

from collections.abc import Mapping, Sequence

from mergeops.core.errors import InputError
from mergeops.core.query_tokens import Namespaces, QueryToken, one_of, quoted, require_in_scope, tokens
from mergeops.core.window import MAX_AGO, MAX_LENGTH
from mergeops.integrations.prometheus.promql import duration

TEMPLATES = ("line_format", "label_format")


def confine(query: str, label: str, namespaces: Namespaces, labels: Mapping[str, str] = {}) -> str:
    """The text to send. Outside strings, a brace in LogQL can only be a stream selector's."""
    found = tokens(query, "LogQL")
    _require_bounded(found)
    if template := next((each.text for each in found if each.text.lower() in TEMPLATES), None):
        raise InputError(f"{template} is not allowed, since a secret that it has rewritten could not be redacted.")
    parts = list(map(str, found))
    for at in (at for at, each in enumerate(found) if each.text == "{"):
        matchers = _until(found[at + 1 :], "}")
        added = [f"{name}={quoted(value)}" for name, value in labels.items()]
        if namespaces is not None:
            require_in_scope(matchers, label, namespaces)
            added.append(f"{label}=~{quoted(one_of(namespaces))}")
        parts[at] += ", ".join(added) + (", " if added and matchers else "")
    return "".join(parts).strip()


def selector(query: str) -> str:
    """With no comment left in it, so that stages can be added."""
    found = tokens(query, "LogQL")
    if found[0].text != "{" or len(_until(found, "}")) != len(found) - 1:
        raise InputError('Give a stream selector alone, such as {service_name="api"}.')
    return "".join(map(str, found))


def gives_lines(query: str) -> bool:
    """Or else it gives numbers."""
    return next(each.text for each in tokens(query, "LogQL") if each.text != "(") == "{"


def _require_bounded(found: Sequence[QueryToken]) -> None:
    for at, each in enumerate(found):
        if each.text == "[" and duration("".join(one.text for one in _until(found[at + 1 :], "]"))) > MAX_LENGTH:
            raise InputError("A range in LogQL may be at most 24h.")
        is_offset = at >= 2 and [one.text.lower() for one in found[at - 2 : at]] == ["]", "offset"]
        if is_offset and duration(each.text) > MAX_AGO:
            raise InputError(f"An offset in LogQL may be at most {MAX_AGO.days} days.")


def _until(found: Sequence[QueryToken], closing: str) -> Sequence[QueryToken]:
    return found[: next(at for at, each in enumerate(found) if each.text == closing)]
