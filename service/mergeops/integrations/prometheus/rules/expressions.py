"""What an alerting or recording rule may be. One that Prometheus rejects takes its whole object with it."""

import re
from collections.abc import Iterator

from mergeops.contracts.context import Context
from mergeops.contracts.rule import (
    RuleSet,
    Violation,
    failure,
    plan_denial,
    plan_note,
    warning,
)
from mergeops.core.clusters import matches
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.integrations.prometheus import promql
from mergeops.integrations.prometheus.objects import Object, mapping_at, rule_name, rules_of
from mergeops.integrations.prometheus.promql_counters import advice_by_name

TEMPLATE_ACTION = re.compile(r"\{\{((?:(?!\{\{).)*?)\}\}", re.DOTALL)
STRING = re.compile(r'"(?:[^"\\]|\\.)*"|`[^`]*`')
VARIABLES = frozenset({"labels", "value", "externalLabels", "externalURL"})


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
        "prometheus/rule": "Prometheus would reject an alerting or recording rule, and with it the whole object.",
        "prometheus/raw-counter": "A query uses a counter's raw value, which only says how long a process has run.",
    },
    context=[unsound_rules],
)
