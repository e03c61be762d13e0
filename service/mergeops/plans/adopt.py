"""The op that writes live values into git. It holds the values, so what is approved does not depend on the cluster."""

from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from mergeops.apps.catalog.catalog import Catalog
from mergeops.apps.catalog.lookup import find_target
from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.goals.absence import without_object
from mergeops.apps.edit.goals.count import Count
from mergeops.apps.edit.goals.field import FieldValue
from mergeops.apps.edit.goals.image import with_image
from mergeops.apps.edit.images import Image
from mergeops.apps.edit.workload_fields import Slot, image_slots
from mergeops.apps.fields import Selector, Steps
from mergeops.contracts.action import Edited, GitAction
from mergeops.core.errors import InputError
from mergeops.core.wording import listed


class LiveValue(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    kind: str
    name: str
    namespace: str | None = None
    path: list[str | int | dict[str, str | int]] = []
    """Keys, indexes, and list items such as `{name: app}`. With none, the whole object is taken out."""
    value: JsonValue = None
    """Null takes the field out."""

    @property
    def steps(self) -> Steps:
        return tuple(
            Selector(*next(iter(each.items()), ("", ""))) if isinstance(each, dict) else each for each in self.path
        )


class Adopt(GitAction):
    """Edit an app's files so that its objects render with these values, for one environment alone."""

    op: Literal["adopt"] = "adopt"
    app: str
    environment: str | None = None
    values: list[LiveValue] = Field(min_length=1, max_length=200)

    def describe(self) -> str:
        objects = listed((f"{each.kind}/{each.name}" for each in self.values), 3)
        return f"Adopt the live {objects} into {self.app}" + (f" in {self.environment}" if self.environment else "")

    def edit(self, catalog: Catalog) -> Edited:
        target = find_target(catalog, self.app, self.environment)
        if target.pin:
            raise InputError(f"{target.label} is pinned to {target.pin.revision}, so no edit here would reach it.")
        draft = Draft.of(catalog, target)
        for each in self.values:
            draft = _with_value(draft, each)
        files: dict[str, bytes | None] = dict(draft.files)
        emptied = dict.fromkeys(path for path, content in files.items() if not content)
        # A kustomization may still list an empty file.
        if emptied and not catalog.rendered_with(target, files | emptied).error:
            files |= emptied
        return Edited(files, list(draft.warnings))


def _with_value(draft: Draft, live: LiveValue) -> Draft:
    named = (each for each in draft.rendered.resources if (each.kind, each.name) == (live.kind, live.name))
    if not (resource := next((each for each in named if each.namespace in (None, live.namespace)), None)):
        raise InputError(f"{draft.target.label} has no {live.kind}/{live.name}.")
    if not live.path:
        return without_object(draft, resource)
    slot = Slot(resource, live.steps, resource.name)
    # Images and replicas have goals of their own, which know Kustomize's entries and the charts' conventions.
    with suppress(InputError):
        if slot.steps == ("spec", "replicas") and isinstance(live.value, int):
            return draft.meeting(Count(slot, live.value))
        for each in image_slots(draft.rendered, "") if isinstance(live.value, str) else ():
            if (each.resource.identity, each.steps) == (resource.identity, slot.steps):
                edited = with_image(draft, each, Image.requested(str(live.value)), is_alone=True)
                if (now := slot.within(edited.rendered)) and now.value == live.value:
                    return edited
    return draft.meeting(FieldValue(slot, live.value))
