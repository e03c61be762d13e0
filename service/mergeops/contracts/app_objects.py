"""The base of the ops that write Kubernetes objects into an app's own files."""

from abc import abstractmethod
from typing import Annotated

from pydantic import Field

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.edit.draft import Draft
from mergeops.contracts.action import Edited, GitAction

ObjectName = Annotated[str, Field(pattern=r"^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$", max_length=253)]


class AppObjectsAction(GitAction):
    app: str
    """The app that is to hold it. It is deployed with that app, to its namespace."""
    environment: str | None = None
    """`ENV` or `CLUSTER/ENV`. Needed if the app is in several."""

    @property
    def place(self) -> str:
        return self.app + (f" in {self.environment}" if self.environment else "")

    def edit(self, catalog: Catalog) -> Edited:
        draft = self.written(Draft.of(catalog, find_target(catalog, self.app, self.environment)))
        return Edited(dict(draft.files), list(draft.warnings))

    @abstractmethod
    def written(self, draft: Draft) -> Draft:
        """Use `apps.edit.objects`."""
