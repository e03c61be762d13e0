"""What an Application or an ApplicationSet says that mergeops does not model, as gaps beside the rendered sources.

A field is known if it is modelled, or has no effect on the objects. Any other is named in a gap. In the table of known
fields, a list's items have the path of the list. `source` also stands for each of `sources` and for
`sourceHydrator.drySource`, and `generator` for a generator at any depth.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from mergeops.apps.catalog.declarations import Declaration
from mergeops.apps.render.rendered import fingerprint_of
from mergeops.apps.targets import OpaqueSource
from mergeops.core.resources import dig, items_at, leaves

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
NEVER_RUN = ("source.plugin",)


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


@lru_cache(maxsize=1)
def application_set_gaps(application_set: Declaration) -> tuple[OpaqueSource, ...]:
    """These hold for each Application that it generates."""
    spec = application_set.body["spec"]
    revisions = (
        revision_of(value) for path, value in leaves(spec.get("generators")) if path[-2:] == ("git", "revision")
    )
    return (*field_gaps(application_set.body, "set"), *(revision_gap(each, spec) for each in revisions if each))


def _fields(**by_parent: str) -> frozenset[str]:
    """Each keyword is a parent's path, with `_` for the dots."""
    return frozenset(
        f"{parent.replace('_', '.')}.{name}" for parent, names in by_parent.items() for name in names.split()
    )


MODELLED = _fields(
    application_metadata="name namespace",
    application_spec="project source sources",
    application_spec_destination="name namespace server",
    application_spec_sourceHydrator="drySource",
    source="chart path ref repoURL targetRevision",
    source_directory="exclude include recurse",
    source_directory_jsonnet="libs",
    source_directory_jsonnet_extVars="code name value",
    source_directory_jsonnet_tlas="code name value",
    source_helm="""apiVersions ignoreMissingValueFiles kubeVersion namespace releaseName skipCrds skipSchemaValidation
        skipTests valueFiles values valuesObject""",
    source_helm_fileParameters="name path",
    source_helm_parameters="forceString name value",
    source_kustomize="""apiVersions commonAnnotations commonAnnotationsEnvsubst commonLabels components
        forceCommonAnnotations forceCommonLabels ignoreMissingComponents images kubeVersion labelIncludeTemplates
        labelWithoutSelector namePrefix nameSuffix namespace""",
    source_kustomize_patches="options patch path target",
    source_kustomize_replicas="count name",
    set_metadata="namespace",
    set_spec="generators goTemplate goTemplateOptions template templatePatch",
    set_spec_syncPolicy="preserveResourcesOnDeletion",
    generator_clusters="flatList selector template values",
    generator_git="pathParamPrefix repoURL revision template values",
    generator_git_directories="exclude path",
    generator_git_files="exclude path",
    generator_list="elements elementsYaml template",
    generator_matrix="generators template",
    generator_merge="generators mergeKeys template",
    generator_selector="matchExpressions matchLabels",
)
# These decide when and how the objects are applied or deleted, or only describe the owner.
WITHOUT_EFFECT = _fields(
    application="apiVersion kind metadata status",
    application_spec="ignoreDifferences info revisionHistoryLimit",
    application_spec_sourceHydrator="hydrateTo syncSource",
    application_spec_syncPolicy="automated retry syncOptions",
    source="name tagPrefix",
    source_helm="passCredentials version",
    set="apiVersion kind metadata status",
    set_spec="applyNestedSelectors ignoreApplicationDifferences preservedFields strategy",
    set_spec_syncPolicy="applicationsSync",
    generator_git="requeueAfterSeconds",
)
KNOWN = MODELLED | WITHOUT_EFFECT
PARENTS = frozenset(name.rsplit(".", depth)[0] for name in KNOWN for depth in range(1, name.count(".") + 1))
NESTED_GENERATORS = ("set.spec.generators", "generator.matrix.generators", "generator.merge.generators")


def fields_set_in(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    """Each field that is set, with its value. `path` is `application`, `source` or `set`."""
    if value in (None, "", [], {}):
        return
    if path in NESTED_GENERATORS:
        yield path, value
        path = "generator"
    elif path in KNOWN or path not in PARENTS:
        yield path, value
        return
    for item in value if isinstance(value, list) else [value]:
        for (key,), member in items_at(item):
            yield from fields_set_in(member, f"{path}.{key}")


def unknown_fields(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    return ((name, setting) for name, setting in fields_set_in(value, path) if name not in KNOWN)
