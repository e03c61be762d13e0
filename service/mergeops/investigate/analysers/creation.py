"""Containers that the kubelet cannot create: the image, a ConfigMap or a Secret is missing, or a setting is refused."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SHOWN, Cause, FaultyField, Suspect, blame_container, blame_template
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.references import ConfigReference, held_up, references
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import hint, near_miss, sentence, some, who
from mergeops.kube.objects import data_keys

PULL_FAILURES = ("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError")
EXPLANATIONS = {
    r"pull policy of Never": "it is not on the node, and imagePullPolicy is Never",
    r"invalid reference format|couldn't parse image": "that is not a valid image name",
    r"no match for platform|no matching manifest": "it is not built for the node's platform",
    r"toomanyrequests|429 Too Many": "the registry limits the rate of pulls",
    r"(?i)unauthorized|access denied|denied:|403 Forbidden|no basic auth|authorization failed": (
        "the registry refuses access, so the repository is misspelt or the pull credentials are wrong"
    ),
    r"not found|manifest unknown": "the registry has no such image or tag",
    r"x509:": "the node does not trust the registry's certificate",
    r"no such host|dial tcp|i/o timeout": "the node cannot reach the registry",
}
CREATE_FAILURES = ("CreateContainerConfigError", "CreateContainerError")
POD_REFERENCE = re.compile(r' \(pod: ".*?", container: [^)]*\)')


def image_not_pulled(signals: Signals) -> Iterator[Cause]:
    """An image that the node cannot get."""
    for workload, container in signals.failing_containers():
        if container.waiting_reason not in PULL_FAILURES:
            continue
        image = container.spec["image"]
        events = signals.events(container.pod, "Failed", "InspectFailed", container=container.name)
        # While it backs off, only an event may still say why.
        events = [each for each in events if image in each.get("message", "")]
        said = " ".join([container.waiting_message, *(each["message"] for each in events[:1])])
        why = next((text for pattern, text in EXPLANATIONS.items() if re.search(pattern, said)), None)
        message = f"{who(workload, container)} cannot pull the image {image}: {sentence(why or said)}"
        blamed = blame_container(workload, container, "image")
        if lost := signals.events(container.pod, "FailedToRetrieveImagePullSecret")[:1]:
            message += f" The kubelet also says: {sentence(lost[0]['message'])}"
            blamed += blame_template(workload, container.pod, ("imagePullSecrets",))
        yield Cause(
            "image-pull",
            workload.title,
            message,
            [facts.of_container(container, f"waits for {image}", lambda fresh: fresh.waiting_reason in PULL_FAILURES)],
            blamed,
            events=[*events[:1], *lost],
            part=container.name,
            origin=f"image {image}",
        )


def missing_config(signals: Signals) -> Iterator[Cause]:
    """A ConfigMap, a Secret or a key that a pod needs and that is not there."""
    for workload, pod in signals.sampled_pods():
        causes = {
            cause.origin: cause
            for reference in references(pod["spec"])
            if (container := held_up(pod, reference)) and (cause := _judged(signals, workload, container, reference))
        }
        if causes:
            first, *others = causes.values()
            also = f" Also missing: {some(each.origin for each in others)}." if others else ""
            yield replace(first, message=first.message + also)


def _judged(signals: Signals, workload: Workload, container: Container, reference: ConfigReference) -> Cause | None:
    kind, name, key = reference.kind, reference.name, reference.key
    source, is_absent = signals.one(kind, name), signals.lacks(kind, name)
    proof = [
        facts.of_container(container, "cannot start", lambda fresh: fresh.waiting_reason == container.waiting_reason)
    ]
    mounts = signals.events(container.pod, "FailedMount") if reference.volume else []
    events = [each for each in mounts if f'volume "{reference.volume}"' in each.get("message", "")][:1]
    # What cannot be read is not thereby missing. Only the kubelet's own words can show it then.
    is_known = bool(source) or is_absent
    said = "" if is_known else " ".join([container.waiting_message, *(each["message"] for each in events)])
    cause = partial(
        Cause, about=workload.title, events=events, part=container.name, confidence=SHOWN if is_known else INFERRED
    )
    needs = f"{workload.title} cannot start: {reference.use} needs"

    if is_absent or f'{kind.lower()} "{name}" not found' in said:
        nearest = near_miss(name, signals.names_of(kind))
        return cause(
            f"missing-{kind.lower()}",
            message=f"{needs} {kind}/{name}, which does not exist.{hint(nearest)}",
            facts=[*proof, *([facts.absent(Query(kind, signals.namespace, name))] if is_absent else [])],
            blamed=blame_template(workload, container.pod, reference.name_steps, nearest),
            missing=[Suspect(kind, name, ())],
            origin=f"{kind}/{name}",
        )
    if key and (key not in data_keys(source) if source else _kubelet_misses(said, name, key)):
        nearest = near_miss(key, data_keys(source or {}))
        blamed = blame_template(workload, container.pod, reference.key_steps, nearest)
        if source:
            proof.append(
                facts.that(
                    source,
                    f"has no key {key}; its keys are {some(data_keys(source))}",
                    lambda fresh: key not in data_keys(fresh),
                )
            )
            blamed.append(FaultyField(source, ("data", key)))
        others = hint(nearest) or (f" Its keys are {some(data_keys(source))}." if source else "")
        return cause(
            "missing-key",
            message=f"{needs} the key {key}, which {kind}/{name} does not have.{others}",
            facts=proof,
            blamed=blamed,
            origin=f"the key {key} of {kind}/{name}",
        )
    return None


def _kubelet_misses(said: str, name: str, key: str) -> bool:
    name, key = re.escape(name), re.escape(key)
    return bool(re.search(rf"find key {key} in \w+ \S+/{name}(\s|$)|non-existent \w+ key: {key}(\s|$)", said))


def container_refused(signals: Signals) -> Iterator[Cause]:
    """A container that the kubelet or the runtime refuses to create."""
    for workload, container in signals.failing_containers():
        if container.waiting_reason not in CREATE_FAILURES:
            continue
        said, blamed = sentence(POD_REFERENCE.sub("", container.waiting_message)), []
        if "non-root" in said or "runAsNonRoot" in said:
            said += " It needs a numeric runAsUser other than 0."
            blamed += blame_container(workload, container, "securityContext")
            blamed += blame_template(workload, container.pod, ("securityContext",))
            blamed += blame_container(workload, container, "image")
        yield Cause(
            "container-config",
            workload.title,
            f"{who(workload, container)} cannot be created: {said}",
            [facts.of_container(container, "cannot be created", lambda fresh: fresh.waiting_reason in CREATE_FAILURES)],
            blamed,
            confidence=INFERRED,
            part=container.name,
        )
