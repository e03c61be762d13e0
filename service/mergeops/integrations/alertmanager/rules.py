"""Finds alerts that are muted by other means than a silence that ends."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mergeops.contracts.context import Context
from mergeops.contracts.rule import RuleSet, Violation, plan_denial, warning
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource, dig, items_at
from mergeops.integrations.alertmanager.matchers import Matcher
from mergeops.integrations.alertmanager.policy import BY_COMMAND, USE_THE_OPS, writes_to_alertmanager
from mergeops.kube.pod_specs import containers

# The usual way to write a tree, so it is never denied.
LEFT_OVER = "sends to nobody, unless a child route takes it,"


def silences_by_other_means(resource: Resource, context: Context) -> Iterator[Violation]:
    if resource.kind == "Silence" and not context.before:
        yield plan_denial(f"{resource.label} is a silence that an operator would keep up. {USE_THE_OPS}")
    elif resource.kind == "Silence" and context.before and context.before.body != resource.body:
        yield plan_denial(f"It changes {resource.label}, a silence that an operator keeps up. {USE_THE_OPS}")
    if any(
        writes_to_alertmanager([each.get(key) for key in ("command", "args", "env")])
        for _, each in containers(resource)
    ):
        yield plan_denial(BY_COMMAND)


def muting_configs(resource: Resource, context: Context) -> Iterator[Violation]:
    """Configuration is meant to last, so only muting everything is denied. The operator keeps it to its namespace."""
    if resource.kind != "AlertmanagerConfig":
        return
    for what, matchers in _mutings(dig(resource.body, "spec")):
        if named := [str(each) for each in matchers if each.narrows and each.name != "namespace"]:
            yield warning(
                "alertmanager/muting",
                ("spec",),
                f"{resource.label} {what} the alerts with {', '.join(named)}. Unlike a silence, that lasts.",
            )
        elif what == LEFT_OVER:
            yield warning(
                "alertmanager/muting", ("spec",), f"{resource.label} {what} every alert. Unlike a silence, that lasts."
            )
        else:
            message = f"{resource.label} {what} alerts, with no matcher that names any."
            yield warning("alertmanager/muting", ("spec",), message, "high")
            yield plan_denial(f"{message} {USE_THE_OPS}")


def _mutings(spec: Any) -> Iterator[tuple[str, list[Matcher]]]:
    for _, rule in items_at(spec, "inhibitRules"):
        # Any other label may be missing from both alerts, which counts as equal.
        if "alertname" not in [each for _, each in items_at(rule, "equal")]:
            yield "inhibits", _matchers(rule, "targetMatch")
    heard = [
        dig(each, "name")
        for _, each in items_at(spec, "receivers")
        if any(str(path[-1]).endswith("Configs") and value for path, value in items_at(each))
    ]
    if isinstance(route := dig(spec, "route"), dict):
        yield from _muting_routes(route, None, [], heard)


def _muting_routes(
    route: Any, inherited: object, above: list[Matcher], heard: list[object]
) -> Iterator[tuple[str, list[Matcher]]]:
    receiver, matchers = dig(route, "receiver") or inherited, [*above, *_matchers(route, "matchers")]
    children = [each for _, each in items_at(route, "routes")]
    if receiver not in heard:
        yield LEFT_OVER if children else "sends to nobody", matchers
    elif dig(route, "muteTimeIntervals") or dig(route, "activeTimeIntervals"):
        yield "mutes, at set times,", matchers
    for child in children:
        yield from _muting_routes(child, receiver, matchers, heard)


def _matchers(section: Any, key: str) -> list[Matcher]:
    found = []
    for _, each in items_at(section, key):
        operator = dig(each, "matchType") or ("=~" if dig(each, "regex") else "=")
        with suppress(InputError):
            found.append(Matcher(str(dig(each, "name")), str(operator), str(dig(each, "value") or "")))
    return found


RULES = RuleSet(
    "kubernetes",
    {"alertmanager/muting": "An AlertmanagerConfig mutes alerts for good, or sends them to nobody."},
    context=[silences_by_other_means, muting_configs],
)
