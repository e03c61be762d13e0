"""Makes a target of each Flux Kustomization: what it is rendered from, and what of that cannot be seen."""

import json
import posixpath
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import partial
from typing import Any

from mergeops.apps.catalog.declarations import Declaration, DeclaredSources, text_at
from mergeops.apps.catalog.finder import Finder
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.inputs import inputs_of
from mergeops.apps.render.remote_files import submodules_at
from mergeops.apps.render.rendered import Gap, fingerprint_of
from mergeops.apps.targets import NO_ENVIRONMENT, Controller, OpaqueSource, Pin, Source, Target, pinned_source
from mergeops.apps.tree import Tree, from_root
from mergeops.core.resources import dig
from mergeops.integrations.flux.render.artifacts import Artifact, Repository, artifact_of
from mergeops.integrations.flux.render.fields import FIELDS, unknown_field_gaps
from mergeops.integrations.flux.render.folders import folder_source
from mergeops.integrations.flux.render.objects import FluxObjects, Reference, foresee, release_documents
from mergeops.integrations.flux.render.referents import Referent, pick
from mergeops.integrations.flux.render.source import FetchedFluxSource, FluxSource
from mergeops.integrations.flux.render.substitution import variables_of
from mergeops.integrations.flux.render.written_objects import IGNORE_FILE
from mergeops.repo.snapshot import is_within

NO_SUCH_PATH = "is not in this repository."
# A change to any other field does nothing to objects that are rendered elsewhere.
SHAPING_FIELDS = sorted({field.partition(".")[0] for field in FIELDS["Kustomization"].modelled})


class KustomizationFinder(Finder):
    def deployed_by(self, declarations: Sequence[Declaration]) -> list[TargetNode]:
        return [_node(self.tree, each, self.layout.shared(FluxObjects)) for each in declarations]


def _node(tree: Tree, kustomization: Declaration, objects: FluxObjects) -> TargetNode:
    spec = kustomization.body.get("spec")
    found = kustomization_sources(tree, kustomization, objects)
    kubeconfig = dig(spec, "kubeConfig")
    remote = text_at(kubeconfig, "secretRef", "name") or text_at(kubeconfig, "configMapRef", "name")
    controller = Controller(
        kustomization.name,
        text_at(kustomization.body, "metadata", "namespace"),
        auto_sync=True,
        destination=remote and remote.removesuffix("-kubeconfig"),
        pruning="never" if dig(spec, "prune") is False else "automatic",
        cascades=_cascades(spec),
    )
    target = Target(
        kustomization.name,
        NO_ENVIRONMENT,
        found.sources,
        namespace=text_at(spec, "targetNamespace"),
        delivery="flux",
        controller=controller,
        pin=found.pin,
        key=(kustomization.reference,),
        home=kustomization.home,
        defined_by=kustomization.files | found.files,
    )
    return TargetNode(target, found.folder, kustomization)


def _cascades(spec: Any) -> bool:
    """A suspended Kustomization deletes nothing. Otherwise `deletionPolicy` decides, and by default follows `prune`."""
    policy = dig(spec, "deletionPolicy") or "MirrorPrune"
    if dig(spec, "suspend") is True or policy == "Orphan":
        return False
    return policy != "MirrorPrune" or dig(spec, "prune") is not False


def kustomization_sources(tree: Tree, kustomization: Declaration, objects: FluxObjects) -> DeclaredSources:
    spec, namespace = kustomization.body.get("spec"), text_at(kustomization.body, "metadata", "namespace")
    lookup = objects.lookup_for(kustomization)
    artifact = artifact_of(dig(spec, "sourceRef"), namespace, lookup.find, objects.repository)
    variables = variables_of(dig(spec, "postBuild"), lambda kind, name: lookup.find(kind, name, namespace))

    source = None if artifact.place == "elsewhere" else folder_source(tree, kustomization, artifact)
    inputs = inputs_of(tree, source) if source else set()
    needed = {from_root(dig(spec, "path")), *inputs}
    gaps = (*unknown_field_gaps("Kustomization", kustomization.name, spec), *artifact.gaps)
    shaping = json.dumps({key: dig(spec, key) for key in SHAPING_FIELDS})
    chart_sources: list[Referent] = []

    def look_up(reference: Reference) -> list[Referent]:
        own = [each for each in objects.written.holders(reference.kind, reference.name) if each.path in inputs]
        found = [] if own else lookup.candidates(*reference)
        chart_sources.extend(filter(None, (*found, *(each.referent for each in own))))
        return found

    documents = release_documents(tree, inputs, source.overrides if source else shaping)
    release_inputs = foresee(tree, documents, variables, look_up, objects.repository)
    pinned_charts = _pinned_here(chart_sources, objects.repository)

    def fetched(origin: Artifact, own_files: Set[str]) -> FetchedFluxSource:
        # A HelmRelease among fetched files often takes its chart from the same source.
        reference = dig(spec, "sourceRef")
        own = lookup.find(
            str(dig(reference, "kind")), str(dig(reference, "name")), text_at(reference, "namespace") or namespace
        )
        referents = (*release_inputs.referents, *filter(None, [own]))
        for_releases = replace(release_inputs, referents=referents, repository=objects.repository)
        for_releases = replace(for_releases, reads_pins=origin.place == "other revision")
        included = (
            path for each in origin.includes if each.artifact.place == "here" for path in tree.under(each.from_path)
        )
        return FetchedFluxSource(shaping, origin, variables, for_releases, gaps, frozenset({*own_files, *included}))

    if not source or _reads_foreign_folder(source, needed):
        is_here = artifact.place == "here" or bool(source)
        unseen = _unseen(artifact, from_root(dig(spec, "path")), needed)
        unseen = replace(unseen, digest=fingerprint_of([dig(spec, key) for key in SHAPING_FIELDS], variables))
        if unseen.cause == "remote" and artifact.origin:
            own_files = (
                {*inputs, *submodules_at(tree, from_root(dig(spec, "path")), is_whole=True)} if is_here else set()
            )
            unseen = replace(
                unseen, when_fetched=fetched(replace(artifact, place="here") if is_here else artifact, own_files)
            )
        pin = _pin([artifact], pinned_source(fetched(artifact.at_pin, set()))) if is_here and artifact.has_pin else None
        return DeclaredSources((unseen,), files=frozenset(lookup.files), pin=pin)

    source = replace(
        source,
        left_out=frozenset(path for path in inputs if path in tree.files and not source.artifact.holds(path)),
        variables=variables,
        release_inputs=release_inputs,
    )
    source, pin = replace(source, gaps=(*gaps, *_partly_unseen(source))), None
    if any(_is_in_generated(source, folder) for folder, _ in artifact.foreign):
        own_files = {*inputs, *submodules_at(tree, source.folder, is_whole=True)}
        source = replace(source, when_fetched=fetched(replace(artifact, place="here"), own_files))
    if artifact.has_pin:
        pin = _pin([artifact], pinned_source(fetched(artifact.at_pin, set())))
    elif pinned_charts:
        pin = _pin(pinned_charts, replace(source, release_inputs=replace(release_inputs, reads_pins=True)))
    ignore_files = (posixpath.join(folder, IGNORE_FILE) for folder, _ in objects.repository.ignore_files)
    return DeclaredSources((source,), source.folder, frozenset({*lookup.files, *ignore_files}), pin)


def _reads_foreign_folder(source: FluxSource, needed: set[str]) -> bool:
    return any(is_within(path, folder) for path in needed for folder, _ in source.artifact.foreign)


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
