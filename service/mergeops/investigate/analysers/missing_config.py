"""A ConfigMap, a Secret or a key that a pod needs and that is not there."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mergeops.investigate import facts
from mergeops.investigate.cause import INFERRED, SHOWN, Blame, Cause, blame_template
from mergeops.investigate.diagnosis import Suspect
from mergeops.investigate.signals.container import Container
from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.references import Reference, held_up, references
from mergeops.investigate.signals.signals import Signals
from mergeops.investigate.signals.workload import Workload
from mergeops.investigate.wording import hint, near_miss, some
from mergeops.kube.objects import data_keys


def analyse(signals: Signals) -> Iterator[Cause]:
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


def _judged(signals: Signals, workload: Workload, container: Container, reference: Reference) -> Cause | None:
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
            blamed.append(Blame(source, ("data", key)))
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
