"""Lists a repository's targets, for the command line and for GitHub alike."""

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.config_use import unmatched_entries
from mergeops.apps.catalog.listing import AppList, listed_orphans, listed_target
from mergeops.apps.catalog.lookup import find_targets, targets_in


def list_apps(catalog: Catalog, name: str | None = None, place: str | None = None) -> AppList:
    """All targets, or those of one app, or of one environment. Raises ChoiceNeededError if there are none such."""
    targets = find_targets(catalog, name, place, with_terraform=True) if name else targets_in(catalog, place)
    ordered = sorted(targets, key=lambda each: (each.app, each.environment, each.cluster or "", each.key))
    listing = AppList(
        targets=[listed_target(catalog, each) for each in ordered],
        orphans=[] if name or place else listed_orphans(catalog),
        notes=unmatched_entries(catalog),
    )
    return AppList.model_validate(catalog.tree.snapshot.redactor.json(listing.model_dump()))
