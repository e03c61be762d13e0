"""What no plan may do, whoever asks and whoever merges. These judge effects, not spellings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from mergeops.apps.tree import Tree
from mergeops.contracts.action import Touch
from mergeops.contracts.policy import Effect, Policy, Proposal
from mergeops.contracts.scope import Scope
from mergeops.core.clusters import Binding, matches
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.kube.cluster import OutOfScopeError
from mergeops.kube.kinds import NEVER_DELETED, canonical_kind
from mergeops.plans.plugin_call import PluginCall
from mergeops.registry import concerned_with, integrations

MAX_ADDED_CHECKS = 5
PROTECTED_FILES = [
    (re.compile(pattern, re.IGNORECASE), what)
    for pattern, what in (
        (r"\.github/mergeops\.ya?ml$|playbooks/.*\.(md|markdown)$", "mergeops' own config"),
        (r"\.mergeops(/|$)", "other plans"),
        (r"(.*/)?CODEOWNERS$", "CODEOWNERS"),
        (r"\.github/(workflows|actions)(/|$)|\.github$", "workflows"),
    )
]
ONE_NAME = re.compile(r"[A-Za-z0-9][\w.:@-]*")
FORCE_DELETE = re.compile(r"\bforce[- ]delet", re.IGNORECASE)
NO_FORCE_DELETE = re.compile(r"(\b(not|no|never|without|dont)|n['\u2019]t)\s+(an? |to )?force[- ]delet", re.IGNORECASE)


def protected_edits(tree: Tree, paths: Sequence[str]) -> Iterator[str]:
    links = defaultdict(list)
    for link in (path for path, file in tree.files.items() if file.is_symlink):
        with suppress(InputError):
            links[tree.resolve(link)].append(link)
    for path in paths:
        names = (path, *links[path])
        if what := next((what for pattern, what in PROTECTED_FILES if any(map(pattern.match, names))), None):
            yield f"It edits {path}, and a plan may never edit {what}."


def never_deleted(touches: Sequence[Touch]) -> Iterator[str]:
    for touch in (each for each in touches if each.deletes):
        if what := NEVER_DELETED.get(canonical_kind(touch.kind)):
            yield f"It deletes {touch}, and a plan may never delete {what}."


def forbidden_deletes(effects: Sequence[Effect], live: Sequence[Effect], request: str) -> Iterator[str]:
    yield from never_deleted([each.touch for each in effects])
    for touch in (each.touch for each in live if each.deletes):
        is_single = all(ONE_NAME.fullmatch(each) for each in (touch.kind, touch.name, touch.namespace or "default"))
        if not is_single or touch.kind.lower() == "all":
            yield "It is a wildcard or all-object delete. Name each object."
        if touch.verb == "force-delete" and (not FORCE_DELETE.search(request) or NO_FORCE_DELETE.search(request)):
            yield 'It force-deletes, which needs the words "force delete" in the request.'


def by_integrations(proposal: Proposal) -> Iterator[str]:
    """Asks the policy of each system whose ops the plan uses, or whose objects it touches."""
    touches = (each.touch for each in (*proposal.git_effects, *proposal.live_effects))
    touched = concerned_with(Resource("kubernetes", each.kind, each.name, {}) for each in touches)
    for integration in integrations():
        is_used = integration in touched or any(each.op in integration.actions for each in proposal.actions)
        if integration.policy and is_used:
            policy: Policy = integration.load(integration.policy)
            try:
                yield from policy(proposal)
            except OutOfScopeError as error:
                yield str(error)


def unwatchable_checks(proposal: Proposal) -> Iterator[str]:
    if len(proposal.added_checks) > MAX_ADDED_CHECKS:
        yield f"A plan may hold at most {MAX_ADDED_CHECKS} conditions."
    for each in proposal.added_checks:
        if each.cluster and not proposal.scope.is_local and not proposal.scope.holds(each.cluster):
            yield not_bound_to(each.cluster)


def out_of_scope(effects: Sequence[Effect], live: Sequence[Effect], scope: Scope) -> Iterator[str]:
    """A repository that is bound to no cluster may still edit its files; mergeops then delivers nothing."""
    for effect in live:
        if not scope.holds(effect.cluster):
            yield not_bound_to(effect.cluster)
    yield from outside_binding([each.touch for each in effects if each.is_in_cluster], scope.binding)


def foreign_plugins(actions: Sequence[object], scope: Scope) -> Iterator[str]:
    for action in (each for each in actions if isinstance(each, PluginCall) and each.plugin not in scope.plugins):
        where = "the command line" if scope.is_local else "this repository"
        yield f"The plugin {action.plugin} cannot be called from {where}."


def not_bound_to(cluster: str | None) -> str:
    return f"This repository is not bound to {f'the cluster {cluster}' if cluster else 'any cluster'}."


def outside_binding(touches: Sequence[Touch], binding: Binding | None) -> Iterator[str]:
    if not binding:
        return
    for touch in touches:
        if touch.argocd_project and not matches(touch.argocd_project, binding.argocd_projects):
            yield f"The Argo CD project {touch.argocd_project} is outside this repository's scope."
        elif touch.namespace and not touch.is_by_project and not matches(touch.namespace, binding.namespaces):
            yield f"The namespace {touch.namespace} is outside this repository's scope."
        elif not touch.namespace and not matches(touch.kind, binding.cluster_kinds):
            yield f"The cluster-wide kind {touch.kind} is outside this repository's scope."
