"""The sources that stand for a release or a helmfile that could not be worked out."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from mergeops.apps.render.rendered import fingerprint_of
from mergeops.apps.targets import OpaqueSource
from mergeops.apps.tree import ancestors
from mergeops.core.errors import InputError
from mergeops.integrations.helmfile.state.files import Files, RemoteFileError
from mergeops.integrations.helmfile.state.loader import State
from mergeops.integrations.helmfile.templates.stand_ins import shown
from mergeops.integrations.helmfile.templates.unknowns import PATH, UnknownError


def unrendered(error: InputError, files: Files, fields: object) -> OpaqueSource:
    """It stands for the content of all that was read, so that a change to any of that is not taken for reviewed."""
    read = sorted((path, files.tree.files.get(path)) for path in files.trail.files)
    return OpaqueSource(
        shown(str(error)),
        cause="remote" if isinstance(error, RemoteFileError) else "limit",
        digest=fingerprint_of(read, fields),
        is_rejected=not isinstance(error, UnknownError),
    )


def unrendered_helmfile(state: State, error: InputError) -> tuple[OpaqueSource, ...]:
    """Nothing that it may read passes for reviewed, or for an app of its own."""
    source = unrendered(error, state.files, None)
    if state.unread_entry:
        return (replace(source, digest=fingerprint_of(state.unread_entry)),)
    return tuple(replace(source, folder=each) for each in sorted(set(_folders_within_reach(state)))) or (source,)


def _folders_within_reach(state: State) -> Iterator[str]:
    """A helmfile's own folder, and each that it or its bases mention. The repository's root is left out."""
    tree, folder = state.files.tree, state.files.folder
    yield from filter(None, [folder])
    for file in state.files.trail.files:
        with suppress(InputError):
            for written in set(PATH.findall(tree.text(file))):
                path = posixpath.normpath(posixpath.join(folder, written))
                nearest = next((each for each in (path, *ancestors(path)) if each in tree.folders), "")
                if nearest and not f"{nearest}/".startswith(f"{folder}/"):
                    yield nearest
