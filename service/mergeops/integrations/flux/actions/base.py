"""What the ops on a Flux object share: pinning it, declaring its reach, and writing to it once."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import Level, LiveAction, Touch
from mergeops.contracts.fields import Name, Namespace, Pinned
from mergeops.contracts.run import Run
from mergeops.contracts.writes import Writes
from mergeops.core.errors import InputError
from mergeops.integrations.flux.actions.declared import Declared, find_declared
from mergeops.integrations.flux.actions.reach import Reach, ReachSurvey, wiring_of
from mergeops.integrations.flux.checks import marker_key, request_token
from mergeops.integrations.flux.client import FLUX_NAMESPACE, Address, FluxKind, FluxObject, existing, read
from mergeops.integrations.flux.writes import applied_by_kustomization, applied_by_release
from mergeops.integrations.kubernetes.objects import annotation, replaced
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object
from mergeops.kube.writer import Writer

ANY = "*"


class FluxAction(LiveAction, ABC):
    is_known_by_marker = True
    deploys: ClassVar[bool] = True
    """It has Flux apply and prune."""
    trusts_inventory: ClassVar[bool] = True
    """False if it lets through changes that Flux would not have applied by itself."""

    name: Name
    """The Flux object's name, which may differ from the app's."""
    kind: FluxKind = "Kustomization"
    namespace: Namespace = FLUX_NAMESPACE
    """The namespace that the object is kept in, which may not be the one it deploys to."""
    environment: str | None = None
    """Only if the repository declares an object of this name in several environments."""
    uid: Pinned[str] = None
    wiring: Pinned[dict[str, str]] = None
    reach: Pinned[Reach] = None

    @property
    def address(self) -> Address:
        return Address(self.kind, self.name, self.namespace)

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        declared = self._declared(catalog)
        live = self._writable(reader) if reader else None
        pins = self._own_pins(catalog, reader, live, declared)
        if live:
            pins |= {"uid": live.body["metadata"]["uid"], "wiring": wiring_of(live)}
        return self.model_copy(update=pins | {"reach": self._survey(catalog, reader)})

    def risks(self) -> list[tuple[Level, str]]:
        if self.reach and self.reach.unbounded:
            return [("high", f"What it affects is not known: {self.reach.unbounded}.")]
        if self.deploys and self.reach and self.reach.unrendered:
            names = ", ".join(self.reach.unrendered[:3])
            return [("medium", f"What Flux will apply or prune for {names} cannot be rendered from this repository.")]
        return []

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        """The object itself, each namespace and cluster-wide kind that it deploys to, and what it would prune."""
        reaches = [self.reach] if self.reach else []
        if reader or not reaches:
            reaches.append(self._survey(catalog, reader))
        namespaces = {each for reach in reaches for each in reach.namespaces}
        cluster_kinds = {each for reach in reaches for each in reach.cluster_kinds}
        if any(reach.unbounded for reach in reaches):
            namespaces.add(ANY)
            cluster_kinds.add(ANY)
        prunes = {each for reach in reaches for each in reach.prunes}
        return [
            Touch("sync", self.kind, self.name, self.namespace),
            *(Touch("sync", ANY, ANY, each) for each in sorted(namespaces)),
            *(Touch("sync", kind, ANY, None) for kind in sorted(cluster_kinds)),
            *(Touch("delete", kind, name, namespace or None) for kind, namespace, name in sorted(prunes)),
        ]

    def writes(self, run: Run, reader: Reader) -> Writes:
        """What it prunes is among its `touches`."""
        live, declared = existing(reader, self.address), self._declared(run.catalog)
        if not declared or not declared.is_complete or not live.deploys or live.is_remote:
            return Writes(unknown=f"What Flux will apply for {self.address} cannot be rendered from this repository.")
        applied = applied_by_kustomization if self.kind == "Kustomization" else applied_by_release
        unrendered = str(self.address) in self._survey(run.catalog, reader).unrendered
        return Writes(
            [] if unrendered else applied(declared.resources, declared.resources),
            unknown=f"{self.address} does not deploy what this repository declares for it." if unrendered else None,
            target=declared.target,
        )

    def moved(self, reader: Reader, run: Run) -> str | None:
        if not (live := read(reader, self.address)):
            return f"{self.address} no longer exists."
        return (
            replaced(live.ref, live.body, self.uid)
            or self._rewired(live)
            or self._obstacle(reader, run, live)
            or self._unplanned_prune(reader, run)
        )

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        return self._write(writer, run, "dry-run", dry_run=True)

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        live = read(reader, self.address)
        is_done = live and annotation(live.body, marker_key(self.op)) == request_token(run, marker)
        return self._done if is_done else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        self._write(writer, run, marker, dry_run=False)
        return self._done

    @property
    @abstractmethod
    def _done(self) -> str:
        """What the receipt says of the step."""

    @abstractmethod
    def _own_pins(
        self, catalog: Catalog, reader: Reader | None, live: FluxObject | None, declared: Declared | None
    ) -> dict[str, Any]:
        """The pinned fields that only this op has. Raises InputError to refuse the op."""

    @abstractmethod
    def _obstacle(self, reader: Reader, run: Run, live: FluxObject) -> str | None:
        """Why the op would not work on the object as it is now."""

    @abstractmethod
    def _change(self, token: str) -> tuple[dict[str, str], Object]:
        """The annotations and the fields of the spec to write."""

    def _write(self, writer: Writer, run: Run, marker: str, *, dry_run: bool) -> list[str]:
        live = self._writable(writer)
        if reason := replaced(live.ref, live.body, self.uid) or self._obstacle(writer, run, live):
            raise InputError(reason)
        token = request_token(run, marker)
        annotations, spec = self._change(token)
        # The server refuses another uid, so this cannot reach an object that has just taken the same name.
        metadata = {"uid": live.body["metadata"]["uid"], "annotations": annotations | {marker_key(self.op): token}}
        patch = {"metadata": metadata, "spec": spec} if spec else {"metadata": metadata}
        return writer.patch(live.ref, patch, dry_run=dry_run, is_strict=True)

    def _writable(self, reader: Reader) -> FluxObject:
        live = existing(reader, self.address)
        if not live.takes_requests:
            raise InputError(f"Flux does not reconcile {live} on its own account. Name the object that uses it.")
        if live.is_deleting:
            raise InputError(f"{live} is being deleted.")
        return live

    def _declared(self, catalog: Catalog) -> Declared | None:
        return find_declared(catalog, self.address, self.cluster, self.environment)

    def _survey(self, catalog: Catalog, reader: Reader | None) -> Reach:
        survey = ReachSurvey(catalog, reader, trusts_inventory=self.trusts_inventory, finds_prunes=self.deploys)
        return survey.reach_of(self.address, self._declared(catalog))

    def _rewired(self, live: FluxObject) -> str | None:
        if self.wiring is None:
            return None
        was, now = self.wiring, wiring_of(live)
        changed = [key for key in was | now if was.get(key) != now.get(key)]
        changes = [f"its {key} from {was.get(key, 'none')} to {now.get(key, 'none')}" for key in changed]
        return f"{live} has changed {', and '.join(changes)}." if changes else None

    def _unplanned_prune(self, reader: Reader, run: Run) -> str | None:
        planned = self.reach.prunes if self.reach else []
        for kind, namespace, name in self._survey(run.catalog, reader).prunes:
            if (kind, namespace, name) not in planned:
                return f"Flux would prune {kind}/{name}, which the plan did not show."
        return None
