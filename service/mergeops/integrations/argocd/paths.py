"""The folders and values files that an Application names in this repository must be there."""

import posixpath
from collections.abc import Iterator

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.comparison import Comparison, TargetChange
from mergeops.apps.own_repository import origin_name, repository_name
from mergeops.apps.targets import OpaqueSource
from mergeops.apps.trace import Tracer
from mergeops.apps.tree import from_root
from mergeops.contracts.node import Node
from mergeops.contracts.paths import NamedPath, missing_path
from mergeops.contracts.references import MISSING_PATH
from mergeops.contracts.rule import PlacedViolation, warning
from mergeops.integrations.argocd.coverage import newly_left_out
from mergeops.integrations.argocd.render.addresses import sources_in
from mergeops.integrations.argocd.render.caveats import revision_of


def missing_paths(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    base, head, after = comparison.base, comparison.head, target.after
    declaration = head.declaration_of(after) if after and after.delivery == "argocd" else None
    # A rendering that fails has a finding of its own.
    if not after or not declaration or declaration.kind != "Application" or target.now.error:
        return
    earlier = base.declaration_of(target.before) if target.before else None
    old = list(_named_paths(earlier)) if earlier else []
    # An address under which something was found is taken to be this repository's.
    ours = {repository for repository, named in old if named.path and named.is_in(base.tree)}
    is_all_rendered = not any(isinstance(each, OpaqueSource) for each in after.sources)
    for repository, named in _named_paths(declaration):
        was_named = (repository, named) in old
        if named.is_in(head.tree) or (was_named and not named.is_in(base.tree)):
            continue
        is_here = repository == origin_name(head.tree)
        if is_here or repository in ours or (is_all_rendered and named.is_folder):
            effect = "Argo CD will not sync it."
            yield missing_path(declaration, named, effect, head.tree, tracer, is_certain=is_here and not was_named)


def missing_cluster_folders(comparison: Comparison, target: TargetChange, tracer: Tracer) -> Iterator[PlacedViolation]:
    """For a folder that an edit to an ApplicationSet names. Git does not show whether its cluster is registered."""
    for change, application, path in newly_left_out(comparison, target):
        if change.before and (cause := tracer.mentioning(posixpath.basename(path))) and cause.side == "head":
            message = (
                f"The Application {application.body['metadata']['name']} needs the folder `{path}`, which is not in "
                "this repository. If its cluster is registered, Argo CD will not sync it."
            )
            yield PlacedViolation(warning(MISSING_PATH, (), message, "medium"), change.resource, cause)


def _named_paths(application: Declaration) -> Iterator[tuple[str, NamedPath]]:
    """Each with the name of its repository. What another revision holds is not known."""
    sources = [Node(each) for each in sources_in(application.body)]
    following = [each for each in sources if not revision_of(each.at("targetRevision").value) and not each.at("chart")]
    lenders = {f"${each.at('ref').text}": each for each in following if each.at("ref")}
    for source in following:
        url, path = source.at("repoURL").text, source.at("path")
        if path and not path.is_placeholder and not url.startswith("oci:"):
            yield repository_name(url), NamedPath(from_root(path.text), path.text, is_folder=True)
    for helm in (each.at("helm") for each in sources if not each.at("helm", "ignoreMissingValueFiles").is_true):
        for written in helm.at("valueFiles").texts:
            lender, _, file = written.partition("/")
            if lender in lenders and set(file).isdisjoint("$*?[{"):
                repository = repository_name(lenders[lender].at("repoURL").text)
                yield repository, NamedPath(from_root(file), file, is_folder=False)
