"""Sets the image that an app runs in one environment."""

from functools import partial
from typing import Literal

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.edit.choice import Subject
from mergeops.apps.edit.clusters import on_every_cluster
from mergeops.apps.edit.image_setting import set_image
from mergeops.apps.edit.images import Image
from mergeops.contracts.action import Edited, GitAction


class SetImage(GitAction):
    """Set an app's image in git, for one environment alone."""

    op: Literal["image.set"] = "image.set"
    app: str
    """An app, a workload in one, or `APP/WORKLOAD`."""
    environment: str | None = None
    """`ENV` or `CLUSTER/ENV`. Needed if the app is in several."""
    image: str
    """A tag (`1.4.2`), a digest (`sha256:…`), both (`1.4.2@sha256:…`), or a full reference."""
    container: str | None = None
    """`NAME` or `WORKLOAD/NAME`. Needed only if the app and the image leave it open."""

    def describe(self) -> str:
        subject = f"{self.app} ({self.container})" if self.container else self.app
        return f"Set the image of {subject} to {self.image}" + (f" in {self.environment}" if self.environment else "")

    def edit(self, catalog: Catalog) -> Edited:
        request = Image.requested(self.image)
        subjects = Subject.find(catalog, self.app, self.environment, self.container)
        draft = on_every_cluster(catalog, subjects, partial(set_image, request=request))
        return Edited(dict(draft.files), list(draft.warnings))
