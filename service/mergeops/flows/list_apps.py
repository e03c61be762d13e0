"""Lists a repository's targets, for the command line and for GitHub alike."""

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.config_use import unmatched_entries
from mergeops.apps.catalog.listing import AppList, listed_orphans, listed_target
from mergeops.apps.catalog.lookup import find_targets, targets_in
from mergeops.core import results
from mergeops.core.recent import Recent

# Sized by the number of paths.
_listings = Recent[AppList](max_entries=32, max_size=200_000)


def list_apps(catalog: Catalog, name: str | None = None, place: str | None = None) -> AppList:
    """All targets, or those of one app, or of one environment. Raises ChoiceNeededError if there are none such."""
    if name or not catalog.tree.is_as_committed or catalog.layout.live:
        return _listed(catalog, name, place)
    snapshot, fetcher, transients = catalog.tree.snapshot, catalog.fetcher, results.transients()
    commit = (snapshot.directory, snapshot.commit, snapshot.redactor.known, catalog.config.model_dump_json())
    key = (*commit, fetcher.own_address, fetcher.is_on, place)
    if not (listing := _listings.find(key)):
        listing = _listed(catalog, None, place)
        if results.transients() == transients:
            _listings.keep(key, listing, sum(len(each.files) + len(each.defined_by) for each in listing.targets))
    return listing


def _listed(catalog: Catalog, name: str | None, place: str | None) -> AppList:
    targets = find_targets(catalog, name, place, with_terraform=True) if name else targets_in(catalog, place)
    ordered = sorted(targets, key=lambda each: (each.app, each.environment, each.cluster or "", each.key))
    listing = AppList(
        targets=[listed_target(catalog, each) for each in ordered],
        orphans=[] if name or place else listed_orphans(catalog),
        notes=unmatched_entries(catalog),
    )
    return AppList.model_validate(catalog.tree.snapshot.redactor.json(listing.model_dump()))
