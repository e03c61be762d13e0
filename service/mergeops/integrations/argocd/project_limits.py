"""Argo CD syncs an Application only if its project permits the kind and the namespace of every one of its objects."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.neighbours import Neighbours
from mergeops.apps.render.rendered import Rendered
from mergeops.apps.targets import NO_ENVIRONMENT, Target
from mergeops.apps.trace import Tracer
from mergeops.contracts.node import Node, body
from mergeops.contracts.references import PLACEHOLDER, UNRESOLVED, is_cluster_wide
from mergeops.contracts.rule import PlacedViolation, Violation
from mergeops.core.resources import Resource
from mergeops.integrations.argocd.references import OWN_CLUSTER, PermittedDestination

LIMITS = ("destinations", "Whitelist", "Blacklist")
MAX_APPS = 60


class Demand(NamedTuple):
    """What an object needs its project to permit. The namespace is None for a cluster-wide kind."""

    group: str
    kind: str
    namespace: str | None


def objects_beyond_project(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    """For an app that gains a kind or a namespace, or moves to another project."""
    after, spec = target.after, _application(comparison.head, target.after)
    name = spec.at("project").text
    is_same_project = _application(comparison.base, target.before).at("project").text == name
    known = _demands(target.was) if is_same_project else {}
    new = {demand: each for demand, each in _demands(target.now).items() if demand not in known}
    if not after or not name or not new or target.was.error:
        return
    projects = _projects_named(name, after, comparison.head)
    reported = set()
    for demand, resource in new.items():
        objections = [_objection(each, demand, spec) for each in projects]
        if objections and all(objections) and objections[0] not in reported:
            reported.add(objections[0])
            change = target.changes_by_identity.get(resource.identity)
            steps = ("metadata", "namespace") if "namespace" in str(objections[0]) else ("kind",)
            cause = tracer.cause(change, steps) if change else tracer.mentioning(name) or tracer.nearest(None, None)
            yield PlacedViolation(_violation(name, objections[0], resource, after), resource, cause)


def apps_beyond_narrowed_project(
    comparison: Comparison, target: TargetChange, tracer: Tracer
) -> Iterator[PlacedViolation]:
    head = comparison.head
    for change in (each for each in target.changes if each.resource.kind == "AppProject"):
        old, new = change.before, change.after
        fields = [each for each in change.fields if len(each.steps) > 1 and str(each.steps[1]).endswith(LIMITS)]
        if not old or not new or not any(each.before is not None or "Blacklist" in str(each.steps) for each in fields):
            continue
        apps = [each for each in head.targets if _application(head, each).at("project").text == new.name]
        apps = [each for each in apps if _may_share_argo_cd(each, target.target)][:MAX_APPS]
        head.render_all(apps)
        for app in apps:
            spec = _application(head, app)
            for demand, resource in _demands(head.rendered(app)).items():
                if (objection := _objection(new, demand, spec)) and not _objection(old, demand, spec):
                    cause = tracer.mentioning(demand.namespace or demand.kind) or tracer.cause(change, fields[0].steps)
                    yield PlacedViolation(_violation(new.name, objection, resource, app), new, cause)
                    break


def _violation(project: str, objection: str | None, resource: Resource, app: Target) -> Violation:
    message = f"AppProject/{project} {objection}, which {resource.label} needs. Argo CD will not sync {app.app}."
    return Violation(UNRESOLVED, "high", (), message, message)


def _application(catalog: Catalog, target: Target | None) -> Node:
    declaration = catalog.declaration_of(target) if target and target.delivery == "argocd" else None
    return Node(declaration.body if declaration and declaration.kind == "Application" else None).at("spec")


def _demands(rendered: Rendered) -> dict[Demand, Resource]:
    """Without the objects that Flux installs, which Argo CD does not apply."""
    applied = (each for each in rendered.resources if each.family == "kubernetes")
    return {
        Demand(each.group, each.kind, None if is_cluster_wide(each.kind) else each.namespace or ""): each
        for each in applied
        if each.identity not in rendered.installed_by
    }


def _projects_named(name: str, app: Target, catalog: Catalog) -> list[Resource]:
    neighbours = Neighbours(catalog, lambda other: _may_share_argo_cd(app, other))
    holders = neighbours.defining("AppProject", name) or catalog.owners_of(app)
    resources = (each for rendered in neighbours.rendered(holders).values() for each in rendered.resources)
    return [each for each in resources if (each.group, each.kind, each.name) == ("argoproj.io", "AppProject", name)]


def _may_share_argo_cd(app: Target, holder: Target) -> bool:
    """Two trees of owners for two environments are each for an Argo CD of their own."""
    return app.key[:1] == holder.key[:1] or holder.environment in (app.environment, NO_ENVIRONMENT)


def _objection(project: Resource, demand: Demand, application: Node) -> str | None:
    spec = body(project).at("spec")
    if PLACEHOLDER.search(str(demand)):
        return None
    scope = "cluster" if demand.namespace is None else "namespace"
    allowed, denied = spec.at(f"{scope}ResourceWhitelist"), spec.at(f"{scope}ResourceBlacklist")
    is_allowed = (
        _lists(allowed, demand) or any(each.at("name") for each in allowed) or (scope == "namespace" and not allowed)
    )
    # A custom kind may be cluster-wide although its name does not say so.
    may_be_cluster_wide = "." in demand.group and _lists(spec.at("clusterResourceWhitelist"), demand, exactly=True)
    if (not is_allowed or _lists(denied, demand)) and not may_be_cluster_wide:
        return f"does not permit the kind {demand.kind}"
    # The Application's own destination is a reference of its own.
    is_elsewhere = demand.namespace not in (None, "", application.at("destination", "namespace").text)
    for field in OWN_CLUSTER if is_elsewhere and not may_be_cluster_wide else ():
        if cluster := application.at("destination", field).text:
            return PermittedDestination(field, cluster, str(demand.namespace)).objection(spec.value)
    return None


def _lists(entries: Node, demand: Demand, *, exactly: bool = False) -> bool:
    patterns = ((each.at("group").text, each.at("kind").text) for each in entries if not each.at("name"))
    return any(
        fnmatchcase(demand.group, group) and (demand.kind == kind if exactly else fnmatchcase(demand.kind, kind))
        for group, kind in patterns
    )
