"""One read of a cluster, as data: a worker runs it, a handoff names it, and the check runs it again."""

from dataclasses import dataclass
from itertools import islice
from typing import Self

from mergeops.core.errors import MergeopsError
from mergeops.investigate.steps import Steps
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object, name_of, uid_of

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

    async def read(self, reader: Reader, steps: Steps) -> list[Object] | None:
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
