"""The checks that each kind of object gets when a change touches it, or touches something that it depends on."""

from collections.abc import Iterator, Sequence

from mergeops.apps.render.rendered import as_resources
from mergeops.contracts.check import Expectations, ObjectCheck, about
from mergeops.contracts.health import Surroundings, TouchedObject, Unprovable, live_ref
from mergeops.core.resources import Resource, dig
from mergeops.integrations.kubernetes.checks.conditions import ConditionsHold, known_conditions
from mergeops.integrations.kubernetes.checks.needs import ClaimBound, NeedIsMet
from mergeops.integrations.kubernetes.checks.pods import PodReady
from mergeops.integrations.kubernetes.checks.services import ServiceServes
from mergeops.integrations.kubernetes.checks.workloads import WORKLOADS, CronJobRuns, WorkloadReady
from mergeops.integrations.kubernetes.dependents import affected_services, is_idle, owner_of, users_of
from mergeops.integrations.kubernetes.objects import is_hook
from mergeops.integrations.kubernetes.routes import route_checks
from mergeops.kube.kinds import built_in_kind
from mergeops.kube.objects import Object, each_at
from mergeops.registry import concerned_with, integrations

BY_KIND: dict[tuple[str, str], type[ObjectCheck]] = {
    **dict.fromkeys(WORKLOADS, WorkloadReady),
    ("", "Pod"): PodReady,
    ("", "PersistentVolumeClaim"): ClaimBound,
    ("batch", "CronJob"): CronJobRuns,
    ("apiextensions.k8s.io", "CustomResourceDefinition"): ConditionsHold,
    ("apiregistration.k8s.io", "APIService"): ConditionsHold,
}


def health_checks(touched: Sequence[TouchedObject], around: Surroundings) -> Iterator[ObjectCheck]:
    for each in touched:
        if each.now:
            yield from _of_its_kind(each.now, around)
            yield from _expected_by_integrations(each, around) if each.is_changed else ()
        elif each.before and (owner := owner_of(each.before, each.ref.namespace, around)):
            yield from _of_its_kind(owner, around)
        yield from _of_its_users(each, around)
        yield from _of_lost_ports(each, around)

    services = affected_services(touched, around)
    new = {each.ref for each in touched if not each.before}
    for ref in services:
        if service := around.one(ref):
            may_be_idle = is_idle(service, touched, around)
            yield ServiceServes(**about(ref, around.cluster), may_be_idle=may_be_idle, is_new=ref in new)
    yield from route_checks(touched, services, around)


def _of_its_kind(body: Object, around: Surroundings) -> Iterator[ObjectCheck]:
    ref, resource = live_ref(body), _resource(body)
    if is_hook(resource):
        return  # Its deployer waits for it.
    if check := BY_KIND.get((resource.group, resource.kind)):
        yield check.model_validate(about(ref, around.cluster))
    elif not built_in_kind(f"{resource.kind}.{resource.group}"):
        # An integration knows which of its kinds are only settings, and has its own checks for the others.
        is_known = any(resource.group in each.api_groups or resource.kind in each.kinds for each in integrations())
        if known_conditions(body) or not is_known:
            yield ConditionsHold(**about(ref, around.cluster))


def _expected_by_integrations(touched: TouchedObject, around: Surroundings) -> Iterator[ObjectCheck]:
    """As for a rendered change, for the objects that no plan could list."""
    before, now = (_resource(side) if side else None for side in (touched.before, touched.now))
    for integration in concerned_with([now]):
        if now and integration.expectations:
            expectations: Expectations = integration.load(integration.expectations)
            found = expectations(before, now, [], about(touched.ref, around.cluster))
            yield from (each for each in found if isinstance(each, ObjectCheck))


def _of_its_users(touched: TouchedObject, around: Surroundings) -> Iterator[ObjectCheck]:
    for user, references in users_of(touched, around):
        yield from _of_its_kind(user, around)
        required = [each for each in references if each.need == "required"]
        keys = sorted({each.part.name for each in required if each.part})
        place = about(live_ref(user), around.cluster)
        yield NeedIsMet(**place, needed=touched.ref, is_required=bool(required), keys=keys)


def _of_lost_ports(touched: TouchedObject, around: Surroundings) -> Iterator[ObjectCheck]:
    if touched.ref[:2] != ("v1", "Service"):
        return
    was, now = (
        {dig(each, "port") for each in each_at(side, "spec", "ports")} for side in (touched.before, touched.now)
    )
    if lost := sorted(map(str, was - now)):
        yield Unprovable(
            **about(touched.ref, around.cluster),
            claim=f"Nothing still calls port {', '.join(lost)} of {touched.ref}",
            reason="that is gone, and mergeops cannot see who its clients were.",
        )


def _resource(body: Object) -> Resource:
    return as_resources([body], None)[0]
