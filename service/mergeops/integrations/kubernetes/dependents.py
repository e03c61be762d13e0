"""Finds what depends on a touched object: the workloads that use it, and the Services in front of those."""

from collections.abc import Iterator, Sequence

from mergeops.apps.render.rendered import CONTENT_HASH, as_resources
from mergeops.contracts.health import Surroundings, TouchedObject, live_ref
from mergeops.contracts.references import Reference
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.references.pods import CONTROLLERS_LABELS, pod_references
from mergeops.kube.cluster import Ref
from mergeops.kube.objects import Object, controller_of, labels_of
from mergeops.kube.pod_specs import POD_SPEC_PATHS, template_of
from mergeops.kube.selectors import selects

LASTING_KINDS = (
    ("apps/v1", "Deployment"),
    ("apps/v1", "StatefulSet"),
    ("apps/v1", "DaemonSet"),
    ("batch/v1", "CronJob"),
)
NEEDED_KINDS = ("ConfigMap", "Secret", "PersistentVolumeClaim", "ServiceAccount")


def users_of(touched: TouchedObject, around: Surroundings) -> Iterator[tuple[Object, list[Reference]]]:
    """The workloads and bare pods that need a changed or deleted object, each with its references to it."""
    _, kind, name, namespace = touched.ref
    if kind not in NEEDED_KINDS or not touched.is_changed:
        return
    # A generated object never changes: its successor has another name, which a reference does not keep.
    if kind in ("ConfigMap", "Secret") and CONTENT_HASH.search(name):
        return
    for user in as_resources(_pod_makers(namespace, around), namespace):
        if references := [each for each in pod_references(user) if (each.kind, each.name) == (kind, name)]:
            yield user.body, references


def owner_of(body: Object, namespace: str | None, around: Surroundings) -> Object | None:
    """The workload that must replace a deleted pod or ReplicaSet."""
    owner = controller_of(body)
    if body["kind"] not in ("Pod", "ReplicaSet") or not owner:
        return None
    found = around.one(Ref(owner["apiVersion"], owner["kind"], owner["name"], namespace))
    return found and (owner_of(found, namespace, around) or found)


def affected_services(touched: Sequence[TouchedObject], around: Surroundings) -> list[Ref]:
    """The Services that are touched themselves, or whose pods are. Some may be gone."""
    found = [each.ref for each in touched if each.ref[:2] == ("v1", "Service")]
    for each in touched:
        if workloads := _workloads_affected_by(each, around):
            services = around.all("v1", "Service", each.ref.namespace)
            found += [live_ref(one) for one in services if any(is_in_front_of(one, body) for body in workloads)]
    return list(dict.fromkeys(found))


def is_idle(service: Object, touched: Sequence[TouchedObject], around: Surroundings) -> bool:
    """Whether a Service has good reason to have no pods: its workload was deleted, has 0 replicas, or is a task."""
    namespace = service["metadata"]["namespace"]
    near = [each for each in touched if each.ref.namespace == namespace]
    deleted = [each.before for each in near if each.before and not each.now]
    living = [*_pod_makers(namespace, around), *(each.now for each in near if each.now)]
    resting = [each for each in living if dig(each, "spec", "replicas") == 0 or each["kind"] in ("Job", "CronJob")]
    return any(is_in_front_of(service, each) for each in (*deleted, *resting))


def is_in_front_of(service: Object, workload: Object) -> bool:
    selector = dig(service, "spec", "selector") or {}
    wanted = {key: value for key, value in selector.items() if key not in CONTROLLERS_LABELS}
    return bool(wanted) and wanted.items() <= _pod_labels(workload).items()


def _workloads_affected_by(touched: TouchedObject, around: Surroundings) -> list[Object]:
    if touched.ref.kind in POD_SPEC_PATHS:
        return touched.sides
    if touched.ref.kind == "NetworkPolicy":
        selectors = [dig(side, "spec", "podSelector") or {} for side in touched.sides]
        makers = _pod_makers(touched.ref.namespace, around)
        return [each for each in makers if any(selects(one, _pod_labels(each)) for one in selectors)]
    return [user for user, _ in users_of(touched, around)]


def _pod_labels(workload: Object) -> dict[str, str]:
    """A Rollout that takes its template from a Deployment has only its selector."""
    return labels_of(template_of(workload)) or dig(workload, "spec", "selector", "matchLabels") or {}


def _pod_makers(namespace: str | None, around: Surroundings) -> list[Object]:
    workloads = [each for kind in LASTING_KINDS for each in around.all(*kind, namespace)]
    running = (each for each in around.all("v1", "Pod", namespace) if dig(each, "status", "phase") == "Running")
    return [*workloads, *(each for each in running if not controller_of(each))]
