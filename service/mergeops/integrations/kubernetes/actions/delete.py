"""Deletes one object."""

import re
from typing import Literal, Self

from mergeops.apps.catalog.catalog import Catalog
from mergeops.contracts.action import LiveAction, Touch
from mergeops.contracts.check import Check, about
from mergeops.contracts.fields import Pinned
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError
from mergeops.core.resources import dig
from mergeops.integrations.kubernetes.actions.ownership import refuse_if_controlled
from mergeops.integrations.kubernetes.checks.objects import ObjectAbsent
from mergeops.integrations.kubernetes.objects import namespace_for, replaced
from mergeops.kube.cluster import Reader, Ref
from mergeops.kube.discovery import NAMESPACE_NAME, OBJECT_NAME
from mergeops.kube.kinds import NEVER_DELETED, built_in_kind, canonical_kind
from mergeops.kube.objects import Object
from mergeops.kube.writer import Writer

# Deleting one of these is how it is run again, so it is no loss if a controller brings it back.
DISPOSABLE = ("Pod", "Job")
ONE_KIND = re.compile(r"(?!all$)[a-z][a-z0-9.-]*", re.IGNORECASE)


class Delete(LiveAction):
    """Deletes one object by its name. For what is in git, delete its source instead."""

    is_told_by_touches = True

    op: Literal["kubernetes.delete"] = "kubernetes.delete"
    kind: str
    name: str = ""
    namespace: str | None = None
    force: bool = False
    """With no grace period. Only if the request says "force delete"."""
    api_version: Pinned[str] = None
    uid: Pinned[str] = None

    def describe(self) -> str:
        return f"{'Force-delete' if self.force else 'Delete'} {self._ref()}"

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        if self._is_forbidden():
            return self  # Policy denies it, and says why.
        kind = reader.kind(self._ref().kind, self.api_version) if reader else built_in_kind(self.kind)
        if not kind:
            return self
        namespace = namespace_for(kind, self.name, self.namespace)
        found = self.model_copy(update={"kind": kind.name, "api_version": kind.api_version, "namespace": namespace})
        if kind.name not in DISPOSABLE:
            refuse_if_controlled([found._ref()], self.cluster, catalog, reader)
        if self.uid or not reader:
            return found
        if not (live := reader.get(found._ref())):
            raise InputError(f"There is no {found._ref()}.")
        return found.model_copy(update={"uid": live["metadata"]["uid"]})

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        verb: Literal["delete", "force-delete"] = "force-delete" if self.force else "delete"
        if not self._is_forbidden() and reader:
            kind, live = reader.kind(self._ref().kind, self.api_version), self._live(reader)
            return [Touch(verb, kind.name, self.name, self.namespace if kind.namespaced else None), *_cascade(live)]
        touches = []
        # kubectl reads `pod,ns` as two kinds, and `ns/shop` as a kind and a name.
        for text, _, name in (each.partition("/") for each in self.kind.split(",")):
            namespace = None if (known := built_in_kind(text)) and not known.namespaced else self.namespace
            touches.append(Touch(verb, canonical_kind(text), name or self.name, namespace))
        return touches

    def checks(self, catalog: Catalog) -> list[Check]:
        return [ObjectAbsent(**about(self._ref(), self.cluster), uid=self.uid)]

    def rollback_note(self) -> str:
        return "A deletion cannot be undone; the object would have to be created anew."

    def moved(self, reader: Reader, run: Run) -> str | None:
        live = self._live(reader)
        return replaced(self._ref(), live, self.uid) if live else None

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        if not (live := self._live(writer)):
            return [f"{self._ref()} is already gone."]
        return writer.delete(
            self._resolved(writer), self.uid or live["metadata"]["uid"], force=self.force, dry_run=True
        )

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        live = self._live(reader)
        is_gone = not live or (self.uid and live["metadata"]["uid"] != self.uid)
        # An object that was already terminating may be the very reason for forcing.
        grace = dig(live, "metadata", "deletionGracePeriodSeconds")
        is_going = grace == 0 if self.force else grace is not None
        # With no uid, a namesake cannot be told from the object itself, and a second delete would take it too.
        if not is_gone and not is_going and not self.uid:
            raise InputError(f"An earlier attempt may have deleted {self._ref()} already. Plan it again.")
        return self._done() if is_gone or is_going else None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        if not (live := self._live(writer)):
            return f"{self._ref()} was already gone."
        writer.delete(self._resolved(writer), self.uid or live["metadata"]["uid"], force=self.force, dry_run=False)
        return self._done()

    def _done(self) -> str:
        return f"{'Force-deleted' if self.force else 'Deleted'} {self._ref()}."

    def _ref(self) -> Ref:
        return Ref(self.api_version or "", canonical_kind(self.kind), self.name, self.namespace)

    def _resolved(self, reader: Reader) -> Ref:
        kind = None if self._is_forbidden() else reader.kind(self._ref().kind, self.api_version)
        if not kind or kind.name in NEVER_DELETED:
            raise InputError(f"mergeops never deletes {self._ref()}.")
        return Ref(kind.api_version, kind.name, self.name, namespace_for(kind, self.name, self.namespace))

    def _live(self, reader: Reader) -> Object | None:
        return reader.get(self._resolved(reader))

    def _is_forbidden(self) -> bool:
        is_one_object = (
            ONE_KIND.fullmatch(self.kind.strip())
            and OBJECT_NAME.fullmatch(self.name)
            and NAMESPACE_NAME.fullmatch(self.namespace or "default")
        )
        return not is_one_object or canonical_kind(self.kind) in NEVER_DELETED


def _cascade(live: Object | None) -> list[Touch]:
    """With its finalizer, an Application takes along all that it deployed."""
    if not live or not any("argocd.argoproj.io" in each for each in live["metadata"].get("finalizers", ())):
        return []
    deployed, project = dig(live, "status", "resources") or [], str(dig(live, "spec", "project") or "default")
    return [Touch("delete", each["kind"], each["name"], each.get("namespace"), project) for each in deployed]
