"""One worker's reads. Each is made once, however many steps wait for it."""

from collections import defaultdict
from dataclasses import replace

import anyio

from mergeops.investigate.signals.query import Query
from mergeops.investigate.signals.signals import WORKLOAD_KINDS
from mergeops.investigate.steps import Steps
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object, controller_of, uid_of


class Reads:
    def __init__(self, reader: Reader, steps: Steps) -> None:
        self.found: dict[Query, list[Object] | None] = {}
        self._reader, self._steps = reader, steps
        self._done: dict[Query, anyio.Event] = {}
        self._by_uid: dict[str, Object] = {}
        self._by_owner: dict[tuple[Query, str], list[Object]] = defaultdict(list)

    async def read(self, query: Query) -> list[Object]:
        """Empty too if it failed; `found` tells the two apart."""
        if query not in self._done:
            self._done[query] = anyio.Event()
            self.found[query] = await query.read(self._reader, self._steps)
            for each in self.found[query] or ():
                self._by_uid[uid_of(each)] = each
                self._by_owner[query, controller_of(each).get("uid", "")].append(each)
            self._done[query].set()
        elif query not in self.found:
            await self._done[query].wait()
        return self.found[query] or []

    async def read_or_its_neighbours(self, query: Query) -> None:
        """If it is absent, the names of the others of its kind may show a slip."""
        await self.read(query)
        if self.found[query] == []:
            await self.read(replace(query, name="", whole=False))

    async def owned(self, query: Query, owners: list[Object]) -> list[Object]:
        await self.read(query)
        return [each for owner in owners for each in self._by_owner.get((query, uid_of(owner)), ())]

    async def top_owner(self, body: Object) -> Object | None:
        """As far up as the kinds are known. None if an owner is gone or could not be read."""
        # A pod, a ReplicaSet or a Job, then a workload. Owners may form a circle.
        for _ in range(2):
            owner = controller_of(body)
            if owner.get("kind") in (*WORKLOAD_KINDS, "ReplicaSet"):
                await self.read(Query(owner["kind"], body["metadata"]["namespace"]))
                if owner["uid"] not in self._by_uid:
                    return None
                body = self._by_uid[owner["uid"]]
        return body
