"""The catalog as people are shown it. This is the JSON that `mergeops apps` prints."""

from pydantic import BaseModel

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.targets import Delivery, OpaqueSource, Target, target_label


class ListedTarget(BaseModel):
    app: str
    environment: str
    production: bool
    cluster: str | None
    namespace: str | None
    delivery: Delivery
    reason: str
    """Why it is this app in this environment."""
    owners: list[str]
    """What deploys it, from the first file down to its own Application or Kustomization."""
    defined_by: list[str]
    """The files that declare or imply it, its own first."""
    files: list[str]
    """The files that it is rendered from."""
    problems: list[str]
    """What is known, without rendering it, to stand in the way of a full review."""

    @property
    def label(self) -> str:
        return target_label(self.app, self.environment, self.cluster)


class Orphan(BaseModel):
    path: str
    reason: str


class AppList(BaseModel):
    targets: list[ListedTarget]
    orphans: list[Orphan]
    notes: list[str]


def listed_target(catalog: Catalog, target: Target) -> ListedTarget:
    root = [target, *catalog.owners_of(target)][-1]
    chain = [target.key[0], *(each for each in target.key[1:] if _is_owner(each))] if target.controller else []
    opaque = (each for each in target.sources if isinstance(each, OpaqueSource) and not each.when_fetched)
    problems = [target.conflict, *(each.reason for each in opaque if not each.is_pin)]
    if tool := catalog.wrapping_tool(target):
        problems.append(f"It seems to be deployed through {tool}, whose environments and values are not known.")
    return ListedTarget(
        app=target.app,
        environment=target.environment,
        production=catalog.environments.is_production(target.environment),
        cluster=target.cluster,
        namespace=target.namespace,
        delivery=target.delivery,
        reason=target.named_because,
        owners=chain,
        defined_by=list(dict.fromkeys(filter(None, (target.home or root.key[0], *sorted(target.defined_by))))),
        files=sorted(catalog.existing_inputs(target)),
        problems=list(filter(None, problems)),
    )


def listed_orphans(catalog: Catalog) -> list[Orphan]:
    reasons = {path: each.reason for path, each in catalog.orphans.homes.items()}
    reasons |= {catalog.by_key[key].home: reason for key, reason in catalog.leftovers.items()}
    return [Orphan(path=path, reason=reason) for path, reason in sorted(reasons.items())]


def _is_owner(link: str) -> bool:
    return link.startswith(("Application/", "ApplicationSet/", "Kustomization/"))
