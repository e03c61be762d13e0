"""Finds amounts that the API server accepts and nobody means: a wrong unit, or a minimum above its maximum.

They are recognised by their keys at any depth, so an operator's resource and a chart's values are judged as a pod is.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from mergeops.contracts.node import Node
from mergeops.contracts.rule import RuleSet, Transition, Violation
from mergeops.core.caching import once_per_object
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.rules.pod_parts import Part
from mergeops.integrations.kubernetes.rules.sections import own_sections, setting_name
from mergeops.kube.pod_specs import pod_spec_path
from mergeops.kube.quantities import quantity

WRONG_UNIT = "harm/wrong-unit"
CROSSED_BOUNDS = "harm/minimum-above-maximum"

MEBIBYTE = 1024**2
# A container runtime cannot start a process in less.
LEAST_MEMORY_LIMIT = 4 * MEBIBYTE
# The largest machines that clouds rent have more, but a container that asks for this many meant millicores.
MOST_CORES = 100
MOST_MEMORY = 8 * 1024**4
# Going from `Mi` to `Gi` multiplies by 1024. No workload grows by half of that in one step.
UNIT_JUMP = 500
BYTE_KEYS = ("memory", "ephemeral-storage", "storage")
NUMBER_AND_UNIT = re.compile(r"([\d.]+)([a-zA-Z]*)")
# These set totals for a namespace or a fleet, which may be of any size.
TOTALS = frozenset({"ResourceQuota", "ClusterResourceQuota", "NodePool", "Provisioner", "ClusterQueue", "Queue"})
# The API server compares the bounds of these itself.
CHECKED_BY_SERVER = frozenset({"HorizontalPodAutoscaler", "LimitRange"})
MINIMUM_KEY = re.compile(r"(.*[./])?min(?:imum)?(?=$|[A-Z_-])")
# In these, the two words do not name the ends of one range.
NOT_A_RANGE = re.compile(r"available|surge|version", re.IGNORECASE)


def wrong_units(resource: Resource) -> Iterator[Violation]:
    for section, amount in _amounts(resource):
        found, size = NUMBER_AND_UNIT.fullmatch(amount.text), quantity(amount.text)
        if not found or not size:
            continue
        number, unit = found.groups()
        name = f"{section.node.key}.{amount.key}"
        judge = _cpu_problem if amount.key == "cpu" else _bytes_problem
        if problem := judge(amount, size, unit):
            effect, meant = problem
            fix = f"{number}{meant}" if meant else None
            message = f"`{name}` is `{amount.text}`, {effect}." + (f" Did you mean `{fix}`?" if fix else "")
            is_certain = amount.path[-2:] == ("limits", "memory") and size < MEBIBYTE and _is_of_pod(resource, amount)
            subject = setting_name(section, amount.key)
            yield Violation(
                WRONG_UNIT, "high", amount.path, message, subject, fix, "failure" if is_certain else "warning"
            )


def _cpu_problem(amount: Node, cores: Decimal, unit: str) -> tuple[str, str] | None:
    """What the amount means and does, and the unit that was probably meant."""
    if cores < MOST_CORES:
        return None
    effect = "no node has room for the pod" if amount.path[-2] == "requests" else "it limits nothing"
    return f"which is {cores:,.0f} cores, so {effect}", "" if unit == "m" else "m"


def _bytes_problem(amount: Node, size: Decimal, unit: str) -> tuple[str, str] | None:
    is_limit = amount.path[-2] == "limits"
    effect = "the container cannot run" if is_limit else "next to nothing is reserved"
    if unit == "m" and size < MEBIBYTE:
        return f"and `m` means thousandths of a byte, so {effect}", "Mi"
    if not unit and size < MEBIBYTE:
        return f"which without a unit means bytes, so {effect}", "Mi" if size >= 32 else "Gi"
    if amount.key == "memory" and is_limit and size < LEAST_MEMORY_LIMIT:
        return "which is too little for a container to start", "Gi" if unit.startswith("M") else "Mi"
    if amount.key == "memory" and not is_limit and size > MOST_MEMORY:
        return "so no node has room for the pod", ""
    return None


def swapped_units(step: Transition) -> Iterator[Violation]:
    """An amount that could be meant on its own, but not after the one that was there: `512Mi` to `512Gi`."""
    if not step.before or not step.after:
        return
    old = {setting_name(section, each.key): each.text for section, each in _amounts(step.before)}
    reported = {each.field for each in wrong_units(step.after)}
    for section, amount in _amounts(step.after):
        name = setting_name(section, amount.key)
        was, now = quantity(old.get(name)), quantity(amount.text)
        if not was or not now or amount.path in reported or _is_wrong(amount, old[name]):
            continue
        if amount.key != "storage" and max(was / now, now / was) >= UNIT_JUMP:
            change = f"{now / was:,.0f} times as much" if now > was else f"{was / now:,.0f} times less"
            message = f"`{section.node.key}.{amount.key}` goes from `{old[name]}` to `{amount.text}`, {change}."
            yield Violation(WRONG_UNIT, "medium", amount.path, f"{message} Check the unit.", name, in_plan="warning")


def _is_wrong(amount: Node, text: str) -> bool:
    """Whether an earlier text of this amount was itself a mistake, so that the jump mends it."""
    judge = _cpu_problem if amount.key == "cpu" else _bytes_problem
    return judge(amount, quantity(text) or Decimal(0), text.lstrip("0123456789.")) is not None


@once_per_object
def _amounts(resource: Resource) -> Sequence[tuple[Part, Node]]:
    found: list[tuple[Part, Node]] = []
    for section in own_sections(resource) if resource.kind not in TOTALS else ():
        path = section.node.path
        if len(path) > 1 and path[-1] in ("requests", "limits") and "resources" in str(path[-2]).lower():
            found += ((section, each) for each in section.node if each.key in ("cpu", *BYTE_KEYS))
    return found


def _is_of_pod(resource: Resource, node: Node) -> bool:
    spec = pod_spec_path(resource)
    return spec is not None and node.path[: len(spec)] == spec


def crossed_bounds(resource: Resource) -> Iterator[Violation]:
    for section in own_sections(resource) if resource.kind not in CHECKED_BY_SERVER else ():
        for low, high in _bounds(resource, section.node):
            least, most = quantity(low.text), quantity(high.text)
            # A maximum of zero or less mostly stands for none.
            if least and most and least > most > 0:
                depth = len(section.node.path)
                names = [".".join(map(str, each.path[depth:])) for each in (low, high)]
                message = f"`{names[0]}` is {low.text}, above `{names[1]}`, which is {high.text}. Both cannot hold."
                subject = setting_name(section, names[0])
                yield Violation(CROSSED_BOUNDS, "high", low.path, message, subject, in_plan="warning")


def _bounds(resource: Resource, section: Node) -> Iterator[tuple[Node, Node]]:
    """Each lower bound in a mapping, with its upper one."""
    for low in section:
        if low.key == "requests" and not _is_of_pod(resource, low):
            high = section.at("limits")
            yield from ((low.at(key), high.at(key)) for key in ("cpu", *BYTE_KEYS))
        elif (found := MINIMUM_KEY.match(low.key)) and not NOT_A_RANGE.search(low.key):
            prefix = found[1] or ""
            high = section.at(f"{prefix}max{low.key[len(prefix) + len('min') :]}")
            yield low, high
            yield from ((each, high.at(each.key)) for each in low if isinstance(low.value, dict))


RULES = RuleSet(
    "kubernetes",
    {
        WRONG_UNIT: "An amount of memory, storage or CPU has a unit that cannot be meant, such as `memory: 512m`.",
        CROSSED_BOUNDS: "A minimum is above its maximum, where the API server does not check that.",
    },
    state=[wrong_units, crossed_bounds],
    change=[swapped_units],
)
