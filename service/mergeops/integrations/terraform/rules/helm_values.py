"""Judges the values of a `helm_release` by the rules for the values of any chart that was not rendered."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from mergeops.apps.documents import load_mapping
from mergeops.apps.merge_patch import merge_patched
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.errors import InputError
from mergeops.core.resources import UNKNOWN_PART, FieldPath, Resource, Sensitive, Unknown, dig
from mergeops.integrations.helm.rules import exposure, loss, pinning, privileges
from mergeops.integrations.terraform.rules.arguments import find, known_text

# Terraform's own rule for secrets already reads these values.
VALUES_RULES = [privileges.RULES, exposure.RULES, pinning.RULES, loss.RULES]
UNESCAPED_DOT = re.compile(r"(?<!\\)\.")
UNREAD = Unknown("values")


class Layer(NamedTuple):
    """One item of `values`, or one entry of `set`."""

    field: FieldPath
    content: dict[str, Any] | Unknown


def risky_values(release: Resource) -> Iterator[Violation]:
    if release.kind != "helm_release":
        return
    layers = _layers(release)
    merged = _merged(release, layers)
    for rules in VALUES_RULES:
        for rule in rules.state:
            yield from (_located(violation, release, layers) for violation in rule(merged))


def risky_changes(change: Transition) -> Iterator[Violation]:
    release = change.after or change.before
    if not release or release.kind != "helm_release":
        return
    old_layers, new_layers = _layers(change.before), _layers(change.after)
    if any(isinstance(layer.content, Unknown) for layer in new_layers):
        return  # What seems to be gone may be in the layer that could not be read.
    before = change.before and _merged(change.before, old_layers)
    after = change.after and _merged(change.after, new_layers)
    step = replace(change, before=before, after=after)
    violations = (violation for rules in VALUES_RULES for rule in rules.change for violation in rule(step))
    for violation in violations:
        if not after or not _is_unknown(after, violation.field):
            yield _located(violation, release, new_layers or old_layers)


def _layers(release: Resource | None) -> list[Layer]:
    """Later layers win."""
    if not release:
        return []
    layers = [Layer(field, _document(item)) for field, item in find(release.body, "values")]
    for argument in ("set", "set_list"):
        layers += [Layer(field, _setting(entry)) for field, entry in find(release.body, argument)]
    return layers


def _document(item: Any) -> dict[str, Any] | Unknown:
    if isinstance(item, dict):
        return item
    if (text := known_text(item)) is None or isinstance(item, Sensitive):
        return UNREAD
    try:
        return load_mapping(text)
    except InputError:
        return UNREAD


def _setting(entry: Any) -> dict[str, Any] | Unknown:
    """The values that an entry of `set` stands for. One that picks an item of a list is not read."""
    name, value = dig(entry, "name"), dig(entry, "value")
    if not isinstance(name, str) or "[" in name:
        return UNREAD
    *parents, last = (key.replace("\\.", ".") for key in UNESCAPED_DOT.split(name))
    content = {last: value}
    for key in reversed(parents):
        content = {key: content}
    return content


def _merged(release: Resource, layers: list[Layer]) -> Resource:
    body: dict[str, Any] = {}
    for layer in layers:
        if isinstance(layer.content, dict):
            body = merge_patched(body, _without_secrets(layer.content))
    return Resource("values", "HelmValues", release.name, body)


def _without_secrets(value: Any) -> Any:
    """The rules for values quote what they find, and know neither Terraform's `sensitive` nor its unknowns."""
    if isinstance(value, dict):
        return {key: _without_secrets(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_without_secrets(member) for member in value]
    return UNREAD if isinstance(value, Sensitive) or UNKNOWN_PART in str(value) else value


def _is_unknown(merged: Resource, field: FieldPath) -> bool:
    return any(isinstance(dig(merged.body, *field[:length]), Unknown) for length in range(len(field) + 1))


def _located(violation: Violation, release: Resource, layers: list[Layer]) -> Violation:
    """Moves a violation from the merged values to the argument that sets its field."""
    if not violation.field:
        return violation
    for length in range(len(violation.field), 0, -1):
        for layer in reversed(layers):
            if dig(layer.content, *violation.field[:length]) is None:
                continue
            if layer.field[0] != "values":
                return replace(violation, field=(*layer.field, "value"), fix=None)
            if isinstance(dig(release.body, *layer.field), dict):
                return replace(violation, field=(*layer.field, *violation.field), fix=None)
            return replace(violation, field=layer.field, inner_field=violation.field, fix=None)
    return replace(violation, field=("values",), fix=None)


RULES = RuleSet(
    "terraform",
    state=[risky_values],
    change=[risky_changes],
)
