"""Judges the Prometheus Operator's objects.

A monitor must leave its series usable. An alerting or recording rule must be one
that Prometheus accepts, since one that it rejects takes its whole object with it.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

import re2

from mergeops.contracts.context import Context
from mergeops.contracts.node import Node
from mergeops.contracts.rule import RuleSet, Violation, failure, plan_denial, plan_note, warning
from mergeops.core.clusters import matches
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.integrations.prometheus import promql
from mergeops.integrations.prometheus.objects import (
    Object,
    endpoints_of,
    mapping_at,
    relabelings,
    rule_name,
    rules_of,
)
from mergeops.integrations.prometheus.promql_counters import advice_by_name

# Without these a series has no name, or a histogram and a summary no shape.
ESSENTIAL_LABELS = ("__name__", "le", "quantile")

TEMPLATE_ACTION = re.compile(r"\{\{((?:(?!\{\{).)*?)\}\}", re.DOTALL)
STRING = re.compile(r'"(?:[^"\\]|\\.)*"|`[^`]*`')
DURATION = re.compile(r"0|(\d+y)?(\d+w)?(\d+d)?(\d+h)?(\d+m)?(\d+s)?(\d+ms)?")
VARIABLES = frozenset({"labels", "value", "externalLabels", "externalURL"})


def dropped_labels(resource: Resource, context: Context) -> Iterator[Violation]:
    collision = "Series that then look alike collide: Prometheus keeps one of them, and does not add them up."
    for endpoint in endpoints_of(resource):
        for pattern in relabelings(endpoint, "labeldrop"):
            if lost := [each for each in ESSENTIAL_LABELS if _matches(pattern, each)]:
                yield failure(
                    "prometheus/dropped-label",
                    ("spec",),
                    f"{resource.label} drops the label {lost[0]}, without which its series mean nothing.",
                )
            yield warning(
                "prometheus/dropped-label",
                ("spec",),
                f"{resource.label} drops the labels that match {pattern}. {collision}",
            )
        for pattern in relabelings(endpoint, "labelkeep"):
            if _matches(pattern, "__name__") is False:
                yield failure(
                    "prometheus/dropped-label",
                    ("spec",),
                    f"{resource.label} drops the label __name__, without which its series mean nothing.",
                )
            yield warning(
                "prometheus/dropped-label",
                ("spec",),
                f"{resource.label} keeps only the labels that match {pattern}. {collision}",
            )


def _matches(pattern: str, label: str) -> bool | None:
    """As Prometheus reads it. None for a pattern that it would reject."""
    options = re2.Options()
    options.log_errors = False
    with suppress(re2.error):
        return bool(re2.fullmatch(pattern, label, options))
    return None


def unsound_rules(resource: Resource, context: Context) -> Iterator[Violation]:
    earlier = list(rules_of(context.before)) if context.before else []
    for _, rule in (each for each in rules_of(resource) if each not in earlier):
        called = f"The rule {rule_name(rule) or 'with no name'} in {resource.label}"
        if bool(rule.get("alert")) == bool(rule.get("record")) or rule.get("expr") in (None, ""):
            yield failure("prometheus/rule", (), f"{called} needs an `expr`, and either `alert` or `record`.")
        # Flux fills in `${name}` later.
        elif not re.search(r"\$\{[A-Za-z_]", str(rule["expr"])):
            yield from _expression_violations(called, str(rule["expr"]), context)
        yield from (
            failure("prometheus/rule", (), f"{called} has a broken template: {each}.")
            for each in _template_faults(rule)
        )
        for key in ("for", "keep_firing_for"):
            written = Node(rule).at(key)
            if written.text and not written.is_placeholder and not DURATION.fullmatch(written.text):
                message = f"{called} has `{key}: {written.text}`, which is no duration such as `90s`, `6h` or `1d`."
                yield failure("prometheus/rule", (), message)


def _expression_violations(called: str, text: str, context: Context) -> Iterator[Violation]:
    try:
        expression = promql.parse(text)
        promql.require_numbers(expression)
    except promql.UnsupportedError as error:
        yield plan_note(f"{called} was not checked. {error}")
        return
    except InputError as error:
        yield failure("prometheus/rule", (), f"{called} would be rejected. {error}")
        return
    for advice in advice_by_name(expression):
        yield warning("prometheus/raw-counter", (), f"{called} uses a raw value. Going by its name, {advice}")
    patterns = context.binding.readable_namespaces if context.binding else ["*"]
    named = [promql.namespaces_named(each) for each in promql.selectors(expression)]
    if outside := [name for names in named for name in names if not matches(name, patterns)]:
        yield plan_denial(f"{called} reads the namespace {outside[0]}, which is outside this repository's scope.")
    elif "*" not in patterns and not all(named):
        yield plan_note(f'{called} may read the series of other namespaces. Give each selector a namespace="…".')


def _template_faults(rule: Object) -> Iterator[str]:
    texts = (*mapping_at(rule, "labels").values(), *mapping_at(rule, "annotations").values())
    for text in map(str, texts if rule.get("alert") else ()):
        if "{{" in TEMPLATE_ACTION.sub("", STRING.sub("", text)) and "{{" in TEMPLATE_ACTION.sub("", text):
            yield "a {{ is not closed"
        code = STRING.sub("", " ".join(TEMPLATE_ACTION.findall(text)))
        unknown = [each for each in re.findall(r"\$(\w+)", code) if each not in VARIABLES]
        if unknown and ":=" not in code:
            yield f"${unknown[0]} is not defined. There are $labels and $value"


RULES = RuleSet(
    "kubernetes",
    {
        "prometheus/monitor": "A monitor selects no Service or pod, or names a port or a Secret that is not there.",
        "prometheus/dropped-label": "A monitor drops labels, so that series collide or lose their meaning.",
        "prometheus/rule": "Prometheus would reject an alerting or recording rule, and with it the whole object.",
        "prometheus/raw-counter": "A query uses a counter's raw value, which only says how long a process has run.",
    },
    context=[dropped_labels, unsound_rules],
)
