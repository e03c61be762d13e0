"""Tries the objects that a pull request changes in a server-side dry run, as the applier and inside the binding."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mergeops.apply.clusters import Clusters
from mergeops.apps.diff import ResourceChange, diff_values
from mergeops.apps.display import secrets_in
from mergeops.apps.render.rendered import SHAPE_ERRORS, as_resources, shape_problem
from mergeops.contracts.action import Touch
from mergeops.contracts.admission import AdmissionTest, Candidate, ObjectVerdict, Verdict, not_tried
from mergeops.core.clusters import Binding, matches
from mergeops.core.errors import MergeopsError, UnreachableError
from mergeops.core.resources import Resource, dig
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import OutOfScopeError, Ref
from mergeops.kube.discovery import UnknownKindError
from mergeops.kube.objects import Object
from mergeops.kube.projects import project_of
from mergeops.kube.writer import Writer
from mergeops.plans.denials import outside_binding
from mergeops.registry import integrations
from mergeops.review.contexts import Contexts
from mergeops.review.reviewer import redactor_for
from mergeops.secrets.redactor import Redactor

MAX_OBJECTS = 200
MAX_SECONDS = 120
MAX_MESSAGE_CHARS = 700
OUTSIDE = "it is outside this repository's binding"


def try_changes(contexts: Contexts, clusters: Clusters, binding: Binding) -> list[ObjectVerdict]:
    """A verdict for each Kubernetes object that is added or modified. Nothing is deleted, even in a dry run."""
    comparison = contexts.comparison
    placed = [
        (each.target, contexts.cluster_holding(each.target), change)
        for each in comparison.targets
        for change in each.changes
        if change.resource.family == "kubernetes"
    ]
    trials = _Trials(clusters, binding, redactor_for(comparison))
    verdicts = []
    for target, cluster, change in placed:
        if change.after:
            alongside = [each for _, where, each in placed if where == cluster]
            verdict = trials.verdict_on(change, cluster, alongside)
            identity = change.after.identity
            verdicts.append(ObjectVerdict(target=target.label, identity=identity, cluster=cluster, verdict=verdict))
    return verdicts


class _DryRunner:
    """The only calls that a pull request's objects reach. Neither takes a `dry_run` that could be left off."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    def apply(self, ref: Ref, body: Object) -> list[str]:
        return self._writer.apply(ref, body, dry_run=True)

    def patch(self, ref: Ref, patch: Object) -> list[str]:
        return self._writer.patch(ref, patch, dry_run=True, is_strict=True)


@dataclass
class _Trials:
    """The dry runs of one job. They share its limits, and what it has learnt of which clusters fail."""

    clusters: Clusters
    binding: Binding
    redactor: Redactor
    _started: float = field(default_factory=time.monotonic)
    _sent: int = 0
    _failures: dict[str, str] = field(default_factory=dict)

    def verdict_on(self, change: ResourceChange, cluster: str | None, alongside: Sequence[ResourceChange]) -> Verdict:
        """It is redacted, and never raises for what a cluster or an object does."""
        if not cluster:
            return not_tried("it is not known to be in a cluster that this repository is bound to")
        try:
            reason = self._obstacle(change.resource, cluster, alongside)
            verdict = not_tried(reason) if reason else self._ask(_as_moved(change, alongside), cluster, alongside)
        except OutOfScopeError:
            verdict = not_tried(OUTSIDE)
        except UnknownKindError:
            verdict = not_tried("the cluster does not have its kind")
        except UnreachableError as error:
            self._failures[cluster] = _as_clause(error)
            verdict = not_tried(self._failures[cluster])
        except MergeopsError as error:
            lacks_rights = isinstance(error, ApiError) and error.is_lack_of_rights
            verdict = not_tried("mergeops may not read it, or its CRD" if lacks_rights else _as_clause(error))
        except SHAPE_ERRORS as error:
            verdict = not_tried(shape_problem(error))
        reason, *warnings = (
            self.redactor.one_line(each, MAX_MESSAGE_CHARS) for each in (verdict.reason, *verdict.warnings)
        )
        return Verdict(outcome=verdict.outcome, reason=reason, warnings=warnings)

    def _obstacle(self, resource: Resource, cluster: str, alongside: Sequence[ResourceChange]) -> str | None:
        """What can be told without a request."""
        # Only the cluster knows whether a custom kind is namespaced, so here either reading will do.
        if not any(self._is_bound(resource, cluster, each) for each in (resource.namespace, None)):
            return OUTSIDE if resource.namespace or resource.key[2] is None else "its namespace is not known"
        if self._sent >= MAX_OBJECTS or time.monotonic() - self._started > MAX_SECONDS:
            return f"a dry run stops after {MAX_OBJECTS} objects or {MAX_SECONDS} s"
        return next(_changed_foundations(resource, alongside), None) or self._failures.get(cluster)

    def _ask(self, change: ResourceChange, cluster: str, alongside: Sequence[ResourceChange]) -> Verdict:
        resource = change.resource
        try:
            writer = self.clusters.writer(cluster)
        except MergeopsError as error:
            self._failures[cluster] = _as_clause(error)
            return not_tried(self._failures[cluster])
        kind = writer.kind(resource.kind, resource.body["apiVersion"])
        namespace = resource.namespace if kind.namespaced else None
        if (kind.namespaced and not namespace) or not self._is_bound(resource, cluster, namespace):
            return not_tried(OUTSIDE)
        self._sent += 1
        # `resource.name` lacks the hash that Kustomize gives a generated object.
        ref = Ref(kind.api_version, kind.name, str(dig(resource.body, "metadata", "name") or resource.name), namespace)
        live = writer.bound_to(self.binding).unmasked().get(ref)
        # The server's message may quote the live object, with which it merges ours.
        self.redactor = self.redactor.also(secrets_in(as_resources([live], namespace)))
        candidate = Candidate(change, ref, live is not None, alongside)
        return _admission_test()(candidate, self.clusters.reader(cluster), _DryRunner(writer))

    def _is_bound(self, resource: Resource, cluster: str, namespace: str | None) -> bool:
        """Whether a plan could apply it there."""
        if resource.kind == "Namespace" and not matches(resource.name, self.binding.namespaces):
            return False
        project = project_of(resource.body)
        is_by_project = bool(project) and namespace == self.clusters.reader(cluster).argocd_namespace
        touch = Touch("apply", resource.kind, resource.name, namespace, project, is_by_project=is_by_project)
        return not any(outside_binding([touch], self.binding))


def _admission_test() -> AdmissionTest:
    test: AdmissionTest = next(each.load(each.admission) for each in integrations() if each.admission)
    return test


def _changed_foundations(resource: Resource, alongside: Sequence[ResourceChange]) -> Iterator[str]:
    """The cluster would judge the object by a namespace or a CRD that is not as the merge will leave it."""
    for other in alongside:
        if not other.after:
            continue
        verb = "changes" if other.before else "creates"
        if other.after.kind == "Namespace" and other.after.name == resource.namespace:
            labels = dig(other.after.body, "metadata", "labels")
            if not other.before or dig(other.before.body, "metadata", "labels") != labels:
                yield f"this pull request {verb} its namespace"
        elif other.after.kind == "CustomResourceDefinition":
            spec = other.after.body.get("spec")
            is_its_own = (dig(spec, "group"), dig(spec, "names", "kind")) == (resource.group, resource.kind)
            if is_its_own and (not other.before or other.before.body.get("spec") != spec):
                yield f"this pull request {verb} its CRD"


def _as_moved(change: ResourceChange, alongside: Sequence[ResourceChange]) -> ResourceChange:
    """An object that comes from another target is not new."""
    after = change.resource
    left = (each.before for each in alongside if each.kind == "removed" and each.resource.identity == after.identity)
    before = None if change.before else next(left, None)
    return ResourceChange(before, after, list(diff_values(before.body, after.body, after))) if before else change


def _as_clause(error: MergeopsError) -> str:
    message = str(error).removesuffix(".")
    return message[:1].lower() + message[1:]
