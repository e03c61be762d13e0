"""An ExternalName Service that stands for a Service that does not exist."""

from collections.abc import Iterator

from mergeops.investigate import facts
from mergeops.investigate.cause import Blame, Cause
from mergeops.investigate.clues.exits import services_blamed
from mergeops.investigate.signals.handoff import aliased_service
from mergeops.investigate.signals.signals import Signals
from mergeops.kube.objects import title_of


def analyse(signals: Signals) -> Iterator[Cause]:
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
                [Blame(service, ("spec", "externalName"))],
            )
