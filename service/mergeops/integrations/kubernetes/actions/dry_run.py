"""The step that has the API server try some of a target's objects, whoever is to deliver them."""

from typing import Literal

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_targets
from mergeops.contracts.action import LiveAction, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.run import Run
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.objects import in_namespace, ref_of, touching, without_secrets
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader
from mergeops.kube.discovery import UnknownKindError
from mergeops.kube.writer import Writer


class DryRun(LiveAction):
    """Planning derives it. It changes nothing, and no later step runs unless it passes."""

    precedes_delivery = True

    op: Literal["dry_run"] = "dry_run"
    app: str
    environment: str | None = None
    objects: list[tuple[str, str, str]]
    """The kind, namespace and name of each."""

    def describe(self) -> str:
        return f"Dry-run {', '.join(f'{kind}/{name}' for kind, _, name in self.objects)}"

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        return touching("apply", self._rendered(catalog))

    def checks(self, catalog: Catalog) -> list[Check]:
        return []

    def rollback_note(self) -> str:
        return "A dry run changes nothing."

    def required_dry_runs(self, catalog: Catalog) -> list[str]:
        return [f"{kind}/{name}" for kind, _, name in self.objects]

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        objects, warnings = self._rendered(run.catalog), []
        for each in objects:
            try:
                warnings += [f"{each.label}: {text}" for text in writer.apply(ref_of(each), each.body, dry_run=True)]
            except (ApiError, UnknownKindError) as error:
                is_early = isinstance(error, UnknownKindError) or error.status == 404
                hint = " Its namespace and its operator must exist before this plan." if is_early else ""
                raise MergeopsError(
                    without_secrets(f"{each.label}: {str(error).rstrip('.')}.{hint}", objects)
                ) from None
        return [without_secrets(each, objects) for each in warnings]

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        return None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        return " ".join(["The server raised no objection.", *self.dry_run(writer, run)])

    def _rendered(self, catalog: Catalog) -> list[Resource]:
        targets = find_targets(catalog, self.app, self.environment)
        rendered = (each for target in targets for each in catalog.rendered(target).resources)
        found = {place_of(each): each for each in rendered}
        if missing := next((each for each in self.objects if each not in found), None):
            raise InputError(f"{self.app} does not render {missing[0]}/{missing[2]}.")
        return in_namespace((found[each] for each in self.objects), "default")


def place_of(resource: Resource) -> tuple[str, str, str]:
    return resource.kind, resource.namespace or "", resource.name
