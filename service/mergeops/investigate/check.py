"""The independent check: reads again what each cause rests on. It is given nothing that the worker read."""

from collections.abc import Mapping, Sequence

import anyio

from mergeops.investigate.facts import Fact
from mergeops.investigate.signals.query import Query
from mergeops.investigate.steps import Steps
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object


async def doubts(reader: Reader, steps: Steps, claims: Sequence[Sequence[Fact]]) -> list[str | None]:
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
