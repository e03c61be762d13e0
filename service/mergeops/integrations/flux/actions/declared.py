"""A Flux object as this repository declares it, and the objects that git says it deploys."""

from collections.abc import Iterator
from dataclasses import dataclass

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import choices_among, targets_in
from mergeops.apps.targets import Target
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import Resource
from mergeops.integrations.flux.client import FLUX_NAMESPACE, Address, FluxObject
from mergeops.integrations.flux.render.releases import release_name
from mergeops.integrations.kubernetes.actions.ownership import controlled_targets


@dataclass(frozen=True)
class Declared:
    object: FluxObject
    target: Target
    """A Kustomization's own target. For any other kind, the target that holds it."""
    resources: list[Resource]
    """What it deploys, as far as that could be rendered."""
    is_complete: bool
    """Whether it deploys nothing but those."""


def find_declared(catalog: Catalog, address: Address, cluster: str | None, environment: str | None) -> Declared | None:
    """None if the repository does not declare it. Each cluster's folder often has an object of the same name."""
    targets = [
        each
        for each in controlled_targets(catalog, cluster)
        if not cluster or catalog.config.cluster_of(each.environment) in (None, cluster) or each.cluster == cluster
    ]
    if environment:
        named = targets_in(catalog, environment)
        targets = [each for each in targets if each in named]
    found = list(_declared_among(catalog, targets, address))
    if len(found) > 1:
        question = f"The repository declares {address} several times. Give the `environment` that you mean."
        raise ChoiceNeededError(question, choices_among(catalog, [each.target for each in found]))
    if environment and not found:
        where = f" of the cluster {cluster}" if cluster else ""
        raise InputError(f"The repository does not declare {address} in the environment {environment}{where}.")
    return found[0] if found else None


def declared_child(catalog: Catalog, parent: Declared, address: Address) -> Declared | None:
    """A Kustomization or a HelmRelease that `parent` deploys."""
    if address.kind == "Kustomization":
        targets = [each for each in catalog.targets if each.parent == parent.target.key]
    else:
        targets = [parent.target]
    return next(_declared_among(catalog, targets, address), None)


def _declared_among(catalog: Catalog, targets: list[Target], address: Address) -> Iterator[Declared]:
    for target in targets:
        if address.kind == "Kustomization":
            declaration = catalog.declaration_of(target)
            if declaration and target.delivery == "flux" and FluxObject(declaration.body).address == address:
                yield _kustomization(catalog, target, FluxObject(declaration.body))
        elif _mentions(catalog, target, address):
            for each in catalog.rendered(target).resources:
                is_flux = each.group.endswith(".toolkit.fluxcd.io")
                if is_flux and (each.kind, each.name, each.namespace or FLUX_NAMESPACE) == address:
                    yield _release_or_source(catalog, target, each)


def _mentions(catalog: Catalog, target: Target, address: Address) -> bool:
    """Spares rendering the whole repository. A prefix or a variable may make the name, so only the kind is sure."""
    return any(address.kind.encode() in catalog.tree.content(path) for path in catalog.existing_inputs(target))


def _kustomization(catalog: Catalog, target: Target, declared: FluxObject) -> Declared:
    rendered = catalog.rendered(target)
    objects = (each for each in rendered.resources if each.family == "kubernetes")
    own = [each for each in objects if each.identity not in rendered.installed_by]
    # A gap in one of its Helm releases is that HelmRelease's.
    is_complete = not rendered.error and all(gap.release for gap in rendered.omissions)
    return Declared(declared, target, own, is_complete)


def _release_or_source(catalog: Catalog, target: Target, resource: Resource) -> Declared:
    rendered = catalog.rendered(target)
    objects = (each for each in rendered.resources if each.family == "kubernetes")
    installed = [each for each in objects if rendered.installed_by.get(each.identity) == resource.identity]
    has_gap = any(gap.release in (None, release_name(resource)) for gap in rendered.gaps)
    is_complete = bool(installed) and not rendered.error and not has_gap
    metadata = resource.body["metadata"] | {"namespace": resource.namespace}
    return Declared(FluxObject(resource.body | {"metadata": metadata}), target, installed, is_complete)
