"""Services that lead nowhere: to no pod, to a wrong port, or to a name that does not exist."""

from collections.abc import Iterator
from dataclasses import replace

from mergeops.apps.fields import steps_to
from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SHOWN, SYMPTOM, Cause, FaultyField, mere_effect
from mergeops.investigate.clues import services
from mergeops.investigate.clues.exits import services_blamed
from mergeops.investigate.clues.services import served
from mergeops.investigate.signals.handoff import aliased_service
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import mismatches, near_miss, some
from mergeops.kube import ports
from mergeops.kube.endpoints import ready_endpoints
from mergeops.kube.objects import Object, each_at, labels_of, name_of, title_of
from mergeops.kube.pod_specs import port_number, serving_containers, spec_path, template_of
from mergeops.kube.workloads import wanted_pods


def wrong_selector(signals: Signals) -> Iterator[Cause]:
    """A Service with no endpoints: its selector matches no pod, or none of its pods is ready."""
    bodies, called = services.known_workloads(signals), services_blamed(signals)
    all_slices = services.slices_by_service(signals)
    for service in signals.all("Service") if signals.knows("EndpointSlice") else ():
        slices, title = all_slices.get(name_of(service), []), title_of(service)
        if not services.selector_of(service) or ready_endpoints(slices):
            continue
        fact = facts.Fact(
            services.slices_query(service), f"{title} has no ready endpoints", lambda fresh: not ready_endpoints(fresh)
        )
        if behind := [each for each in bodies if services.serves(service, each)]:
            examined = [each for each in behind if signals.workload(title_of(each)) and wanted_pods(each)]
            is_asked_about = signals.names and signals.is_subject(service) and wanted_pods(behind[0])
            if not examined and (title in called or is_asked_about):
                yield _unserved(behind[0], title, fact)
            else:
                yield mere_effect(title, fact.claim, fact, [title_of(each) for each in behind])
        elif not services.endpoints_in(slices) and signals.knows(*services.SERVING_KINDS):
            meant = _meant(service, bodies)
            if title in called or signals.is_subject(service) or (meant and signals.workload(title_of(meant))):
                cause = _unmatched(service, meant, fact)
                yield replace(cause, severity="high") if title in called else cause


def _unserved(body: Object, title: str, fact: facts.Fact) -> Cause:
    """What is behind it is switched off, or is not the subject."""
    if dig(body, "spec", "replicas") == 0:
        message = f"{fact.claim}: {title_of(body)} is scaled to 0 replicas."
        return Cause(
            "service-endpoints", title, message, [fact], [FaultyField(body, ("spec", "replicas"))], confidence=INFERRED
        )
    message = f"{fact.claim}: no pod of {title_of(body)} is ready. Investigate that next."
    return Cause("service-endpoints", title, message, [fact], confidence=SYMPTOM)


def _meant(service: Object, bodies: list[Object]) -> Object | None:
    """The workload that it was most likely written for."""
    selector = services.selector_of(service)

    def likeness(body: Object) -> float:
        missed = mismatches(selector, labels_of(template_of(body)))
        is_namesake = name_of(body) == name_of(service) or bool(near_miss(name_of(service), [name_of(body)]))
        return 1 - sum(0.25 if each.is_slip else 1 for each in missed) / len(selector) + is_namesake / 2

    best = max((each for each in bodies if each["kind"] not in ("Job", "CronJob")), key=likeness, default=None)
    return best if best and likeness(best) >= 0.5 else None


def _unmatched(service: Object, meant: Object | None, fact: facts.Fact) -> Cause:
    selector, title = services.selector_of(service), title_of(service)
    if not meant:
        message = f"{title} has no endpoints: no pod has its selector's {some(map('='.join, selector.items()))}."
        blamed = [FaultyField(service, ("spec", "selector"))]
        return Cause("service-selector", title, message, [fact], blamed, confidence=SYMPTOM, severity="medium")
    missed = mismatches(selector, labels_of(template_of(meant)))
    wanted = some(f"{each.key}={each.wanted}" for each in missed)
    found = f"the pods of {title_of(meant)} have {some(missed)}"
    message = f"{title} has no endpoints: its selector asks for {wanted}, but {found}."
    blamed = [
        FaultyField(service, ("spec", "selector", each.key), each.better if len(missed) == 1 else None)
        for each in missed
    ]
    blamed += [FaultyField(meant, (*spec_path(meant)[:-1], "metadata", "labels", each.key)) for each in missed]
    return Cause("service-selector", title, message, [fact], blamed, confidence=SHOWN)


def wrong_target_port(signals: Signals) -> Iterator[Cause]:
    """A Service that sends traffic to a port on which its pods do not listen."""
    for service, behind in served(signals):
        containers = [each for body in behind for each in serving_containers(template_of(body)["spec"])]
        entries = each_at(service, "spec", "ports")
        taken = {port_number(each["targetPort"], containers) for each in entries}
        # Clients of a headless Service reach the pods directly, on any port.
        for index, entry in enumerate(entries) if service["spec"].get("clusterIP") != "None" else ():
            if not (fault := _fault(entry, containers, taken)):
                continue
            field, problem, better = fault
            steps, first = steps_to(service, ("spec", "ports", index, field)), behind[0]
            declared = (
                steps_to(first, (*spec_path(first), "containers", position, "ports"))
                for position in range(len(template_of(first)["spec"]["containers"]))
            )
            yield Cause(
                "service-port",
                title_of(service),
                f"{title_of(service)} sends port {entry['port']} to targetPort {entry['targetPort']}, "
                f"but the pods of {title_of(first)} {problem}.",
                [facts.field(service, "spec", "selector")],
                [FaultyField(service, steps, better), *(FaultyField(first, each) for each in declared)],
                confidence=SHOWN if isinstance(entry["targetPort"], str) else INFERRED,
            )


def _fault(entry: Object, containers: list[Object], taken: set[int | None]) -> tuple[str, str, object] | None:
    """The field, what the pods have instead, and a better value."""
    target, protocol = entry["targetPort"], entry.get("protocol", "TCP")
    declared = [port for each in containers for port in each_at(each, "ports")]
    if same := [each for each in declared if target in (each["containerPort"], each.get("name"))]:
        protocols = {each.get("protocol", "TCP") for each in same}
        # A port that serves both is often declared once, and TCP is what an omission gives.
        return (
            ("protocol", f"take {some(protocols)} there, not TCP", min(protocols))
            if protocol == "TCP" and "TCP" not in protocols
            else None
        )
    if isinstance(target, str):
        names = [each["name"] for each in declared if "name" in each]
        only = declared[0].get("name", declared[0]["containerPort"]) if len(declared) == 1 else None
        theirs = some(each.get("name", each["containerPort"]) for each in declared)
        return "targetPort", f"have no port of that name; theirs are {theirs}", near_miss(target, names) or only
    if not (free := ports.served_instead(target, containers) - taken):
        return None
    verb = "declare" if free <= {each["containerPort"] for each in declared} else "listen on"
    return "targetPort", f"{verb} port {some(free)}", min(free) if len(free) == 1 else None


def missing_external_name(signals: Signals) -> Iterator[Cause]:
    """An ExternalName Service that stands for a Service that does not exist."""
    called = services_blamed(signals)
    for service in signals.all("Service"):
        target, title = aliased_service(service), title_of(service)
        if target and signals.found.get(target.query) == [] and (signals.is_subject(service) or title in called):
            message = (
                f"{title} has the externalName {service['spec']['externalName']}, but {target.query} does not exist."
            )
            yield Cause(
                "external-name",
                title,
                message,
                [facts.absent(target.query)],
                [FaultyField(service, ("spec", "externalName"))],
            )
