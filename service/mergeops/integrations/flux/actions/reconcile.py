"""Has Flux reconcile an object now, with no wait for its interval."""

import time
from typing import Any, Literal, Self

from pydantic import model_validator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import Level, NotYetError, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.fields import Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError, MergeopsError
from mergeops.integrations.flux.actions.base import FluxAction
from mergeops.integrations.flux.actions.declared import Declared
from mergeops.integrations.flux.checks import FluxReconciled, request_token
from mergeops.integrations.flux.client import REQUESTED_AT, Address, FluxObject, existing
from mergeops.kube.cluster import Reader
from mergeops.kube.objects import Object
from mergeops.kube.writer import Writer

RESET_AT = "reconcile.fluxcd.io/resetAt"
WAIT_SECONDS = 90
POLL_SECONDS = 0.5


class Reconcile(FluxAction):
    """Has Flux reconcile a Kustomization, a HelmRelease or a source now. Flux applies a merge by itself, in time."""

    op: Literal["flux.reconcile"] = "flux.reconcile"
    with_source: bool = False
    """First have its source fetch the newest revision."""
    reset_retries: bool = False
    """For a HelmRelease that has used up its retries: let it try again."""
    sources: Pinned[list[tuple[str, str, str]]] = None
    """The kind, name and namespace of each source that is reconciled first, in order."""

    @model_validator(mode="after")
    def _only_a_release_has_retries(self) -> Self:
        if self.reset_retries and self.kind != "HelmRelease":
            raise ValueError("only a HelmRelease has retries to reset")
        return self

    def describe(self) -> str:
        source = ", with its source" if self.with_source else ""
        retries = ", and reset its retries" if self.reset_retries else ""
        return f"Reconcile {self.address}{source}{retries}"

    def risks(self) -> list[tuple[Level, str]]:
        retry: tuple[Level, str] = ("medium", "It repeats a Helm install or upgrade that has failed, with its hooks.")
        return [*super().risks(), *([retry] if self.reset_retries else [])]

    def warnings(self) -> list[str]:
        warnings = [f"Flux applies all that is waiting for {self.address}, not only one change."]
        if self.kind == "Kustomization":
            warnings.append("That also undoes edits which were made by hand to the fields that git sets.")
        if self.with_source:
            warnings.append("Every other object that uses the same source gets its newest revision now as well.")
        return warnings

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        sources = [Address(*each) for each in self.sources or ()]
        if reader:
            sources += [each.address for each in self._live_sources(reader, existing(reader, self.address))]
        return [*super().touches(catalog, reader), *(Touch("sync", *each) for each in dict.fromkeys(sources))]

    def checks(self, catalog: Catalog) -> list[Check]:
        return [FluxReconciled(cluster=self.cluster, kind=self.kind, object=self.name, namespace=self.namespace)]

    def rollback_note(self) -> str:
        return "A reconciliation cannot be undone: revert the commits that it deploys. What it prunes is lost."

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        warnings = super().dry_run(writer, run)
        for source in self._live_sources(writer, self._writable(writer)):
            warnings += writer.patch(source.ref, _request("dry-run"), dry_run=True)
        return [*warnings, "Only the request was tried, not the objects that Flux will apply."]

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        live = self._writable(writer)
        if reason := self._obstacle(writer, run, live):
            raise InputError(reason)
        deadline = time.monotonic() + WAIT_SECONDS
        for source in self._live_sources(writer, live):
            # A retry writes the same token again, which asks for nothing new.
            writer.patch(source.ref, _request(request_token(run, marker)), dry_run=False)
            _wait_for_fetch(writer, source.address, deadline)
        return super().apply(writer, run, marker)

    @property
    def _done(self) -> str:
        return f"Asked Flux to reconcile {self.address}" + (", after its source." if self.with_source else ".")

    def _own_pins(
        self, catalog: Catalog, reader: Reader | None, live: FluxObject | None, declared: Declared | None
    ) -> dict[str, Any]:
        if reader and live:
            if reason := self._suspension(reader, live):
                raise InputError(reason)
            sources = [each.address for each in self._live_sources(reader, live)]
        elif declared:
            if declared.object.is_suspended:
                raise InputError(f"{self.address} is suspended in git, so Flux would not reconcile it.")
            sources = [declared.object.source] if self.with_source and declared.object.source else []
        else:
            sources = []
        return {"sources": [tuple(each) for each in sources]}

    def _obstacle(self, reader: Reader, run: Run, live: FluxObject) -> str | None:
        return self._suspension(reader, live)

    def _change(self, token: str) -> tuple[dict[str, str], Object]:
        # Flux resets the retries only if both annotations have the same value.
        return {REQUESTED_AT: token} | ({RESET_AT: token} if self.reset_retries else {}), {}

    def _suspension(self, reader: Reader, live: FluxObject) -> str | None:
        """Flux marks a request to a suspended object as handled, and does nothing."""
        if live.is_suspended:
            return f"{live} is suspended, so Flux would not reconcile it. Use flux.resume, which also reconciles it."
        for source in self._live_sources(reader, live):
            if source.is_suspended:
                return f"The source {source} is suspended, so it would fetch nothing. Resume it first."
        return None

    def _live_sources(self, reader: Reader, live: FluxObject) -> list[FluxObject]:
        """In the order of reconciling: a chart's repository comes before the HelmChart that is built from it."""
        if not self.with_source or not live.source:
            return []
        source = existing(reader, live.source)
        return [*self._live_sources(reader, source), source] if source.takes_requests else []


def _request(token: str) -> Object:
    return {"metadata": {"annotations": {REQUESTED_AT: token}}}


def _wait_for_fetch(reader: Reader, address: Address, deadline: float) -> None:
    while True:
        source = existing(reader, address)
        if not source.has_open_request and source.readiness == "Ready":
            return
        if not source.has_open_request and source.readiness != "Progressing":
            raise MergeopsError(f"The source {source} could not be fetched. {source.explanation}")
        if time.monotonic() >= deadline:
            raise NotYetError(f"Flux has not fetched the source {source} yet. Is source-controller running?")
        time.sleep(POLL_SECONDS)
