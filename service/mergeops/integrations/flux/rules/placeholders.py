"""Finds a new `${NAME}` in a Kustomization that substitutes no variables, where it cannot be meant as it is."""

import re
from collections.abc import Iterator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.layout import Layout
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.fields import steps_to
from mergeops.apps.targets import Target
from mergeops.apps.trace import Tracer
from mergeops.contracts.rule import PlacedViolation, Violation
from mergeops.core.resources import FieldPath, Resource, dig, leaves
from mergeops.integrations.flux.rules.releases import UNDEFINED_VARIABLE

VARIABLE = re.compile(r"(?<!\$)\$\{([A-Za-z_]\w*)[^}\n]{0,200}\}")
# No shell and no program reads these, so nothing else would fill a variable in.
LITERAL_FIELDS = re.compile(
    r"(?i)hosts?|hostnames?|dnsNames?|domains?|image|tag|(claim|secret|storageClass|ingressClass)(Name)?|storage"
    r"|loadBalancerIP|server|timeZone|.*/(hostname|target|ips)"
)
# Elsewhere in a chart's values, a variable may go into a config file, and be expanded by the program that reads it.
LITERAL_SECTIONS = {"ingress", "route", "annotations", "persistence"}
# These pass their text on to be substituted, or to be run, elsewhere.
TEMPLATES = ("Kustomization", "ConfigMap", "Secret", "ResourceSet")


def unsubstituted_variables(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    after = target.after
    declaration = comparison.head.declaration_of(after) if after and after.delivery == "flux" else None
    if not after or not declaration or dig(declaration.body, "spec", "postBuild"):
        return
    # An owner that does not render may have a patch that adds `postBuild`.
    if any(comparison.head.rendered_as_owner(each).error for each in comparison.head.owners_of(after)):
        return
    changes = [each for each in target.changes if each.after]
    in_use = {name for each in target.was.resources for _, name in _variables(each)}
    added = {name for each in changes for _, name in _variables(each.resource)} - in_use
    in_use |= {name for name in added if _is_used_alike(name, after, comparison.base)}
    for change in changes:
        for path, name in _variables(change.resource):
            # Where variables worked before with no `postBuild` in git, something that git does not show adds one.
            if not in_use:
                cause = f"The Kustomization {declaration.name} has no `postBuild`"
            elif name not in in_use and _is_alone_undefined(name, in_use, comparison.head.layout):
                cause = f"Nothing in git defines `{name}`"
            else:
                continue
            message = f"{cause}, so Flux will not fill in `${{{name}}}` in {change.resource.label}."
            line = tracer.mentioning(f"${{{name}") or tracer.cause(change, steps_to(change.resource.body, path))
            violation = Violation(UNDEFINED_VARIABLE, "medium" if in_use else "high", (), message)
            yield PlacedViolation(violation, change.resource, line)


def _is_used_alike(name: str, target: Target, base: Catalog) -> bool:
    """Whether another Kustomization of the environment already uses the variable, and has no `postBuild` either."""
    others = (each for each in base.targets if each.delivery == "flux" and each.environment == target.environment)
    for other in (each for each in others if each.key != target.key):
        declaration = base.declaration_of(other)
        if declaration and not dig(declaration.body, "spec", "postBuild"):
            contents = map(base.tree.content, base.existing_inputs(other).intersection(base.layout.data_files))
            if any(f"${{{name}}}".encode() in each for each in contents):
                return True
    return False


def _is_alone_undefined(name: str, others: set[str], layout: Layout) -> bool:
    """Whether git sets the variables that are known to work, and not this one."""

    def is_set(variable: str) -> bool:
        setting = re.compile(rf"""^[ "'-]*{variable}["']?[:=]""".encode(), re.MULTILINE)
        contents = map(layout.tree.content, layout.data_files)
        return any(variable.encode() in each and setting.search(each) for each in contents)

    return all(map(is_set, others)) and not is_set(name)


def _variables(resource: Resource) -> Iterator[tuple[FieldPath, str]]:
    is_values = resource.family != "kubernetes" or resource.kind == "HelmRelease"
    for path, value in leaves(resource.body) if resource.kind not in TEMPLATES else ():
        key = next((step for step in reversed(path) if isinstance(step, str)), "")
        is_literal = LITERAL_FIELDS.fullmatch(key) and (not is_values or not LITERAL_SECTIONS.isdisjoint(path))
        if is_literal and (found := VARIABLE.search(str(value))):
            yield path, found[1]
