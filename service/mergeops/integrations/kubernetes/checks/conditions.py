"""Checks what an object's own controller says of it, by the conditions that most controllers use."""

from typing import Literal

from mergeops.contracts.check import MISSING, CheckContext, ObjectCheck, Observation
from mergeops.core.resources import dig
from mergeops.kube.objects import Object, content_digest, each_at

GOOD = ("Ready", "Available", "Healthy", "Synced", "Accepted", "Programmed", "ResolvedRefs", "Established", "Succeeded")
BAD = ("Stalled", "Failed", "Degraded")


class ConditionsHold(ObjectCheck):
    awaits_arrival = judges_health = True

    type: Literal["conditions"] = "conditions"

    @property
    def name(self) -> str:
        return f"The controller of {self.ref} reports it as working"

    def observe(self, context: CheckContext) -> Observation:
        body = self.read(context.reader)
        return judge_conditions(body) if body else MISSING


def known_conditions(body: Object) -> list[Object]:
    """A Gateway API route has them once for each of its parents."""
    holders = [body.get("status"), *each_at(body, "status", "parents")]
    return [each for holder in holders for each in each_at(holder, "conditions") if dig(each, "type") in (*GOOD, *BAD)]


def judge_conditions(body: Object) -> Observation:
    if dig(body, "spec", "suspend") is True:
        return Observation("skipped", "Not checked: it is suspended.")
    conditions = known_conditions(body)
    seen = [dig(body, "status", "observedGeneration"), *(each.get("observedGeneration") for each in conditions)]
    generations = [each for each in seen if isinstance(each, int)]
    if generations and max(generations) < body["metadata"].get("generation", 0):
        return Observation("undelivered", "Its controller has not seen the change yet.")
    for each in conditions:
        is_wrong = each.get("status") != "True" if each["type"] in GOOD else each.get("status") == "True"
        if is_wrong:
            detail = f"It has {each['type']}={each.get('status')} ({each.get('reason')}): {each.get('message')}"
            return Observation("unready", detail, is_stuck=each["type"] == "Stalled", faults=(content_digest(body),))
    # Without a generation, a condition may be left from before the change, so it gets time to settle.
    if met := list(dict.fromkeys(each["type"] for each in conditions if each["type"] in GOOD)):
        return Observation("ok", f"It is {' and '.join(met)}.", restarts=0)
    return Observation("skipped", "Not checked: it has no condition that says whether it works.", restarts=0)
