"""Server-side apply: for what no controller deploys, and as a dry run before any deployer's own steps."""

import time
from contextlib import suppress
from typing import Any, Literal, Self

from pydantic import model_validator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_target, find_targets
from mergeops.apps.documents import MANIFEST_SUFFIXES, load, overlay
from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.live.prediction import WriteMethod
from mergeops.apps.render.rendered import as_resources, is_object
from mergeops.apps.targets import NO_ENVIRONMENT, KustomizeSource, ManifestSource, Target
from mergeops.contracts.action import DeliveryAction, LiveAction, Touch
from mergeops.contracts.check import Check
from mergeops.contracts.fields import Namespace, Pinned
from mergeops.contracts.run import Run
from mergeops.contracts.writes import Write, Writes
from mergeops.core.errors import InputError, MergeopsError
from mergeops.core.resources import Resource
from mergeops.integrations.kubernetes.actions.ownership import refuse_if_controlled
from mergeops.integrations.kubernetes.actions.secrets import refuse_inline_secrets
from mergeops.integrations.kubernetes.dry_run import try_applying
from mergeops.integrations.kubernetes.expectations import presence_checks
from mergeops.integrations.kubernetes.objects import (
    annotation,
    in_namespace,
    is_generated,
    placed,
    ref_of,
    render_problem,
    secret_use_warnings,
    touching,
    without_secrets,
)
from mergeops.kube.api import ApiError
from mergeops.kube.cluster import Reader
from mergeops.kube.discovery import UnknownKindError
from mergeops.kube.writer import FIELD_MANAGER, Writer

MARKER = "mergeops/applied"
NEW_KIND_SECONDS = 10


class Apply(DeliveryAction):
    """Applies objects server-side. Give one of `manifest`, `path` and `app`. It deletes nothing."""

    op: Literal["kubernetes.apply"] = "kubernetes.apply"
    manifest: dict[str, Any] | str | None = None
    """One object, or YAML text that holds several. Never a secret's value."""
    path: str | None = None
    """A file, a folder of manifests or a kustomization in the repository."""
    app: str | None = None
    environment: str | None = None
    namespace: Namespace | None = None
    """For objects that name none. By default the app's, or `default`."""
    objects_digest: Pinned[str] = None
    """Of a delivery's objects, if any come from a remote source. The plan's digest covers it, and so all of them."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(each is not None for each in (self.manifest, self.path, self.app)) != 1:
            raise ValueError("give exactly one of manifest, path and app")
        return self

    def describe(self) -> str:
        if self.app:
            return f"Apply the manifests of {self.app}" + (f" in {self.environment}" if self.environment else "")
        with suppress(InputError):
            return f"Apply {self.path or ', '.join(each.label for each in self._inline())}"
        return "Apply a manifest"

    def warnings(self) -> list[str]:
        return secret_use_warnings(self._inline()) if self.manifest is not None else []

    def prepared(self, catalog: Catalog, reader: Reader | None) -> Self:
        if self.manifest is not None:
            refuse_inline_secrets(self._inline())
        refuse_if_controlled([ref_of(each) for each in self._objects(catalog, reader)], self.cluster, catalog, reader)
        return self

    def touches(self, catalog: Catalog, reader: Reader | None) -> list[Touch]:
        return touching("apply", self._objects(catalog, reader))

    def writes(self, run: Run, reader: Reader) -> Writes:
        objects = [Write(each, WriteMethod(FIELD_MANAGER)) for each in self._objects(run.catalog, reader)]
        target = find_target(run.catalog, self.app, self.environment) if self.app else None
        return Writes(objects, target=target, means_removals=False)

    def checks(self, catalog: Catalog) -> list[Check]:
        return presence_checks(self._objects(catalog, None), self.cluster)

    def rollback_note(self) -> str:
        return "Apply the earlier manifests, and delete any object that this created."

    def dry_run(self, writer: Writer, run: Run) -> list[str]:
        return try_applying(writer, self._objects(run.catalog, writer))

    def find(self, reader: Reader, run: Run, marker: str) -> str | None:
        objects = self._objects(run.catalog, reader)
        # What the reader may not see, `apply` looks at again.
        with suppress(ApiError):
            if all(_bears(reader, each, marker) for each in objects):
                return _applied(objects)
        return None

    def apply(self, writer: Writer, run: Run, marker: str) -> str:
        objects = self._objects(run.catalog, writer)
        try_applying(writer, objects)
        for each in objects:
            _await_kind(writer, each)
            if not _bears(writer, each, marker):
                marked = overlay(each.body, {"metadata": {"annotations": {MARKER: marker}}})
                try:
                    writer.apply(ref_of(each), marked, dry_run=False)
                except ApiError as error:
                    raise ApiError(error.status, without_secrets(f"{each.label}: {error}", objects)) from None
        return _applied(objects)

    def _objects(self, catalog: Catalog, reader: Reader | None) -> list[Resource]:
        objects = self._inline() if self.manifest is not None else self._rendered(catalog)
        if not objects:
            raise InputError(f"{self.path or self.app or 'The manifest'} holds no Kubernetes object.")
        if unnamed := next((each for each in objects if not ref_of(each).name), None):
            raise InputError(f"A {unnamed.kind} has no metadata.name, which applying needs.")
        return placed(objects, reader)

    def _inline(self) -> list[Resource]:
        documents = load(self.manifest) if isinstance(self.manifest, str) else [self.manifest]
        if not all(map(is_object, documents)):
            raise InputError("Each object of the manifest needs an apiVersion and a kind.")
        return as_resources(documents, self.namespace or "default")

    def _rendered(self, catalog: Catalog) -> list[Resource]:
        target = find_target(catalog, self.app, self.environment) if self.app else self._target_at_path(catalog)
        rendered = catalog.rendered(target)
        if problem := render_problem(rendered):
            raise InputError(f"{target.label} cannot be rendered: {problem}")
        if any(each.kind == "HelmRelease" for each in rendered.resources):
            raise InputError(f"{target.label} holds a HelmRelease, which is for Flux to deploy.")
        if any(is_generated(each.body) for each in rendered.resources):
            raise InputError(f"{target.label} makes up values at each render, so only Helm can deploy it.")
        return in_namespace(rendered.resources, self.namespace or "default")

    def _target_at_path(self, catalog: Catalog) -> Target:
        path = catalog.tree.resolve(self.path or "")
        if kustomization_in(catalog.tree, path):
            return Target(path, NO_ENVIRONMENT, (KustomizeSource((path,)),))
        files = tuple(each for each in catalog.tree.folders.get(path, [path]) if each.endswith(MANIFEST_SUFFIXES))
        return Target(path, NO_ENVIRONMENT, (ManifestSource(files),))


def _bears(reader: Reader, resource: Resource, marker: str) -> bool:
    return annotation(reader.get(ref_of(resource)), MARKER) == marker


def _await_kind(reader: Reader, resource: Resource) -> None:
    """A definition that was just applied takes a moment to be served."""
    deadline = time.monotonic() + NEW_KIND_SECONDS
    while time.monotonic() < deadline:
        with suppress(UnknownKindError):
            reader.kind(resource.kind, resource.body["apiVersion"])
            return
        time.sleep(0.2)


def _applied(objects: list[Resource]) -> str:
    return f"Applied {objects[0].label if len(objects) == 1 else f'{len(objects)} objects'} server-side."


class DryRun(LiveAction):
    """Planning derives it. It changes nothing, and no later step runs unless it passes."""

    is_told_by_touches = True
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
