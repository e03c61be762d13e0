"""What the tools about one Flux object share: finding it, and showing it without its secrets."""

from collections.abc import Iterable

from mergeops.contracts.fields import Name, Namespace
from mergeops.contracts.output import Output
from mergeops.contracts.tool import ClusterTool
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.integrations.flux.client import Address, FluxObject, existing, served_kind
from mergeops.kube.cluster import Reader

MAX_SUGGESTED = 20


class FluxObjectTool(ClusterTool):
    named: Name
    """The object's name."""
    namespace: Namespace | None = None
    """The namespace that it is kept in, which may not be the one it deploys to. By default, any in scope."""

    def find(self, reader: Reader, kind: str) -> FluxObject:
        if self.namespace:
            return existing(reader, Address(kind, self.named, self.namespace))
        if not (served := served_kind(reader, kind)):
            raise InputError(f"The cluster {reader.name} has no kind {kind}. Is Flux installed there?")
        every = [FluxObject(each).address for each in reader.list(served, whole=False)]
        matching = [each for each in every if each.name == self.named]
        if len(matching) == 1:
            return existing(reader, matching[0])
        if matching:
            raise ChoiceNeededError(f"There are several of {self.named}. Which do you mean?", list(map(str, matching)))
        missing = f"There is no {kind} {self.named} in this repository's scope."
        alike = [each for each in every if self.named.lower() in each.name or each.name in self.named.lower()]
        if choices := [str(each) for each in (alike or every)[:MAX_SUGGESTED]]:
            raise ChoiceNeededError(f"{missing} Which do you mean?", choices)
        raise InputError(missing)


def show(output: Output, reader: Reader, found: FluxObject, what: str, lines: Iterable[str]) -> None:
    output.evidence("object", f"{reader.name}: {what} of {found}", found.without_secrets("\n".join(lines)))


def state_of(found: FluxObject) -> str:
    """Such as "Ready" or "Not ready, suspended"."""
    words: list[str] = [found.readiness]
    if found.is_suspended:
        words.append("suspended")
    if found.is_deleting:
        words.append("being deleted")
    return ", ".join(words)
