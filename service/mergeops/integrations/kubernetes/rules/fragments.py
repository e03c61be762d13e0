"""Judges some fields of an object whose rest is unknown, as in a patch for a base that could not be fetched.

Only rules that read a field on its own are run. Whatever is missing, or is named and not there, may be in the rest.
"""

from collections.abc import Iterator, Sequence

from mergeops.contracts.context import Context
from mergeops.contracts.node import Node, body
from mergeops.contracts.rule import Violation, warning
from mergeops.core.resources import Resource, dig
from mergeops.integrations.kubernetes.rules.amounts import crossed_bounds, wrong_units
from mergeops.integrations.kubernetes.rules.annotations import misspelt_annotations
from mergeops.integrations.kubernetes.rules.durations import unreadable_durations
from mergeops.integrations.kubernetes.rules.host_names import invalid_hosts
from mergeops.integrations.kubernetes.rules.pods_baseline import baseline
from mergeops.integrations.kubernetes.rules.validation.wording import (
    REJECTED,
    UNKNOWN_BUILT_IN,
    as_violation,
    worth_reporting,
)
from mergeops.integrations.kubernetes.schemas import built_in
from mergeops.integrations.kubernetes.schemas.built_in_walk import BuiltInWalk
from mergeops.integrations.kubernetes.schemas.problems import Problem
from mergeops.kube.pod_specs import containers


def violations_in_fragment(fragment: Resource) -> list[Violation]:
    rules = (
        _against_schema,
        wrong_units,
        crossed_bounds,
        misspelt_annotations,
        unreadable_durations,
        invalid_hosts,
        baseline,
    )
    return [each for rule in rules for each in rule(fragment) if dig(fragment.body, *each.field) is not None]


def stranded_monitors(before: Resource, after: Resource, beside: Sequence[Resource]) -> Iterator[Violation]:
    """The pods' labels are unknown, so a monitor counts if it is in their namespace and no known pod has its port."""
    near = [each for each in beside if each.namespace == after.namespace]
    in_use = {name.text for each in (after, *near) for name in _port_names(each).values()}
    old = _port_names(before)
    for port, name in _port_names(after).items():
        if port not in old or old[port].text in in_use:
            continue
        for monitor in (each for each in near if each.kind == "PodMonitor"):
            if any(each.at("port").text == old[port].text for each in body(monitor).at("spec", "podMetricsEndpoints")):
                message = (
                    f"{monitor.label} scrapes the port `{old[port].text}`, which {after.label} now calls "
                    f"`{name.text}`. Its metrics are likely to stop."
                )
                yield warning("prometheus/monitor", name.path, message, "medium")


def _port_names(workload: Resource) -> dict[tuple[str, str], Node]:
    """By the container's name and the port's number."""
    return {
        (str(container.get("name")), port.at("containerPort").text): port.at("name")
        for path, container in containers(workload)
        for port in Node(container, path).at("ports")
        if port.at("name").text
    }


def _against_schema(fragment: Resource) -> Iterator[Violation]:
    root = body(fragment)
    if fragment.group not in built_in.PACKAGES:
        return
    if definition := built_in.name_of_kind(built_in.nearest_version(None), root.at("apiVersion").text, fragment.kind):
        walk = BuiltInWalk(None)
        walk.visit(root, {"$ref": definition})
        problems = [each for each in walk.problems if not _is_about_quotes(each)]
        for problem in worth_reporting(problems, fragment, Context(may_be_partial=True)):
            outcome = UNKNOWN_BUILT_IN if problem.kind == "unknown-field" else REJECTED
            yield as_violation(problem, fragment, f"invalid/{problem.kind}", outcome)


def _is_about_quotes(problem: Problem) -> bool:
    """A merged value may take on the quotes of the one that it replaces."""
    node = problem.node
    return problem.kind == "type" and (
        isinstance(node.value, int | float) or node.text.isdecimal() or node.is_true or node.is_false
    )
