"""An Application as git declares it."""

from typing import Any

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.targets import HelmSource, KustomizeSource, ManifestSource, OpaqueSource, Source, Target
from mergeops.core.resources import leaves
from mergeops.integrations.argocd.client import Application
from mergeops.integrations.argocd.render.caveats import TAG_OR_COMMIT


def is_pinned(target: Target) -> bool:
    return bool(target.controller and TAG_OR_COMMIT.fullmatch(target.controller.revision or ""))


def follows_branch(target: Target) -> bool:
    """Whether a merge here moves what the Application deploys."""
    return not is_pinned(target) and any(map(_is_in_this_repository, target.sources))


def declares(catalog: Catalog, application: str) -> Target | None:
    deployed = (each for each in catalog.targets if each.delivery == "argocd")
    return next((each for each in deployed if each.controller and each.controller.name == application), None)


def declared_application(catalog: Catalog, target: Target) -> Application | None:
    declaration = catalog.declaration_of(target)
    return Application(declaration.body) if declaration and declaration.kind == "Application" else None


def has_spec_of(live: Application, declared: Application) -> bool:
    return _what_it_deploys(live) == _what_it_deploys(declared)


def _is_in_this_repository(source: Source) -> bool:
    match source:
        case HelmSource(chart, _, value_files):
            return isinstance(chart, str) or bool(value_files)
        case OpaqueSource(_, folder):
            return folder is not None
    return isinstance(source, KustomizeSource | ManifestSource)


def _what_it_deploys(app: Application) -> dict[Any, str]:
    """Argo CD drops empty values when it rewrites a spec."""
    spec = {"sources": app.sources, "project": app.project, "namespace": app.destination_namespace}
    return {path: str(value) for path, value in leaves(spec) if value}
