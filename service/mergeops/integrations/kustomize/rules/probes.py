"""Asks Kustomize which patches and images of a build match something, by building it with marks in their place."""

import json
import re
from typing import Any

from mergeops.core.resources import dig
from mergeops.integrations.kustomize.rules.builds import PATCH_LISTS, Build, Entry, Holders

MARK = "mergeopsProbe"
DELETES_OBJECT = re.compile(r"""^["']?\$patch["']?: *["']?delete""", re.MULTILINE)


def unmatched_patches(build: Build) -> list[Entry]:
    """Before each patch goes one with the same `target` that marks what it selects. Empty if that cannot be told."""
    targeted = [each for each in build.entries(*PATCH_LISTS) if dig(each.body, "target")]
    holders: dict[str, dict[str, Any]] = {}
    for entry in build.entries(*PATCH_LISTS):
        content = holders.setdefault(entry.holder, {**build.holders[entry.holder]})
        if content[entry.section] is build.holders[entry.holder][entry.section]:
            content[entry.section] = []
        if entry in targeted:
            marking = [{"op": "add", "path": f"/{MARK}{targeted.index(entry)}", "value": True}]
            content[entry.section].append({"target": entry.body["target"], "patch": json.dumps(marking)})
        # An object that is deleted would take its marks along.
        if not DELETES_OBJECT.search(build.text_of(entry)):
            content[entry.section].append(entry.body)
    bodies = _bodies(build, holders)
    # Kustomize patches an object that is marked as local, and then leaves it out.
    if bodies is None or any("config.kubernetes.io/local-config" in text for _, text in build.texts()):
        return []
    marks = {key for body in bodies for key in body}
    return [each for number, each in enumerate(targeted) if f"{MARK}{number}" not in marks]


def is_image_unmatched(build: Build, probed: Entry) -> bool:
    """The entry is given a tag of its own, and the others keep only their new names, so that none hides it."""
    holders: dict[str, dict[str, Any]] = {}
    for entry in build.entries("images"):
        name, new_name = entry.image.get("name"), entry.image.get("newName")
        # A controller's entry takes the place of the kustomization's own for the same image.
        takes_its_place = entry.holder.startswith(":") and name == probed.image.get("name")
        tag = MARK if entry == probed or takes_its_place else None
        images = holders.setdefault(entry.holder, {**build.holders[entry.holder], "images": []})["images"]
        if isinstance(entry.body, str):
            images.append(f"{name}={new_name or name}" + (f":{tag}" if tag else ""))
        else:
            fields = {"name": name, "newName": new_name, "newTag": tag}
            images.append({key: value for key, value in fields.items() if value})
    bodies = _bodies(build, holders)
    return bodies is not None and MARK not in str(bodies)


def _bodies(build: Build, holders: Holders) -> list[dict[str, Any]] | None:
    """None if it does not build, or only in part."""
    rendered = build.render(holders)
    return None if rendered.error or rendered.omissions else [each.body for each in rendered.resources]
