"""A PersistentVolumeClaim that is missing, or that gets no volume."""

from collections.abc import Iterator

from mergeops.core.resources import dig
from mergeops.investigate import facts
from mergeops.investigate.analysers.scheduling import PART
from mergeops.investigate.cause import INFERRED, SHOWN, Cause, FaultyField, Suspect, blame_template
from mergeops.investigate.signals.handoff import StorageClasses
from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.references import claims
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import hint, near_miss, sentence, some
from mergeops.kube.objects import Object, each_at, name_of, title_of

KIND = "PersistentVolumeClaim"
# A provisioner that is alive answers before the controller has asked this often.
UNANSWERED = 4


def unusable_claim(signals: Signals) -> Iterator[Cause]:
    users: dict[str, Workload] = {}
    for workload, pod in signals.sampled_pods():
        for name, steps in claims(pod["spec"]).items():
            users[name] = workload
            if signals.lacks(KIND, name) and not pod["spec"].get("nodeName"):
                nearest = near_miss(name, signals.names_of(KIND))
                yield Cause(
                    "volume-claim",
                    workload.title,
                    f"{workload.title} cannot start: it mounts {KIND}/{name}, which does not exist.{hint(nearest)}",
                    [facts.absent(Query(KIND, signals.namespace, name)), facts.in_condition(pod, "PodScheduled")],
                    blame_template(workload, pod, steps, nearest),
                    [Suspect(KIND, name, ())],
                    part=PART,
                    origin=f"{KIND}/{name}",
                )
    for claim in signals.all(KIND):
        user = users.get(name_of(claim))
        if dig(claim, "status", "phase") != "Bound" and (user or signals.is_subject(claim)):
            yield from _unbound(signals, claim, user)


def _unbound(signals: Signals, claim: Object, user: Workload | None) -> Iterator[Cause]:
    wanted, classes = dig(claim, "spec", "storageClassName"), signals.found.get(StorageClasses().query)
    proof, confidence = [facts.field(claim, "status", "phase")], INFERRED
    events = signals.events(claim, "ProvisioningFailed", "FailedBinding", "VolumeMismatch", "ClaimLost")[:1]
    waits = [each for each in signals.events(claim, "ExternalProvisioning") if each.get("count", 1) >= UNANSWERED][:1]
    if wanted and classes is not None and wanted not in (names := [name_of(each) for each in classes]):
        others = hint(near_miss(wanted, names)) or f" The cluster has {some(names)}."
        problem, confidence = f"its storageClassName is {wanted}, and there is no such StorageClass.{others}", SHOWN
        proof.append(facts.absent(Query("StorageClass", name=wanted)))
    elif events or waits:
        problem = sentence((events or waits)[0].get("message"))
    else:
        # It may be waiting for its first pod, as many classes do.
        return
    outcome = f"{user.title} cannot start, as {title_of(claim)}" if user else title_of(claim)
    yield Cause(
        "volume-claim",
        user.title if user else title_of(claim),
        f"{outcome} has no volume: {problem}",
        proof,
        [_definition(claim, user)],
        events=events or waits,
        confidence=confidence,
        severity="high" if user else "medium",
        part=PART,
    )


def _definition(claim: Object, user: Workload | None) -> FaultyField:
    """No better class is offered: neither a claim's nor a template's can be changed in place."""
    for index, template in enumerate(each_at(user.body, "spec", "volumeClaimTemplates") if user else ()):
        if user and name_of(claim).startswith(f"{name_of(template)}-{name_of(user.body)}-"):
            return FaultyField(user.body, ("spec", "volumeClaimTemplates", index, "spec", "storageClassName"))
    return FaultyField(claim, ("spec", "storageClassName"))
