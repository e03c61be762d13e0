"""What a cause rests on: claims about objects, in a form that code can test against a fresh read.

`doubts` is the independent check. It reads each fact's objects again, and is given nothing that the analysers saw.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import anyio

from mergeops.apps.fields import Selector, Steps, spell, value_at
from mergeops.investigate.signals.container import STATUS_LISTS, Container
from mergeops.investigate.signals.query import Query
from mergeops.investigate.steps import StepRunner
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object, condition, name_of, title_of


@dataclass(frozen=True)
class Fact:
    query: Query
    claim: str
    holds: Callable[[list[Object]], bool]
    steps: Steps = ()
    seen: object = None
    """What was at those steps, to show as evidence."""


def that(body: Object, claim: str, holds: Callable[[Object], object], steps: Steps = ()) -> Fact:
    """It does not hold of an object that is gone."""
    seen = value_at(body, steps) if steps else None
    return Fact(Query.of(body), f"{title_of(body)} {claim}", lambda found: any(map(holds, found)), steps, seen)


def field(body: Object, *steps: str | int | Selector) -> Fact:
    seen = value_at(body, steps)
    claim = f"has no {spell(steps)}" if seen is None else f"has this {spell(steps)}"
    return that(body, claim, lambda fresh: value_at(fresh, steps) == seen, steps)


def in_condition(body: Object, name: str) -> Fact:
    """Its status is compared. Its message may count things, and so may change."""
    status = condition(body, name).get("status")
    steps = ("status", "conditions", Selector("type", name))
    return that(body, f"has {name}={status}", lambda fresh: condition(fresh, name).get("status") == status, steps)


def absent(query: Query) -> Fact:
    return Fact(query, f"{query} does not exist" if query.name else f"There are no {query}", lambda found: not found)


def of_container(container: Container, claim: str, holds: Callable[[Container], object]) -> Fact:
    def holds_in(pod: Object) -> bool:
        return any(each.name == container.name and holds(each) for each in Container.all_of(pod))

    steps = ("status", STATUS_LISTS[container.group], Selector("name", container.name))
    seen = {
        key: container.status[key] for key in ("ready", "restartCount", "state", "lastState") if key in container.status
    }
    claim = f"The container {container.name} of Pod/{name_of(container.pod)} {claim}"
    return Fact(Query.of(container.pod), claim, lambda found: any(map(holds_in, found)), steps, seen)


async def doubts(reader: Reader, steps: StepRunner, claims: Sequence[Sequence[Fact]]) -> list[str | None]:
    """For each set of facts, why it is not confirmed, or None."""
    fresh: dict[Query, list[Object] | None] = {}

    async def read(query: Query) -> None:
        fresh[query] = await query.read(reader, steps)

    async with anyio.create_task_group() as tasks:
        for query in dict.fromkeys(fact.query for facts in claims for fact in facts):
            tasks.start_soon(read, query)
    return [_doubt(facts, fresh) for facts in claims]


def _doubt(facts: Sequence[Fact], fresh: Mapping[Query, list[Object] | None]) -> str | None:
    if not facts:
        return "It rests on no evidence that can be read again."
    for fact in facts:
        if (found := fresh[fact.query]) is None:
            return f"{fact.query} could not be read again."
        if not fact.holds(found):
            return f"A second read contradicts this: {fact.claim}."
    return None
