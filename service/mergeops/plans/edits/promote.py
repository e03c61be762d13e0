"""Gives one environment the version that another runs."""

from typing import Literal

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.edit.choice import Subject
from mergeops.apps.edit.promotion import promote
from mergeops.contracts.action import Edited, GitAction


class Promote(GitAction):
    """Carry an app's images, and its chart's version, from one environment to another. Nothing else is carried."""

    op: Literal["promote"] = "promote"
    app: str
    source: str
    """`ENV` or `CLUSTER/ENV`."""
    destination: str
    """`ENV` or `CLUSTER/ENV`."""

    def describe(self) -> str:
        return f"Promote {self.app} from {self.source} to {self.destination}"

    def edit(self, catalog: Catalog) -> Edited:
        sources, destinations = (Subject.find(catalog, self.app, each) for each in (self.source, self.destination))
        draft = promote(catalog, sources, destinations)
        return Edited(dict(draft.files), list(draft.warnings))
