"""The objects that a change touches, what they were before it, and the checks that follow from them now.

They are named by a rendered diff, by a plan's steps and checks, and by the deployers: an Application or a release says
which objects it holds.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from mergeops.apply.clusters import Clusters
from mergeops.apps.comparison import TargetChange
from mergeops.apps.display import shown_data
from mergeops.contracts.action import Touch
from mergeops.contracts.check import Check, ObjectCheck
from mergeops.contracts.health import HealthChecks, Surroundings, TouchedObject, is_refusal, live_ref
from mergeops.contracts.run import Run
from mergeops.core.resources import dig
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import OutOfScopeError, Reader, Ref
from mergeops.kube.discovery import OBJECT_NAME, UnknownKindError
from mergeops.kube.kinds import built_in_kind
from mergeops.kube.objects import Object, content_digest, deletion_time
from mergeops.registry import integrations
from mergeops.secrets.redactor import Redactor


class Touched(BaseModel):
    """It is stored between the stages of an apply, so it holds no secret."""

    cluster: str | None
    ref: Ref
    before: Object | None = None
    digest: str | None = None
    """Of its content before the change."""
    only_if_changed: bool = False
    """A deployer holds it, and nothing says that the change is about it."""

    @property
    def key(self) -> tuple[str | None, str, str, str]:
        return self.cluster, self.ref.kind, self.ref.name, self.ref.namespace or "default"

    def having_been(self, body: Object | None, redactor: Redactor) -> "Touched":
        if not body:
            return self.model_copy(update={"before": None, "digest": None})
        metadata = {key: dig(body, "metadata", key) for key in ("name", "namespace", "labels", "ownerReferences")}
        spec = body.get("spec") if self.ref.namespace else None
        outline = {"apiVersion": body["apiVersion"], "kind": body["kind"], "metadata": metadata, "spec": spec}
        # Only a live Secret has a version, which stands in for its values.
        is_told_apart = body["kind"] != "Secret" or dig(body, "metadata", "resourceVersion")
        digest = content_digest(body) if is_told_apart else None
        return self.model_copy(update={"before": shown_data(outline, redactor), "digest": digest})


def in_diff(change: TargetChange, cluster: str | None, redactor: Redactor) -> Iterator[Touched]:
    for each in (each for each in change.changes if each.resource.family == "kubernetes"):
        for side in filter(None, (each.before, each.after)):
            name, namespace = str(dig(side.body, "metadata", "name")), side.namespace or change.target.namespace
            touched = Touched(
                cluster=cluster, ref=Ref(side.body["apiVersion"], side.kind, name, namespace or "default")
            )
            yield touched.having_been(side.body, redactor) if side is each.before else touched


def in_touches(touches: Iterable[Touch], cluster: str | None) -> Iterator[Touched]:
    """Without those that stand for something other than an object, such as a Helm release."""
    for each in touches:
        kind = built_in_kind(each.kind)
        if api_version := dig(each.body, "apiVersion") or (kind and kind.api_version):
            yield Touched(cluster=cluster, ref=Ref(api_version, each.kind, each.name, each.namespace))


def with_those_of(checks: Sequence[Check], known: Iterable[Touched], clusters: Clusters, run: Run) -> list[Touched]:
    """Adds the objects that the checks are about, and those that their deployers hold now."""
    found = [*known, *(Touched(cluster=each.cluster, ref=each.ref) for each in checks if isinstance(each, ObjectCheck))]
    for check in (each for each in checks if each.needs_kubernetes):
        held = check.deployed(clusters.context_for(check, run))
        found += (
            Touched(cluster=check.cluster, ref=ref, only_if_changed=not check.covers_all_deployed) for ref in held
        )
    merged: dict[object, Touched] = {}
    for each in (each for each in found if OBJECT_NAME.fullmatch(each.ref.name)):
        first = merged.setdefault(each.key, each)
        merged[each.key] = first.model_copy(update={"only_if_changed": first.only_if_changed and each.only_if_changed})
    return list(merged.values())


def read(touched: Touched, reader: Reader) -> TouchedObject:
    ref = touched.ref
    try:
        kind = reader.kind(ref.kind, ref.api_version or None)
        ref = Ref(kind.api_version, kind.name, ref.name, ref.namespace or "default" if kind.namespaced else None)
        body = reader.bound_to(None).get(ref)
    except UnknownKindError:
        body = None
    except (ApiError, OutOfScopeError) as error:
        if not is_refusal(error):
            raise
        # Its checks will say that they could not read it.
        metadata = {"name": ref.name, "namespace": ref.namespace}
        named = {"apiVersion": ref.api_version, "kind": ref.kind, "metadata": metadata}
        return TouchedObject(ref, None, named, is_changed=not touched.only_if_changed)
    if not body or deletion_time(body):
        return TouchedObject(
            ref, touched.before, None, is_changed=touched.before is not None or not touched.only_if_changed
        )
    return TouchedObject(live_ref(body), touched.before, body, is_changed=content_digest(body) != touched.digest)


@dataclass
class ByKind:
    """What follows from the touched objects."""

    checks: list[ObjectCheck] = field(default_factory=list)
    present: list[tuple[str | None, Ref]] = field(default_factory=list)
    """The touched objects that exist, each with its cluster."""
    unread: list[str] = field(default_factory=list)


def checks_by_kind(touched: Sequence[Touched], clusters: Clusters) -> ByKind:
    """Raises MergeopsError if a cluster does not answer."""
    found = ByKind()
    for cluster in dict.fromkeys(each.cluster for each in touched):
        reader = clusters.reader(cluster)
        live = ((each, read(each, reader)) for each in touched if each.cluster == cluster)
        objects = [now for each, now in live if now.is_changed or not each.only_if_changed]
        around = Surroundings(cluster, reader.bound_to(clusters.binding))
        for integration in (each for each in integrations() if objects):
            if integration.health:
                health_checks: HealthChecks = integration.load(integration.health)
                found.checks += health_checks(objects, around)
        found.present += [(cluster, each.ref) for each in objects if each.now]
        found.unread += around.unread
    found.checks = list({(each.cluster, each.name): each for each in found.checks}.values())
    return found
