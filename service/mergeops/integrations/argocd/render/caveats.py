"""What an Application or an ApplicationSet says that mergeops does not model, as gaps beside the rendered sources."""

import re
from collections.abc import Iterator
from typing import Any

from mergeops.apps.render.rendered import fingerprint_of
from mergeops.apps.targets import OpaqueSource
from mergeops.core.resources import dig, leaves
from mergeops.integrations.argocd.render.fields import unknown_fields

DEFAULT_BRANCHES = ("", "HEAD", "main", "master")
# Git cannot be asked, since the name may not exist yet. A tag that looks like a branch is taken for one.
TAG_OR_COMMIT = re.compile(r"[0-9a-f]{7,64}|refs/tags/.*|(.*[-/@])?v?\d+\.\d+\.\d+.*|v\d+(\.\d+)?|.*[*<>^~].*")
IMAGE_UPDATER = "argocd-image-updater.argoproj.io"
# What these do depends on no file, so they are a gap in a review only when they change.
SELF_CONTAINED = {
    "application.spec.syncPolicy.managedNamespaceMetadata": "sets labels and annotations on the namespace",
    "source.kustomize.version": "chooses a version of Kustomize that may differ from the one that mergeops runs",
}
# These get a gap of their own where they are used.
NEVER_RUN = ("source.plugin", "source.directory.jsonnet")


def revision_of(written: Any) -> str:
    """The empty string for the branch that PRs are merged into."""
    revision = str(written or "").removeprefix("refs/heads/")
    return "" if revision in DEFAULT_BRANCHES else revision


def field_gaps(value: Any, root: str, folder: str | None = None) -> Iterator[OpaqueSource]:
    """`root` is `application`, `source` or `set`. An unknown field of a source may read any file in its folder."""
    for path, setting in unknown_fields(value, root):
        name = path.removeprefix("application.").removeprefix("set.")
        if effect := SELF_CONTAINED.get(path):
            reason = f"`{name}` {effect}. That is not modelled, so check it yourself."
            yield OpaqueSource(reason, fingerprint=fingerprint_of(path, setting), is_assumption=True)
        elif path not in NEVER_RUN:
            reason = f"It was rendered without `{name}`, whose effect is not known. Check that yourself, or remove it."
            yield OpaqueSource(reason, folder)


def revision_gap(revision: str, declaration: Any) -> OpaqueSource:
    """What is deployed from another revision changes only with the declaration, which is then not fully reviewed.

    A change to the files alone is shown as it will be once that revision has it.
    """
    is_fixed = bool(TAG_OR_COMMIT.fullmatch(revision))
    reason = (
        f"It deploys the revision {revision}, and was rendered from the PR's files instead. "
        "Compare the two yourself. If that is the branch that PRs are merged into, write `HEAD`."
    )
    fingerprint = fingerprint_of(revision, declaration)
    return OpaqueSource(reason, cause="remote", fingerprint=fingerprint, is_assumption=True, hides_versions=is_fixed)


def application_gaps(application: dict[str, Any]) -> Iterator[OpaqueSource]:
    yield from field_gaps(application, "application")
    annotations = dig(application, "metadata", "annotations")
    images, method = (dig(annotations, f"{IMAGE_UPDATER}/{key}") for key in ("image-list", "write-back-method"))
    if images and not str(method).startswith("git"):
        reason = (
            "Image Updater sets its image tags in the cluster, where mergeops does not see them. "
            "With `write-back-method: git` it commits them."
        )
        yield OpaqueSource(
            reason, fingerprint=fingerprint_of(IMAGE_UPDATER, images), is_assumption=True, hides_versions=True
        )


def application_set_gaps(application_set: dict[str, Any]) -> Iterator[OpaqueSource]:
    """These hold for each Application that it generates."""
    yield from field_gaps(application_set, "set")
    for path, value in leaves(dig(application_set, "spec", "generators")):
        if path[-2:] == ("git", "revision") and (revision := revision_of(value)):
            yield revision_gap(revision, application_set["spec"])
