"""A Kustomization's `path` must be a folder of its source."""

from collections.abc import Iterator

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.targets import OpaqueSource, Target
from mergeops.apps.trace import Tracer
from mergeops.apps.tree import from_root
from mergeops.contracts.node import Node
from mergeops.contracts.paths import NamedPath, missing_path
from mergeops.contracts.rule import PlacedViolation
from mergeops.integrations.flux.render.kustomizations import NO_SUCH_PATH
from mergeops.integrations.flux.render.source import FluxSource


def missing_folder(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    after = target.after
    declaration = comparison.head.declaration_of(after) if after and after.delivery == "flux" else None
    if not after or not declaration or not any(isinstance(each, OpaqueSource) for each in after.sources):
        return
    if target.now.fetched:
        return  # Its folder has been looked for where it really is.
    spec = Node(declaration.body).at("spec")
    before = target.before or _declared_alike(declaration, comparison.base)
    earlier = comparison.base.declaration_of(before) if before else None
    old_spec = Node(earlier.body if earlier else None).at("spec")
    is_same_path = old_spec.at("path").text == spec.at("path").text
    had_folder = bool(before) and not any(isinstance(each, OpaqueSource) for each in (before.sources if before else ()))
    # A source that is not known to be this repository is taken to be, if the earlier path was found here.
    unseen = _without_folder(after)
    is_here = bool(unseen and unseen.cause == "limit")
    is_same_source = old_spec.at("sourceRef").value == spec.at("sourceRef").value and (unseen or not is_same_path)
    old_path = from_root(old_spec.at("path").text)
    root = _root_of_artifact(before, old_path)
    was_here = had_folder and is_same_source and root + old_path in comparison.base.tree.folders
    if not spec.at("path").is_placeholder and (was_here or (is_here and not is_same_path)):
        named = NamedPath(root + from_root(spec.at("path").text), spec.at("path").text, is_folder=True)
        if not named.is_in(tree := comparison.head.tree):
            effect = "Flux will not reconcile it."
            yield missing_path(declaration, named, effect, tree, tracer, is_certain=is_here and not is_same_path)


def _root_of_artifact(target: Target | None, path: str) -> str:
    """An artifact that a pipeline packs may start below the repository's root. This ends in `/` if it does."""
    folders = (each.folder for each in (target.sources if target else ()) if isinstance(each, FluxSource))
    return next((each.removesuffix(path) for each in folders if path and each.endswith(f"/{path}")), "")


def _declared_alike(declaration: Declaration, base: Catalog) -> Target | None:
    """A Kustomization that stops deploying its own file gets another owner, and so looks like a new target."""
    earlier = ((each, base.declaration_of(each)) for each in base.targets if each.home == declaration.home)
    return next((target for target, each in earlier if each and each.reference == declaration.reference), None)


def _without_folder(target: Target) -> OpaqueSource | None:
    return next(
        (each for each in target.sources if isinstance(each, OpaqueSource) and NO_SUCH_PATH in each.reason), None
    )
