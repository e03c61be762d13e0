"""Edits a workload that lies in a remote base that could not be fetched, through its `images` or `replicas` entry.

No rendering proves such an edit. It is made only where an entry leaves no doubt.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence

from mergeops.apps.edit.draft import Draft
from mergeops.apps.edit.images import Image, text_of
from mergeops.apps.edit.places import PLACEHOLDER, Assignment, FileLocation
from mergeops.apps.edit.workload_fields import BY_HAND, EditSubject, image_slots, replica_slots
from mergeops.apps.kustomizations import Closure, closure_of
from mergeops.apps.targets import KustomizeSource
from mergeops.core.errors import ChoiceNeededError, InputError
from mergeops.core.resources import dig, leaves

PATCH_KEYS = ("patches", "patchesStrategicMerge", "patchesJson6902", "replacements", "transformers")
# How a patch or a replacement refers to a container's image.
IMAGE_FIELD = re.compile(r"\bimage[\"']?:|[/.]image\b")


def scale_by_entry(draft: Draft, subject: EditSubject, replicas: int) -> Draft | None:
    """Return None if the request is about something that was rendered."""
    name = subject.parts[0] if subject.parts else subject.name
    entries = _unseen_counts(draft)
    if not (named := [each for each in entries if _name(each) == name]):
        _refuse_if_nothing_rendered(draft, subject, [_name(each) for each in entries])
        return None
    entry = _outermost(draft, named)
    if any(name in text and "replicas" in text for text in _later_settings(draft, entry, "replicas")):
        raise _may_be_overridden(draft, entry)
    return _with_fields(draft, entry, {"count": replicas})


def set_image_by_entry(draft: Draft, subject: EditSubject, request: Image) -> Draft | None:
    """Return None if the request is about something that was rendered."""
    seen = {each.image.repository for each in image_slots(draft.rendered, "")}
    entries = [each for each in _entries(draft, "images") if _image(each).repository not in seen]
    if not (named := _images_meant(draft, entries, subject, request)):
        _refuse_if_nothing_rendered(draft, subject, [_image(each).name for each in entries])
        if subject.name in map(_name, _unseen_counts(draft)):
            raise InputError(f"No `images` entry is named after {subject.name}. {_cause(draft)} {BY_HAND}")
        return None
    entry = _outermost(draft, named)
    old = _image(entry)
    if any(old.repository in text or IMAGE_FIELD.search(text) for text in _later_settings(draft, entry, "images")):
        raise _may_be_overridden(draft, entry)
    new = old.updated(request)
    fields = {"newTag": new.tag, "digest": new.digest}
    if new.repository != old.repository:
        fields["newName"] = new.repository
    edited = _with_fields(draft, entry, fields)
    return edited.warning(f"{old.name} is no longer pinned to a digest.") if old.digest and not new.digest else edited


def _images_meant(
    draft: Draft, entries: Sequence[FileLocation], subject: EditSubject, request: Image
) -> list[FileLocation]:
    if request.repository and (same := [each for each in entries if _image(each).has_repository_of(request)]):
        return same
    name = subject.parts[-1] if subject.parts else subject.name
    slots = image_slots(draft.rendered, "")
    if any(name in (each.workload, each.container) or each.image.has_repository_of(request) for each in slots):
        return []
    if named := [each for each in entries if name in (_image(each).name, Image.parse(_name(each)).name)]:
        return named
    if subject.parts or name != subject.target.app.lower() or request.repository:
        return []
    # An app's own image is often named after the repository of its base. A sidecar's is not.
    addresses = [address for each in entries for _, address in _closure(draft, each).remote]
    projects = set(map(_project_of, addresses))
    return [each for each in entries if _image(each).name in projects] if len(projects) == 1 and not slots else []


def _project_of(address: str) -> str:
    """Return `web` for `https://example.com/team/web.git/config?ref=v1`."""
    found = re.match(r"(?:\w+::)?(?:\w+://)?[^/:]+[/:][^/]+/([^/?]+)", address)
    return found[1].removesuffix(".git") if found else ""


def _entries(draft: Draft, key: str) -> list[FileLocation]:
    """Return the entries of the kustomizations that include a remote base."""
    if not any(gap.remote for gap in draft.rendered.omissions):
        return []
    inputs = draft.catalog.inputs(draft.target)
    holders = (each for each in draft.sources.kustomizations if each.file in inputs and each.items(key))
    return [entry for holder in holders if _closure(draft, holder).remote for entry in holder.items(key)]


def _unseen_counts(draft: Draft) -> list[FileLocation]:
    seen = {each.workload for each in replica_slots(draft.rendered, "")}
    return [each for each in _entries(draft, "replicas") if _name(each) not in seen]


def _outermost(draft: Draft, entries: Sequence[FileLocation]) -> FileLocation:
    """An overlay's entry wins over that of a kustomization which it includes."""
    included = {path for each in entries for path in _closure(draft, each).kustomizations if path != each.file}
    winning = [each for each in entries if each.file not in included]
    if len(winning) != 1:
        places = ", ".join(f"{_name(each)} in {each.file}" for each in winning)
        raise InputError(f"Several entries fit: {places}. {_cause(draft)} {BY_HAND}")
    return winning[0]


def _later_settings(draft: Draft, entry: FileLocation, key: str) -> Iterator[str]:
    """Yield the text of each patch and override that is applied after an entry."""
    tree = draft.catalog.tree
    for outer in (each for each in draft.sources.kustomizations if each.file != entry.file):
        if entry.file not in _closure(draft, outer).kustomizations:
            continue
        components = (_closure_at(draft, _beside(outer, each.data)) for each in outer.items("components"))
        yield from (tree.text(path) for each in components for path in each.inputs if path in tree.files)
        for setting in (each for name in (key, *PATCH_KEYS) for each in outer.items(name)):
            paths = (_beside(outer, value) for _, value in leaves(setting.data))
            yield "\n".join([str(setting.path), str(setting.data), *(tree.text(p) for p in paths if p in tree.files)])
    yield from (each.overrides + each.edits for each in draft.target.sources if isinstance(each, KustomizeSource))


def _with_fields(draft: Draft, entry: FileLocation, fields: dict[str, str] | dict[str, int]) -> Draft:
    changed = {key: value for key, value in fields.items() if text_of(dig(entry.data, key)) != str(value)}
    if not changed:
        return draft
    what = f"the entry for {_name(entry)} in {entry.file}"
    if PLACEHOLDER.search(str(entry.data)):
        raise InputError(f"A variable decides {what}. {_cause(draft)} {BY_HAND}")
    if entry.file in draft.sources.sharing.with_others:
        raise InputError(f"Other targets read {what} too. {_cause(draft)} {BY_HAND}")
    files = draft.written(Assignment(entry.at(key), value) for key, value in changed.items())
    edited = draft.with_files(files) if files else None
    if not edited or edited.rendered.error:
        raise InputError(f"mergeops could not edit {what}. {BY_HAND}")
    return edited.warning(f"This edits {what}. Its base is remote and was not fetched, so the effect is unknown.")


def _refuse_if_nothing_rendered(draft: Draft, subject: EditSubject, names: Sequence[str]) -> None:
    if names and not replica_slots(draft.rendered, ""):
        choices = [f"{subject.target.app}/{name}" for name in dict.fromkeys(names)]
        raise ChoiceNeededError(f"{_cause(draft)} Which of its entries do you mean?", choices)


def _may_be_overridden(draft: Draft, entry: FileLocation) -> InputError:
    return InputError(
        f"A later patch or override may win over the entry for {_name(entry)} in {entry.file}. "
        f"{_cause(draft)} {BY_HAND}"
    )


def _cause(draft: Draft) -> str:
    reason = next(gap.reason for gap in draft.rendered.omissions if gap.remote)
    return f"{draft.target.label} was not rendered in full. {draft.catalog.tree.snapshot.redactor.text(reason)}"


def _closure(draft: Draft, place: FileLocation) -> Closure:
    return _closure_at(draft, posixpath.dirname(place.file))


def _closure_at(draft: Draft, folder: str) -> Closure:
    return closure_of(draft.catalog.tree, {"resources": [folder or "."]})


def _beside(kustomization: FileLocation, path: object) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(kustomization.file), str(path)))


def _name(entry: FileLocation) -> str:
    return text_of(dig(entry.data, "name"))


def _image(entry: FileLocation) -> Image:
    repository, tag, digest = (text_of(dig(entry.data, key)) for key in ("newName", "newTag", "digest"))
    return Image(repository or _name(entry), tag, digest)
