"""What a Flux Kustomization is rendered from: this commit's files, or those that have to be fetched first."""

import json
import posixpath
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mergeops.apps.catalog.declarations import Declaration, DeclaredSources, text_at
from mergeops.apps.inputs import inputs_of
from mergeops.apps.render.remote_files import submodules_at
from mergeops.apps.render.rendered import Gap, fingerprint_of
from mergeops.apps.targets import OpaqueSource, Pin, Source, pinned_source
from mergeops.apps.tree import Tree, from_root
from mergeops.core.resources import dig
from mergeops.integrations.flux.render.artifacts import Artifact, Repository, artifact_of
from mergeops.integrations.flux.render.fields import FIELDS, unknown_field_gaps
from mergeops.integrations.flux.render.folders import folder_source
from mergeops.integrations.flux.render.objects import FluxObjects, Reference, foresee, mentions_in
from mergeops.integrations.flux.render.referents import Referent, pick
from mergeops.integrations.flux.render.source import FetchedFluxSource, FluxSource
from mergeops.integrations.flux.render.substitution import variables_of
from mergeops.integrations.flux.render.written_objects import IGNORE_FILE
from mergeops.repo.snapshot import is_within

NO_SUCH_PATH = "is not in this repository."
# A change to any other field does nothing to objects that are rendered elsewhere.
SHAPING_FIELDS = sorted({field.partition(".")[0] for field in FIELDS["Kustomization"].modelled})


class KustomizationReader:
    def __init__(self, tree: Tree, kustomization: Declaration, objects: FluxObjects) -> None:
        self._tree, self._objects, self._lookup = tree, objects, objects.lookup_for(kustomization)
        spec, namespace = kustomization.body.get("spec"), text_at(kustomization.body, "metadata", "namespace")
        self._spec, self._namespace, self._path = spec, namespace, from_root(dig(spec, "path"))
        self._shaping = json.dumps({key: dig(spec, key) for key in SHAPING_FIELDS})
        self._variables = variables_of(
            dig(spec, "postBuild"), lambda kind, name: self._lookup.find(kind, name, namespace)
        )

        self._artifact = artifact_of(dig(spec, "sourceRef"), namespace, self._lookup.find, objects.repository)
        self._gaps = (*unknown_field_gaps("Kustomization", kustomization.name, spec), *self._artifact.gaps)
        self._folder = (
            None if self._artifact.place == "elsewhere" else folder_source(tree, kustomization, self._artifact)
        )
        self._inputs = inputs_of(tree, self._folder) if self._folder else frozenset()

        self._chart_sources: list[Referent] = []
        mentions = mentions_in(tree, self._inputs, self._folder.overrides if self._folder else self._shaping)
        self._release_inputs = foresee(tree, mentions, self._variables, self._look_up, objects.repository)

    def sources(self) -> DeclaredSources:
        needed, foreign = {self._path, *self._inputs}, self._artifact.foreign
        if not self._folder or any(is_within(path, folder) for path in needed for folder, _ in foreign):
            return self._from_elsewhere(needed)
        return self._from_here(self._folder)

    def _from_here(self, source: FluxSource) -> DeclaredSources:
        left_out = (path for path in self._inputs if path in self._tree.files and not source.artifact.holds(path))
        source = replace(
            source, left_out=frozenset(left_out), variables=self._variables, release_inputs=self._release_inputs
        )
        source = replace(source, gaps=(*self._gaps, *_partly_unseen(source)))
        if any(_is_in_generated(source, folder) for folder, _ in self._artifact.foreign):
            source = replace(source, when_fetched=self._fetched(replace(self._artifact, place="here")))
        pin = self._own_pin()
        if not pin and (charts := _pinned_here(self._chart_sources, self._objects.repository)):
            pin = _pin(charts, replace(source, release_inputs=replace(self._release_inputs, reads_pins=True)))
        ignore_files = (posixpath.join(folder, IGNORE_FILE) for folder, _ in self._objects.repository.ignore_files)
        return DeclaredSources((source,), source.folder, frozenset({*self._lookup.files, *ignore_files}), pin)

    def _from_elsewhere(self, needed: set[str]) -> DeclaredSources:
        artifact = replace(self._artifact, place="here") if self._folder else self._artifact
        unseen = replace(_unseen(artifact, self._path, needed), digest=fingerprint_of(self._shaping, self._variables))
        if unseen.cause == "remote" and artifact.origin:
            unseen = replace(unseen, when_fetched=self._fetched(artifact))
        pin = self._own_pin() if artifact.place == "here" else None
        return DeclaredSources((unseen,), files=frozenset(self._lookup.files), pin=pin)

    def _own_pin(self) -> Pin | None:
        artifact = self._artifact
        return _pin([artifact], pinned_source(self._fetched(artifact.at_pin))) if artifact.has_pin else None

    def _fetched(self, artifact: Artifact) -> FetchedFluxSource:
        tree, reference = self._tree, dig(self._spec, "sourceRef")
        inputs = {*self._inputs, *submodules_at(tree, self._path, is_whole=True)} if artifact.place == "here" else set()
        inputs.update(*(tree.under(each.from_path) for each in artifact.includes if each.artifact.place == "here"))
        # A HelmRelease among fetched files often takes its chart from the same source.
        kind, name = str(dig(reference, "kind")), str(dig(reference, "name"))
        same_source = self._lookup.find(kind, name, text_at(reference, "namespace") or self._namespace)
        release_inputs = replace(
            self._release_inputs,
            referents=(*self._release_inputs.referents, *filter(None, [same_source])),
            repository=self._objects.repository,
            reads_pins=artifact.place == "other revision",
        )
        return FetchedFluxSource(
            self._shaping, artifact, self._variables, release_inputs, self._gaps, frozenset(inputs)
        )

    def _look_up(self, reference: Reference) -> list[Referent]:
        """What the Kustomization deploys itself needs no looking up."""
        holders = self._objects.written.holders(reference.kind, reference.name)
        own = [each for each in holders if each.path in self._inputs]
        found = [] if own else self._lookup.candidates(*reference)
        self._chart_sources += filter(None, (*found, *(each.referent for each in own)))
        return found


def _is_in_generated(source: FluxSource, folder: str) -> bool:
    """With no kustomization, Flux takes all that lies below the path."""
    return source.resources != (source.folder,) and is_within(folder, source.folder)


def _pinned_here(sources: list[Referent], repository: Repository) -> list[Artifact]:
    in_git = (each for each in dict.fromkeys(sources) if each.kind == "GitRepository")
    artifacts = (
        artifact_of({"kind": each.kind, "name": each.name}, None, partial(pick, [each]), repository) for each in in_git
    )
    return [each for each in artifacts if each.has_pin and each.place != "elsewhere"]


def _pin(artifacts: list[Artifact], source: Source) -> Pin:
    revisions = ", ".join(each.origin.revision for each in artifacts if each.origin)
    return Pin(revisions, all(each.is_pinned for each in artifacts), (source,))


def _unseen(artifact: Artifact, path: str, needed: set[str]) -> OpaqueSource:
    if artifact.place == "elsewhere":
        return OpaqueSource(
            f"Its source, {artifact.label}, is {artifact.address}, which is not this repository.", cause="remote"
        )
    for folder, field in artifact.foreign:
        if any(is_within(each, folder) for each in needed):
            return OpaqueSource(_filled_from_elsewhere(artifact, folder, field), cause="remote")
    return OpaqueSource(
        f"Its path, ./{path}, {NO_SUCH_PATH} Correct it, or review it where {artifact.label} has it."
        + (" A bucket is never read." if artifact.label.startswith("Bucket ") else ""),
        cause="limit" if artifact.place == "here" else "remote",
    )


def _partly_unseen(source: FluxSource) -> Iterator[Gap]:
    artifact = source.artifact
    applied_to_it = fingerprint_of(artifact.address, source.folder, source.overrides, source.variables)
    if artifact.is_pinned:
        yield Gap(
            f"{artifact.label} is {artifact.address}, and this commit's files were rendered in its place. "
            "Compare the two yourself, or let it follow a branch.",
            cause="remote",
            fingerprint=applied_to_it,
            is_pin=True,
        )
    for folder, field in artifact.foreign:
        if _is_in_generated(source, folder):
            reason = _filled_from_elsewhere(artifact, folder, field)
            yield Gap(reason, cause="remote", fingerprint=fingerprint_of(applied_to_it, folder))


def _filled_from_elsewhere(artifact: Artifact, folder: str, field: str) -> str:
    return f"By `{field}`, {artifact.label} fills {folder} from another repository."
