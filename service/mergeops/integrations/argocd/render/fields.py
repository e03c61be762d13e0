"""Every field of an Application and an ApplicationSet that is known: it is modelled, or has no effect on the objects.

Any other field is named in a gap. A list's items have the path of the list. `source` also stands for each of `sources`
and for `sourceHydrator.drySource`, and `generator` for a generator at any depth.
"""

from collections.abc import Iterator
from typing import Any

from mergeops.core.resources import items_at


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
