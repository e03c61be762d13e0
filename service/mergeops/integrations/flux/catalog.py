"""Makes a target of each Flux Kustomization: what it is rendered from, and what of that cannot be seen."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from mergeops.apps.catalog.declarations import Declaration, DeclaredSources, text_at
from mergeops.apps.catalog.finder import Finder
from mergeops.apps.catalog.nodes import TargetNode
from mergeops.apps.inputs import inputs_of
from mergeops.apps.render.rendered import Gap, fingerprint_of
from mergeops.apps.targets import NO_ENVIRONMENT, Controller, OpaqueSource, Target
from mergeops.apps.tree import Tree, from_root
from mergeops.core.resources import dig
from mergeops.integrations.flux.render.artifacts import Artifact, artifact_of
from mergeops.integrations.flux.render.fields import FIELDS, unknown_field_gaps
from mergeops.integrations.flux.render.folders import folder_source
from mergeops.integrations.flux.render.objects import FluxObjects, Reference, foresee, release_documents
from mergeops.integrations.flux.render.referents import Referent
from mergeops.integrations.flux.render.source import FluxSource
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
    if not source or any(is_within(path, folder) for path in needed for folder, _ in artifact.foreign):
        unseen = _unseen(artifact, from_root(dig(spec, "path")), needed)
        unseen = replace(unseen, digest=fingerprint_of([dig(spec, key) for key in SHAPING_FIELDS], variables))
        return DeclaredSources((unseen,), files=frozenset(lookup.files))

    def look_up(reference: Reference) -> list[Referent]:
        is_own = any(each.path in inputs for each in objects.written.holders(reference.kind, reference.name))
        return [] if is_own else lookup.candidates(*reference)

    documents = release_documents(tree, inputs, source.overrides)
    source = replace(
        source,
        left_out=frozenset(path for path in inputs if path in tree.files and not source.artifact.holds(path)),
        variables=variables,
        release_inputs=foresee(tree, documents, variables, look_up, objects.repository),
    )
    gaps = (*unknown_field_gaps("Kustomization", kustomization.name, spec), *artifact.gaps, *_partly_unseen(source))
    ignore_files = (posixpath.join(folder, IGNORE_FILE) for folder, _ in objects.repository.ignore_files)
    return DeclaredSources((replace(source, gaps=gaps),), source.folder, frozenset({*lookup.files, *ignore_files}))


def _unseen(artifact: Artifact, path: str, needed: set[str]) -> OpaqueSource:
    if artifact.place == "elsewhere":
        return OpaqueSource(
            f"Its source, {artifact.label}, is {artifact.address}, which is not this repository and was not fetched. "
            "Review it there.",
            cause="remote",
        )
    for folder, field in artifact.foreign:
        if any(is_within(each, folder) for each in needed):
            return OpaqueSource(_filled_from_elsewhere(artifact, folder, field), cause="remote")
    return OpaqueSource(
        f"Its path, ./{path}, {NO_SUCH_PATH} Correct it, or review it where {artifact.label} has it.",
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
        )
    is_generated = source.resources != (source.folder,)
    for folder, field in artifact.foreign:
        if is_generated and is_within(folder, source.folder):
            reason = _filled_from_elsewhere(artifact, folder, field)
            yield Gap(reason, cause="remote", fingerprint=fingerprint_of(applied_to_it, folder))


def _filled_from_elsewhere(artifact: Artifact, folder: str, field: str) -> str:
    return (
        f"By `{field}`, {artifact.label} fills {folder} from another repository, which was not fetched. "
        "Review it there."
    )
