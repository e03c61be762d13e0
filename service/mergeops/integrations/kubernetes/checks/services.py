"""Checks that a Service has ready endpoints that serve its ports, and that a route's backend is such a Service."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from mergeops.contracts.check import MISSING, CheckContext, ObjectCheck, Observation
from mergeops.contracts.results import FailureSite
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.checks.pods import definite_failure, delay
from mergeops.integrations.kubernetes.checks.ports import judge_port
from mergeops.kube.cluster import Ref
from mergeops.kube.endpoints import ready_endpoints, slices_of
from mergeops.kube.objects import Object, deletion_time, each_at, name_of
from mergeops.kube.pods import is_ready
from mergeops.kube.selectors import selector_text

NO_PODS = "no pods"


class ServiceServes(ObjectCheck):
    awaits_arrival = awaits_workloads = True

    type: Literal["serves"] = "serves"
    may_be_idle: bool = False
    """Its workload was deleted, or runs no pods on purpose."""
    is_new: bool = False

    @property
    def name(self) -> str:
        return f"{self.ref} has ready endpoints that serve its ports"

    def observe(self, context: CheckContext) -> Observation:
        if not (service := self.read(context.scoped_reader)):
            return MISSING
        found = judge_service(service, each_at(service, "spec", "ports"), context)
        if self.may_be_idle and found[0].faults[:1] == (NO_PODS,):
            return Observation("skipped", "It has no pods, as was asked. Whether anything still calls it is not known.")
        # Charts list ports that only an option opens, and a headless Service's clients choose their own port.
        has_spare_ports = self.is_new and any(each.state != "unready" for each in found)
        if has_spare_ports or dig(service, "spec", "clusterIP") == "None":
            found = [replace(each, state="skipped") if _is_about_a_port(each) else each for each in found]
        if dig(service, "spec", "type") == "LoadBalancer" and not dig(service, "status", "loadBalancer", "ingress"):
            found.append(Observation("skipped", "Its load balancer has no address yet."))
        return _summed_up(found)


class BackendServes(ObjectCheck):
    """Its object is a route of any kind."""

    awaits_arrival = awaits_workloads = True

    type: Literal["backend"] = "backend"
    service: Ref
    port: int | str | None
    is_mirror: bool = False
    """It gets only copies, so no client sees it fail."""

    @property
    def name(self) -> str:
        """Checks are told apart by their names, and a route may have two backends that are called the same."""
        elsewhere = f" in {self.service.namespace}" if self.service.namespace != self.namespace else ""
        verb = "takes copies from" if self.is_mirror else "serves"
        return f"Port {self.port} of Service/{self.service.name}{elsewhere} {verb} {self.ref}"

    @property
    def failure_site(self) -> FailureSite:
        return FailureSite(
            cluster=self.cluster, namespace=self.service.namespace, object=f"Service/{self.service.name}"
        )

    def observe(self, context: CheckContext) -> Observation:
        found = self._judge(context)
        if self.is_mirror and found.state == "unready":
            return Observation("skipped", f"The mirrored copies are lost. {found.detail}", restarts=0)
        return found

    def _judge(self, context: CheckContext) -> Observation:
        if not (service := context.scoped_reader.get(self.service)):
            return Observation("unready", "The Service does not exist.", is_stuck=True, faults=("no Service",))
        named = [each for each in each_at(service, "spec", "ports") if self.port in (each["port"], each.get("name"))]
        if not named and dig(service, "spec", "type") != "ExternalName":
            return Observation("unready", "The Service has no such port.", is_stuck=True, faults=("no port",))
        return _summed_up(judge_service(service, named[:1], context))


def judge_service(service: Object, entries: Sequence[Object], context: CheckContext) -> list[Observation]:
    """One observation for each of these ports, or a single one if it does not come to the ports."""
    if dig(service, "spec", "type") == "ExternalName":
        return [Observation("skipped", "Not checked: it is only another name for a host.")]
    reader = context.scoped_reader
    endpoints = ready_endpoints(slices_of(service, reader))
    if not (selector := dig(service, "spec", "selector")):
        if endpoints:
            return [Observation("skipped", "Not checked: it has no selector, so its endpoints are not its own pods.")]
        return [Observation("unready", "It has neither a selector nor a ready endpoint.", faults=("no endpoints",))]

    selected, labels = reader.select("v1", "Pod", service["metadata"]["namespace"], selector), _spelled(selector)
    pods = [each for each in selected if not deletion_time(each) and not _has_ended(each)]
    if not pods:
        return [Observation("unready", f"No pod has its selector's {labels}.", is_stuck=True, faults=(NO_PODS, labels))]
    if not (ready := list(filter(is_ready, pods))):
        detail, is_stuck = f"None of its pods is ready. {delay(pods[0])}", all(map(definite_failure, pods))
        return [Observation("unready", detail, is_stuck=is_stuck, faults=("not ready", labels))]

    found = [judge_port(service, entry, ready, context) for entry in entries]
    is_listed = {dig(each, "targetRef", "name") for each in endpoints} & set(map(name_of, ready))
    if not is_listed and not any(each.state == "unready" for each in found):
        return [Observation("unready", "Its ready pods are not among its endpoints yet.")]
    return found or [Observation("ok", "It has ready endpoints, and no ports.")]


def _summed_up(found: Sequence[Observation]) -> Observation:
    """Endpoints follow a change with a delay, so the outcome always gets time to settle."""
    if faulty := [each for each in found if each.state == "unready"]:
        faults = tuple(fault for each in faulty for fault in each.faults)
        is_stuck = any(each.is_stuck for each in faulty)
        return Observation("unready", " ".join(each.detail for each in faulty), is_stuck=is_stuck, faults=faults)
    unproven = [each for each in found if each.state == "skipped"]
    if_new = _summed_up([each.if_new or each for each in found]) if any(each.if_new for each in found) else None
    detail = " ".join(each.detail for each in unproven or found)
    return Observation("skipped" if unproven else "ok", detail, restarts=0, if_new=if_new)


def _is_about_a_port(found: Observation) -> bool:
    return found.state == "unready" and any(each.startswith("port ") for each in found.faults)


def _has_ended(pod: Object) -> bool:
    return dig(pod, "status", "phase") in ("Succeeded", "Failed")


def _spelled(selector: dict[str, str]) -> str:
    return selector_text({"matchLabels": selector})
