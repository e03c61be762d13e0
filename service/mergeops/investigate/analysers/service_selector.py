"""A Service with no endpoints: its selector matches no pod, or none of its pods is ready."""

from collections.abc import Iterator
from dataclasses import replace

from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SHOWN, SYMPTOM, Blame, Cause, mere_effect
from mergeops.investigate.clues import services
from mergeops.investigate.clues.exits import services_blamed
from mergeops.investigate.clues.labels import mismatches
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.wording import near_miss, some
from mergeops.kube.objects import Object, labels_of, name_of, title_of
from mergeops.kube.pod_specs import spec_path, template_of
from mergeops.kube.workloads import wanted_pods


def analyse(signals: Signals) -> Iterator[Cause]:
    bodies, called = services.known_workloads(signals), services_blamed(signals)
    all_slices = services.slices_by_service(signals)
    for service in signals.all("Service") if signals.knows("EndpointSlice") else ():
        slices, title = all_slices.get(name_of(service), []), title_of(service)
        if not services.selector_of(service) or _any_ready(slices):
            continue
        fact = facts.Fact(
            services.slices_query(service), f"{title} has no ready endpoints", lambda fresh: not _any_ready(fresh)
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
            "service-endpoints", title, message, [fact], [Blame(body, ("spec", "replicas"))], confidence=INFERRED
        )
    message = f"{fact.claim}: no pod of {title_of(body)} is ready. Investigate that next."
    return Cause("service-endpoints", title, message, [fact], confidence=SYMPTOM)


def _any_ready(slices: list[Object]) -> bool:
    return any(dig(each, "conditions", "ready") is not False for each in services.endpoints_in(slices))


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
        blamed = [Blame(service, ("spec", "selector"))]
        return Cause("service-selector", title, message, [fact], blamed, confidence=SYMPTOM, severity="medium")
    missed = mismatches(selector, labels_of(template_of(meant)))
    wanted = some(f"{each.key}={each.wanted}" for each in missed)
    found = f"the pods of {title_of(meant)} have {some(missed)}"
    message = f"{title} has no endpoints: its selector asks for {wanted}, but {found}."
    blamed = [
        Blame(service, ("spec", "selector", each.key), each.better if len(missed) == 1 else None) for each in missed
    ]
    blamed += [Blame(meant, (*spec_path(meant)[:-1], "metadata", "labels", each.key)) for each in missed]
    return Cause("service-selector", title, message, [fact], blamed, confidence=SHOWN)
