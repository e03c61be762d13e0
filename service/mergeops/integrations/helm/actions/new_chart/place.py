"""Where a new chart goes."""

import posixpath
from collections import Counter

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.charts import metadata
from mergeops.apps.edit.paths import real_path
from mergeops.apps.tree import ancestors
from mergeops.core.errors import InputError


def chart_folder(catalog: Catalog, name: str, asked: str | None) -> str:
    """A folder that holds nothing yet, and lies in no other chart."""
    wanted = asked.rstrip("/") if asked else _usual_folder(catalog, name)
    folder = posixpath.dirname(real_path(catalog.tree, f"{wanted}/Chart.yaml"))
    if catalog.tree.under(folder):
        raise InputError(f"{folder or 'The root'} holds files already. Edit those, or give another `path`.")
    if (outer := next((each for each in ancestors(folder) if each in catalog.layout.charts), None)) is not None:
        raise InputError(f"{folder} would be part of the chart in {outer or 'the root'}. Give another `path`.")
    return folder


def _usual_folder(catalog: Catalog, name: str) -> str:
    """As most charts lie: beside `apps/api/chart` that is `apps/NAME/chart`."""
    layout, folders = catalog.layout, Counter[str]()
    for folder in sorted(layout.charts):
        if layout.is_not_deployed(f"{folder}/") or not layout.charts.isdisjoint(ancestors(folder)):
            continue
        parts, own = folder.split("/"), metadata(catalog.tree, posixpath.join(folder, "Chart.yaml")).get("name")
        named = [name if each == own else each for each in parts] if own in parts else [*parts[:-1], name]
        folders["/".join(named)] += 1
    return folders.most_common(1)[0][0] if folders else f"charts/{name}"
