"""One read of a cluster, as data: a worker runs it, a handoff names it, and the independent check runs it again."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import anyio

from mergeops.core.errors import MergeopsError
from mergeops.investigate.steps import StepRunner
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object, controller_of, name_of, uid_of
from mergeops.kube.workloads import WORKLOAD_KINDS

MAX_OBJECTS = 5000


@dataclass(frozen=True)
class Query:
    kind: str
    namespace: str | None = None
    name: str = ""
    labels: str = ""
    fields: str = ""
    whole: bool = True

    @classmethod
    def of(cls, body: Object) -> Self:
        return cls(body["kind"], body["metadata"].get("namespace"), name_of(body))

    @classmethod
    def events_of(cls, body: Object) -> Self:
        return cls("Event", body["metadata"]["namespace"], fields=f"involvedObject.uid={uid_of(body)}")

    def __str__(self) -> str:
        plural = self.kind.removesuffix("y") + {"y": "ies", "s": "es"}.get(self.kind[-1], "s")
        what = f"{self.kind}/{self.name}" if self.name else plural + (f" with {self.labels}" if self.labels else "")
        return f"{what} in {self.namespace}" if self.namespace else what

    async def read(self, reader: Reader, steps: StepRunner) -> list[Object] | None:
        """Empty if there is no such object. None if that is not known."""
        return await steps.read(str(self), lambda: self._run(reader))

    def _run(self, reader: Reader) -> list[Object]:
        if self.name:
            return [one] if (one := reader.get_named(self.kind, self.name, self.namespace)) else []
        pages = reader.list(self.kind, self.namespace, labels=self.labels, fields=self.fields, whole=self.whole)
        found = list(islice(pages, MAX_OBJECTS + 1))
        # In a part of a list, what was left off would look absent.
        if len(found) > MAX_OBJECTS:
            raise MergeopsError(f"There are more than {MAX_OBJECTS:,}.")
        return found


class Reads:
    """One worker's reads. Each is made once, however many steps wait for it."""

    def __init__(self, reader: Reader, steps: StepRunner) -> None:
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
