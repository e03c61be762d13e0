"""Argo CD deploys with rights of its own, so what a plan hands to it must stay inside the binding too.

An Application is bounded only by its project: what its source holds may change at any time, and may not be seen here.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from mergeops.apps.comparison import Comparison
from mergeops.contracts.policy import Effect, Proposal
from mergeops.contracts.scope import Scope
from mergeops.core.clusters import Binding, matches
from mergeops.core.resources import dig, items_at, leaves
from mergeops.integrations.argocd.actions.files import written
from mergeops.integrations.argocd.client import API_VERSION, IN_CLUSTER, Application, project_ref, repository_urls
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Ref
from mergeops.kube.objects import Object
from mergeops.kube.projects import is_argo_cd

KINDS = ("Application", "ApplicationSet", "AppProject")

Reach = set[tuple[str, str]]
"""Such as `("namespace", "shop-*")`."""


def beyond_binding(proposal: Proposal) -> Iterator[str]:
    """In git, only what an edit adds is judged."""
    in_git, live, comparison, scope = proposal.git_effects, proposal.live_effects, proposal.comparison, proposal.scope
    if not (binding := scope.binding):
        return
    judge = _Judge([*in_git, *live], comparison, scope, binding)
    earlier = {
        id(each.after.body): each.before for change in comparison.targets for each in change.changes if each.after
    }
    for effect in (each for each in in_git if not each.deletes and is_argo_cd(each.touch.body, *KINDS)):
        before = earlier.get(id(effect.touch.body))
        yield from judge.change(effect, before.body if before else None)
    for effect in (each for each in live if each.touch.kind in KINDS):
        if effect.deletes:
            yield from judge.deletion(effect)
        elif is_argo_cd(effect.touch.body, *KINDS):
            yield from judge.change(effect, None)


class _Judge:
    def __init__(self, effects: Sequence[Effect], comparison: Comparison, scope: Scope, binding: Binding) -> None:
        self._planned = [each.touch.body for each in effects if each.touch.body and not each.deletes]
        self._base, self._scope, self._binding = comparison.base, scope, binding

    def change(self, effect: Effect, before: Object | None) -> Iterator[str]:
        body = effect.touch.body or {}
        replaced = {pair for each in (before, self._live(effect)) for pair in _reach(each) if pair[0] == "project"}
        yield from self._outside(f"{effect} is now in", replaced - _reach(body))
        yield from self._outside(f"{effect} reaches", _reach(body) - _reach(before))
        if body["kind"] != "AppProject" and _wiring(body) != _wiring(before):
            for _, project in sorted(_projects(body)):
                yield from self._project(project, effect)

    def deletion(self, effect: Effect) -> Iterator[str]:
        yield from self._outside(f"{effect} reaches", _reach(self._live(effect)))

    def _project(self, name: str, effect: Effect) -> Iterator[str]:
        """As it is, and as the plan would have it: a narrower one in git may never be delivered."""
        binding = self._binding
        is_unbounded = "*" in binding.namespaces and "*" in binding.cluster_kinds
        if is_unbounded or not matches(name, binding.argocd_projects):
            return
        current: list[Object | None] = [each.body for each in written(self._base, "AppProject")]
        if reader := self._scope.reader_for(effect.cluster):
            with _unless_forbidden():
                current = [reader.get(project_ref(name, reader.argocd_namespace))]
        known = [
            each
            for each in (*current, *self._planned)
            if is_argo_cd(each, "AppProject") and dig(each, "metadata", "name") == name
        ]
        if not known:
            yield f"The project {name} could not be read, so nothing is known to keep {effect} in scope."
        # An Application names its one cluster, and that is judged. A generator may choose any that is allowed.
        is_set = effect.touch.kind == "ApplicationSet"
        reach = {pair for each in known for pair in _reach(each) if is_set or pair[0] != "cluster"}
        yield from self._outside(f"The project {name} would let {effect} reach", reach)

    def _live(self, effect: Effect) -> Object | None:
        touch, reader = effect.touch, self._scope.reader_for(effect.cluster)
        with _unless_forbidden():
            return reader.get(Ref(API_VERSION, touch.kind, touch.name, touch.namespace)) if reader else None
        return None

    def _outside(self, subject: str, reach: Reach) -> Iterator[str]:
        binding = self._binding
        bounds = {
            "project": binding.argocd_projects,
            "namespace": binding.namespaces,
            "cluster": [*binding.clusters, *IN_CLUSTER],
            "cluster-wide kind": binding.cluster_kinds,
        }
        for what, pattern in sorted(reach):
            if not _is_within(pattern, bounds[what]):
                yield f"{subject} the {what} {pattern}, which is outside this repository's scope."


@contextmanager
def _unless_forbidden() -> Iterator[None]:
    """A reader need not have rights to all of Argo CD's kinds. Git is then all that is known."""
    try:
        yield
    except ApiError as error:
        if not error.is_lack_of_rights:
            raise


def _applications(body: Object | None) -> list[Application]:
    """An ApplicationSet has a template, and each of its generators may have another."""
    if dig(body, "kind") != "ApplicationSet":
        return [Application(body)] if body else []
    places = {path[: n + 1] for path, _ in leaves(body) for n, step in enumerate(path) if step == "template"}
    return [Application(each) for path in sorted(places, key=str) if isinstance(each := dig(body, *path), dict)]


def _projects(body: Object | None) -> Reach:
    if dig(body, "kind") == "AppProject":
        return {("project", str(dig(body, "metadata", "name")))}
    named = {app.project for app in _applications(body) if dig(app.body, "spec", "project")}
    return {("project", each) for each in named or (["default"] if body else [])}


def _wiring(body: Object | None) -> tuple[Any, ...]:
    """Another path or chart is another thing to deploy. A new revision is an everyday upgrade of the same one."""
    sources = (each for app in _applications(body) for each in app.sources)
    contents = {(str(dig(each, "path")), str(dig(each, "chart"))) for each in sources}
    return _projects(body), _reach(body), repository_urls(body), contents


def _reach(body: Object | None) -> Reach:
    if dig(body, "kind") == "AppProject":
        destinations = [each for _, each in items_at(body, "spec", "destinations")]
    else:
        destinations = [dig(app.body, "spec", "destination") for app in _applications(body)]
    found = [
        *(("namespace", dig(each, "namespace")) for each in destinations),
        *(("cluster", dig(each, key)) for each in destinations for key in ("name", "server")),
        *(("cluster-wide kind", dig(each, "kind")) for _, each in items_at(body, "spec", "clusterResourceWhitelist")),
    ]
    return _projects(body) | {(what, str(pattern)) for what, pattern in found if pattern}


def _is_within(pattern: str, bounds: Sequence[str]) -> bool:
    """Whether all that one of Argo CD's patterns matches is in bounds. `!name` matches every other name."""
    if set(pattern) & set("![{"):
        return "*" in bounds
    has_wildcard = set(pattern) & set("*?")
    return matches(pattern, (each for each in bounds if not (has_wildcard and set(each) & set("?["))))
