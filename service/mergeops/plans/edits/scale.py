"""Sets how many replicas an app runs in one environment."""

from functools import partial
from typing import Literal

from pydantic import Field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.edit.choice import Subject
from mergeops.apps.edit.clusters import on_every_cluster
from mergeops.apps.edit.scaling import scale
from mergeops.contracts.action import Edited, GitAction

MAX_REPLICAS = 10_000


class Scale(GitAction):
    """Set an app's replica count in git, for one environment alone."""

    op: Literal["scale"] = "scale"
    app: str
    """An app, a workload in one, or `APP/WORKLOAD`."""
    environment: str | None = None
    """`ENV` or `CLUSTER/ENV`. Needed if the app is in several."""
    replicas: int = Field(ge=0, le=MAX_REPLICAS)

    def describe(self) -> str:
        return f"Scale {self.app} to {self.replicas}" + (f" in {self.environment}" if self.environment else "")

    def edit(self, catalog: Catalog) -> Edited:
        subjects = Subject.find(catalog, self.app, self.environment)
        draft = on_every_cluster(catalog, subjects, partial(scale, replicas=self.replicas))
        return Edited(dict(draft.files), list(draft.warnings))
