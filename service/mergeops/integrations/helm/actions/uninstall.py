"""Removes a release, its objects and its history."""

from typing import Literal, Self

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.targets import HelmSource
from mergeops.contracts.action import Touch
from mergeops.contracts.check import Check
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError
from mergeops.core.resources import Resource
from mergeops.integrations.helm.actions.release import ReleaseAction, dropped, hiding_secrets_of
from mergeops.integrations.helm.checks import ReleaseAbsent
from mergeops.integrations.helm.revisions import stored_objects
from mergeops.integrations.helm.writer import Helm
from mergeops.integrations.kubernetes.objects import in_namespace, ref_of, touching
from mergeops.kube.cluster import Reader
from mergeops.kube.writer import Writer


class Uninstall(ReleaseAction):
    """Uninstalls a Helm release, and deletes its objects."""

    op: Literal["helm.uninstall"] = "helm.uninstall"

    def describe(self) -> str:
        return f"Uninstall the release {self.release} from {self.namespace}"

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        self._refuse_if_controlled(self._running_objects(reader), catalog, reader)
        if (revision := self._pinned_revision(reader)) == 0:
            raise InputError(f"There is no release {self.release} in {self.namespace}.")
        return self.model_copy(update={"from_revision": revision})

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        objects = self._installed(reader) if reader else self._as_in_git(catalog)
        return [self._own_touch("delete"), *touching("delete", objects)]

    def checks(self, catalog: Catalog) -> list[Check]:
        return [ReleaseAbsent(cluster=self.cluster, release=self.release, namespace=self.namespace)]

    def rollback_note(self) -> str:
        return "Install the chart again. The release's history, and any data in its volumes, cannot be brought back."

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        live = ((ref, writer.get(ref)) for ref in map(ref_of, self._installed(writer)))
        return [
            warning
            for ref, body in live
            if body
            for warning in writer.delete(ref, body["metadata"]["uid"], force=False, dry_run=True)
        ]

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        # One that was cut short is `uninstalling`, and running helm again finishes it.
        if not self._settled_history(reader, marker):
            return self._done()
        if moved := self.moved(reader, run):
            raise InputError(moved)
        return None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        with hiding_secrets_of(self._installed(writer)):
            Helm(writer, self.release, self.namespace, marker).uninstall()
        return self._done()

    def _done(self) -> str:
        return f"Uninstalled the release {self.release} from {self.namespace}."

    def _installed(self, reader: Reader) -> list[Resource]:
        latest = self._latest_number(reader)
        return dropped(stored_objects(self._in(reader), latest), []) if latest else []

    def _as_in_git(self, catalog: Catalog) -> list[Resource]:
        targets = [
            target
            for target in catalog.targets
            if target.namespace in (self.namespace, None)
            and any(isinstance(each, HelmSource) and each.release == self.release for each in target.sources)
        ]
        objects = [each for target in targets for each in catalog.rendered(target).resources]
        # Helm never deletes the definitions in `crds/`, and a render does not tell them from others.
        objects = [each for each in objects if each.family == "kubernetes" and each.kind != "CustomResourceDefinition"]
        return dropped(in_namespace(objects, self.namespace), [])
