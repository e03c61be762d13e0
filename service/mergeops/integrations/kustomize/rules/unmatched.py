"""Finds patches and images that match nothing. Kustomize passes over both without a word."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from mergeops.apps.comparison import TargetChange
from mergeops.apps.diff import ResourceChange
from mergeops.apps.edit.images import Image
from mergeops.apps.key_lines import with_key_renamed
from mergeops.apps.source_lines import Row
from mergeops.apps.trace import Cause, Tracer
from mergeops.contracts.edit_rule import EditedSetting, IdleEdit
from mergeops.core.caching import cached_property
from mergeops.core.resources import Resource, dig, leaves
from mergeops.core.severity import Severity
from mergeops.core.spelling import mistyped, similar
from mergeops.integrations.kustomize.rules.builds import PATCH_LISTS, Build, Entry
from mergeops.integrations.kustomize.rules.probes import is_image_unmatched, unmatched_patches

UNMATCHED_PATCH = "effect/unmatched-patch"
UNMATCHED_IMAGE = "effect/unmatched-image"


class EntryEdits:
    """The patches and images of one build that a change edits, or takes the match away from."""

    def __init__(self, target: TargetChange, tracer: Tracer, old: Build | None, new: Build) -> None:
        self._target, self._tracer, self._old, self._new = target, tracer, old, new

    def settings(self) -> Iterator[EditedSetting]:
        for entry in (each for each in self._new.entries(*PATCH_LISTS) if dig(each.body, "target")):
            if not self._unchanged(entry):
                yield EditedSetting(self._identity(entry), partial(self._edited_patch, entry))
            elif self._renamed_or_removed:
                yield EditedSetting(object(), partial(self._stranded_patch, entry))
        for entry in self._new.entries("images"):
            if not self._unchanged(entry):
                yield EditedSetting(self._identity(entry), partial(self._edited_image, entry))
            elif self._target.changes:
                yield EditedSetting(object(), partial(self._stranded_image, entry))

    def _unchanged(self, entry: Entry) -> Entry | None:
        """The same entry in the old build."""
        earlier = self._old.entries(entry.section) if self._old else ()
        same = next((each for each in earlier if (each.holder, each.body) == (entry.holder, entry.body)), None)
        return None if entry.section != "images" and entry.file in self._target.paths else same

    def _identity(self, entry: Entry) -> tuple[str, str]:
        holder = self._target.target.home if entry.holder.startswith(":") else entry.holder
        return holder, json.dumps(entry.body, sort_keys=True)

    def _edited_patch(self, entry: Entry) -> IdleEdit | None:
        selector = entry.body["target"]
        if self._plainly_applies(entry) or entry not in self._unmatched:
            return None
        key, meant = _meant_selector(selector, self._target.now.resources)
        cause = self._edited_line(entry, key, str(dig(selector, key)))
        if not cause:
            return None
        message = f"No object matches this patch's target, {_described(selector)}, so it does nothing."
        message += f" Did you mean `{key}: {meant}`?" if meant else ""
        is_on_line = meant and cause.row.line.key == key
        suggestion = with_key_renamed(cause.row, str(selector[key]), str(meant)) if is_on_line else None
        label = f"{dig(selector, 'kind') or '*'}/{dig(selector, 'name') or '*'}"
        return IdleEdit(UNMATCHED_PATCH, self._severity(entry, meant), message, label, cause, suggestion)

    def _plainly_applies(self, entry: Entry) -> bool:
        """Whether only the patch's content is edited, and the object that it names changes. That needs no probe."""
        selector, earlier = entry.body["target"], self._old.entries(entry.section) if self._old else ()
        changed = {(each.resource.kind, each.resource.name) for each in self._target.changes if each.fields}
        is_same_target = any(dig(each.body, "target") == selector for each in earlier)
        return is_same_target and (dig(selector, "kind"), dig(selector, "name")) in changed

    def _stranded_patch(self, entry: Entry) -> IdleEdit | None:
        selector = entry.body["target"]
        changes = [each for each in self._renamed_or_removed if _may_select(selector, each.resource)]
        if not changes or entry not in self._unmatched or self._unchanged(entry) in self._unmatched_before:
            return None
        lost = changes[0]
        added = [each for each in self._target.changes if each.kind == "added"]
        heirs = [each for each in added if each.resource.kind == lost.resource.kind]
        heirs += [each for each in added if each.resource.name == lost.resource.name]
        change = lost if lost.after or not heirs else heirs[0]
        steps = next((each.steps for each in change.fields if each.steps[0] in ("metadata", "apiVersion")), ())
        message = (
            f"The patch for {_described(selector)} in {self._identity(entry)[0]} no longer matches any object, "
            "so what it set is lost."
        )
        # What is left of an object that was removed does no harm.
        severity: Severity = "medium" if change.after else "low"
        cause = self._tracer.cause(change, steps, is_important=True)
        return IdleEdit(UNMATCHED_PATCH, severity, message, lost.resource.label, cause)

    @cached_property
    def _renamed_or_removed(self) -> list[ResourceChange]:
        """The changes that may take an object out of a patch's selection."""
        return [
            change
            for change in self._target.changes
            if change.kind == "removed" or any(each.steps[0] in ("metadata", "apiVersion") for each in change.fields)
        ]

    @cached_property
    def _unmatched(self) -> list[Entry]:
        return unmatched_patches(self._new)

    @cached_property
    def _unmatched_before(self) -> list[Entry]:
        return unmatched_patches(self._old) if self._old else []

    def _edited_image(self, entry: Entry) -> IdleEdit | None:
        name = str(entry.image.get("name"))
        if not self._is_image_idle(entry):
            return None
        meant = _meant_image(name, self._image_names)
        if not (cause := self._edited_line(entry, "name", name)):
            return None
        message = f"No container has the image `{name}`, so this entry does nothing."
        message += f" Did you mean `{meant}`?" if meant else ""
        suggestion = with_key_renamed(cause.row, name, meant) if meant and cause.row.line.key == "name" else None
        return IdleEdit(UNMATCHED_IMAGE, self._severity(entry, meant), message, f"Image/{name}", cause, suggestion)

    def _stranded_image(self, entry: Entry) -> IdleEdit | None:
        if not _is_applied(entry, _images(self._target.was.resources)) or not self._is_image_idle(entry):
            return None
        name = str(entry.image.get("name"))
        message = f"The entry for the image `{name}` in {self._identity(entry)[0]} no longer matches any container."
        for change in self._target.changes:
            for field in change.fields:
                if field.steps[-1] == "image" and field.after and _is_applied(entry, {str(field.before)}):
                    cause = self._tracer.cause(change, field.steps, is_important=True)
                    message += f" So {change.resource.label} runs `{field.after}`, and not what that entry says."
                    return IdleEdit(UNMATCHED_IMAGE, "medium", message, f"Image/{name}", cause)
        return None

    def _is_image_idle(self, entry: Entry) -> bool:
        if _is_applied(entry, _images(self._target.now.resources)):
            return False
        # An image that is written in a manifest was matched, even if a later patch replaces it or deletes its object.
        written = re.compile(rf"""image["']?: *["']?{re.escape(str(entry.image.get("name")))}(?![\w./-])""")
        if any("containers" in text and written.search(text) for _, text in self._new.texts()):
            return False
        return is_image_unmatched(self._new, entry)

    @cached_property
    def _image_names(self) -> set[str]:
        return {Image.parse(each).repository for each in _images(self._target.now.resources)}

    def _severity(self, entry: Entry, meant: str | None) -> Severity:
        """A new overlay often starts as a copy of another, with entries that nobody expects anything of."""
        is_new = not self._old or entry.holder not in self._old.holders
        return "low" if is_new and not meant else "medium"

    def _edited_line(self, entry: Entry, key: str, text: str) -> Cause | None:
        """The added line that has the text which is at fault, or else any in the entry or in its file."""
        files = self._target.paths if entry.holder.startswith(":") else [entry.holder]
        items = [item for file in files for item in self._tracer.lines_of(file).items_under(entry.section)]
        words = [str(value) for path, value in leaves(entry.body) if path != ("patch",)]
        words += [line.strip() for line in str(dig(entry.body, "patch") or "").split("\n")]
        rows = [row for item in items if _has_all(item, words) for row in item]
        at_fault = [row for row in rows if row.line.key == key and row.value == text and "patch" not in row.keys[-3:]]
        in_file = self._tracer.lines_of(entry.file).rows if entry.section != "images" and entry.file else []
        return self._tracer.first_added([*at_fault, *rows, *in_file])


def _has_all(rows: Sequence[Row], words: Sequence[str]) -> bool:
    """A line break or a quote may be written as an escape."""
    text = "\n".join(row.text for row in rows)
    return all(part in text for word in words if not word.startswith("#") for part in re.findall(r"[\w./-]{3,}", word))


def _described(selector: Any) -> str:
    return "`" + ", ".join(f"{path[-1]}: {value}" for path, value in leaves(selector) if path) + "`"


def _may_select(selector: Any, resource: Resource) -> bool:
    """A kind or a name may be a pattern, and a name may have gained a prefix since."""
    kind, name = (str(dig(selector, key) or "") for key in ("kind", "name"))
    is_kind = not kind.isalnum() or kind == resource.kind
    return is_kind and (not re.fullmatch(r"[\w-]+", name) or name in resource.name)


def _meant_selector(selector: dict[str, Any], resources: Sequence[Resource]) -> tuple[str, str | None]:
    """The key of a target that is most likely wrong, and what it should be."""
    kind, name = (str(selector.get(key) or "") for key in ("kind", "name"))
    of_kind = [each for each in resources if kind in ("", each.kind)]
    named = [each for each in of_kind if name in ("", each.name)]
    if not of_kind:
        namesakes = [each.kind for each in resources if each.name == name and dig(each.body, "spec", "template")]
        return "kind", mistyped(kind, {each.kind for each in resources}) or next(iter(namesakes), None)
    if not named:
        names = {each.name for each in of_kind}
        return "name", similar(name, names) or (min(names) if len(names) == 1 else None)
    group, _, version = str(named[0].body.get("apiVersion")).rpartition("/")
    for key, actual in (("group", group), ("version", version), ("namespace", named[0].namespace)):
        if selector.get(key) and selector[key] != actual:
            return key, actual or None
    return next((key for key in ("labelSelector", "annotationSelector", "namespace") if key in selector), "name"), None


def _images(resources: Sequence[Resource]) -> set[str]:
    objects = (each for each in resources if each.kind != "CustomResourceDefinition")
    return {str(value) for each in objects for path, value in leaves(each.body) if path[-1:] == ("image",)}


def _is_applied(entry: Entry, images: set[str]) -> bool:
    """Whether some image is just what the entry asks for."""
    wanted = entry.image
    name = wanted.get("newName") or Image.parse(str(wanted.get("name"))).repository
    tag, digest = str(wanted.get("newTag") or ""), wanted.get("digest") or ""
    same_name = (each for each in map(Image.parse, images) if each.repository == name)
    return any(tag.partition("@")[0] in ("", each.tag) and digest in ("", each.digest) for each in same_name)


def _meant_image(name: str, names: set[str]) -> str | None:
    """Also the same image in another registry, since Kustomize compares whole names."""
    namesakes = (each for each in sorted(names - {name}) if each.rpartition("/")[2] == name.rpartition("/")[2])
    return mistyped(name, names) or next(namesakes, None) or similar(name, names)
