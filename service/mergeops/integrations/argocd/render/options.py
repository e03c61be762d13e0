"""A source's `helm` and `kustomize` options as Argo CD passes them on, with its variables filled in."""

import json
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from mergeops.apps.catalog.declarations import text_at
from mergeops.apps.globs import glob
from mergeops.apps.kustomizations import kustomization_in
from mergeops.apps.source_lines import as_written
from mergeops.apps.targets import HelmSource, KustomizeSource, RemoteChart
from mergeops.apps.tree import MOUNTS, Mount, Tree
from mergeops.core.errors import InputError
from mergeops.core.resources import dig, items_at
from mergeops.repo.snapshot import is_within

TEXTS = ("namePrefix", "nameSuffix", "namespace", "kubeVersion")
AS_GIVEN = (
    "apiVersions",
    "forceCommonAnnotations",
    "forceCommonLabels",
    "labelIncludeTemplates",
    "labelWithoutSelector",
)

# As Go's `os.Expand` reads them: in braces, one of the shell's special characters, or a name.
VARIABLE = re.compile(r"\$(?:\{([^}]*)\}|([*#$@!?\d-])|(\w+)|\{)", re.ASCII)
COMMIT = re.compile(r"[0-9a-f]{40}")
REVISION_LENGTHS = {"ARGOCD_APP_REVISION": None, "ARGOCD_APP_REVISION_SHORT": 7, "ARGOCD_APP_REVISION_SHORT_8": 8}

ADDRESS = re.compile(r"[A-Za-z][\w+.-]*://")
WILDCARD = re.compile(r"[*?\[]")

Reference = Literal["here", "other revision", "elsewhere"] | Mount
"""Where the files of a source with a `ref` are. A file that is named by its URL is in a mount of its own."""
DOWNLOADED_FILE = "values.yaml"


class BuildEnvironment:
    def __init__(self, application: dict[str, Any], instance_name: str, source: dict[str, Any]) -> None:
        revision = text_at(source, "targetRevision") or ""
        self._values = {
            "$": "$",
            "ARGOCD_APP_NAME": instance_name,
            "ARGOCD_APP_NAMESPACE": text_at(application, "spec", "destination", "namespace") or "",
            "ARGOCD_APP_PROJECT_NAME": text_at(application, "spec", "project") or "default",
            "ARGOCD_APP_SOURCE_REPO_URL": text_at(source, "repoURL") or "",
            "ARGOCD_APP_SOURCE_PATH": text_at(source, "path") or "",
            "ARGOCD_APP_SOURCE_TARGET_REVISION": revision,
        }
        # The commit of a merge is not known before it. The variable's own name stands in, the same on both sides.
        is_known = bool(COMMIT.fullmatch(revision) or source.get("chart"))
        for name, length in REVISION_LENGTHS.items():
            self._values[name] = revision[:length] if is_known else f"${name}"
        self.used: set[str] = set()

    def expand(self, text: str) -> str:
        """`$$` gives a dollar sign, and a variable that is not Argo CD's gives nothing."""

        def value(variable: re.Match[str]) -> str:
            name = variable[1] or variable[2] or variable[3] or ""
            self.used.add(name)
            return self._values.get(name, "")

        return VARIABLE.sub(value, text)


def helm_source(
    tree: Tree,
    chart: str | RemoteChart,
    options: Any,
    name: str,
    environment: BuildEnvironment,
    references: Mapping[str, Reference],
) -> HelmSource:
    files = _Files(tree, chart, environment, references, bool(dig(options, "ignoreMissingValueFiles")))
    files.add_values([str(each) for _, each in items_at(options, "valueFiles")])
    file_parameters = {
        str(each["name"]): path
        for _, each in items_at(options, "fileParameters")
        if dig(each, "name") and (path := files.parameter_file(str(each.get("path"))))
    }
    inline = dig(options, "valuesObject")
    release = text_at(options, "releaseName") or name
    flags = {
        "--include-crds": not dig(options, "skipCrds"),
        "--skip-schema-validation": dig(options, "skipSchemaValidation"),
        "--skip-tests": dig(options, "skipTests"),
    }
    return HelmSource(
        chart,
        release,
        value_files=tuple(files.in_repository),
        inline_values=_as_text(dig(options, "values") if inline is None else inline),
        parameters=_parameters(options, environment),
        file_parameters=tuple(file_parameters.items()),
        packaged_value_files=tuple(files.in_chart),
        ignores_missing_values=files.ignores_missing,
        unseen_values=tuple(files.unseen),
        name_template=release,
        release_namespace=text_at(options, "namespace") or "",
        # Argo CD drops what follows the numbers, such as `-eks.1`.
        kube_version=re.sub(r"^v|[-+].*", "", text_at(options, "kubeVersion") or ""),
        api_versions=tuple(str(each) for _, each in items_at(options, "apiVersions")),
        flags=tuple(flag for flag, is_set in flags.items() if is_set),
        sees_cluster=False,
    )


def check_references(options: Any, references: Mapping[str, Reference]) -> None:
    """Among several sources, a path that starts with `$` must start with a `ref`, and not with a variable."""
    paths = [str(each) for _, each in items_at(options, "valueFiles")]
    paths += [str(dig(each, "path")) for _, each in items_at(options, "fileParameters")]
    for first in (path.partition("/")[0] for path in paths):
        if first.startswith("$") and first not in references:
            raise InputError(f"A path starts with {first}, but no source has that `ref`.")


def _as_text(values: Any) -> str:
    return values or "" if isinstance(values, str | None) else json.dumps(values, ensure_ascii=False)


def _parameters(options: Any, environment: BuildEnvironment) -> tuple[tuple[str, str], ...]:
    """Of two with the same name and flag, only the last is passed."""
    values = {}
    for _, each in items_at(options, "parameters"):
        if dig(each, "name"):
            flag = "--set-string" if each.get("forceString") else "--set"
            text = "" if each.get("value") is None else as_written(each["value"])
            values[flag, each["name"]] = _escaped(environment.expand(text))
    return tuple((flag, f"{name}={value}") for (flag, name), value in values.items())


def _escaped(text: str) -> str:
    """A comma would start the next parameter, except in a `{list}`."""
    return text if text.startswith("{") and text.endswith("}") else re.sub(r"(?<!\\),", r"\\,", text)


@dataclass
class _Files:
    """Sorts the files that a source names by where they are."""

    tree: Tree
    chart: str | RemoteChart
    environment: BuildEnvironment
    references: Mapping[str, Reference]
    ignores_missing: bool
    in_repository: list[str] = field(default_factory=list)
    in_chart: list[tuple[int, str]] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)

    def add_values(self, written: list[str]) -> None:
        """A file is read once: where it is named, or else where a pattern first matches it."""
        paths = [self._path(each) for each in written]
        for each, path in zip(written, paths, strict=True):
            if path is None:
                if each not in self.unseen:
                    self.in_chart.append((len(self.in_repository), self.environment.expand(each).lstrip("/")))
                continue
            found = [path]
            if WILDCARD.search(path):
                found = [match for match in self._matching(path) if match not in paths]
            elif self.ignores_missing and self.tree.resolve(path) not in self.tree.files:
                found = []
            self.in_repository += [each for each in found if each not in self.in_repository]

    def parameter_file(self, written: str) -> str | None:
        path = self._path(written)
        if path is None and written not in self.unseen:
            self.unseen.append(written)
        return path

    def _path(self, written: str) -> str | None:
        """The path in this repository, or None for a file that is in a chart from elsewhere, or is not seen."""
        first, _, rest = written.partition("/")
        if isinstance(download := self.references.get(written), Mount) and ADDRESS.match(written):
            return f"{download.root}/{DOWNLOADED_FILE}"
        if reference := self.references.get(first):
            path = posixpath.normpath(self.environment.expand(rest).lstrip("/"))
            if isinstance(reference, Mount):
                return self.tree.joined(reference.root, path)
            if reference == "here" or (reference == "other revision" and path in self.tree.files):
                return path
            self.unseen.append(written)
            return None
        if ADDRESS.match(written):
            self.unseen.append(written)
            return None
        if not isinstance(self.chart, str):
            return None
        expanded = self.environment.expand(written)
        path = posixpath.normpath(posixpath.join(self.chart, expanded)).lstrip("/")
        if is_within(path, MOUNTS):
            raise InputError(f"{written} is outside the repository.")
        return path

    def _matching(self, pattern: str) -> list[str]:
        """A folder's own files come before those of the folders in it."""
        matches = filter(glob(pattern), self.tree.files)
        found = sorted(matches, key=lambda path: (posixpath.dirname(path).split("/"), path))
        if not found and not self.ignores_missing:
            raise InputError(f"No values file matches {pattern}.")
        return found


def kustomize_source(tree: Tree, folder: str, options: Any, environment: BuildEnvironment) -> KustomizeSource:
    if not kustomization_in(tree, folder):
        raise InputError(f"It has `kustomize` options, but {folder or 'the root'} has no kustomization.")
    annotations = _pairs(options, "commonAnnotations")
    if dig(options, "commonAnnotationsEnvsubst"):
        annotations = {key: environment.expand(value) for key, value in annotations.items()}
    components = [str(each) for _, each in items_at(options, "components")]
    if dig(options, "ignoreMissingComponents"):
        components = [each for each in components if tree.resolve(posixpath.join(folder, each)) in tree.folders]
    edits = {
        **{key: dig(options, key) for key in AS_GIVEN},
        **{key: str(dig(options, key) or "") for key in TEXTS},
        "images": [environment.expand(str(each)) for _, each in items_at(options, "images")],
        "replicas": [_replicas(each) for _, each in items_at(options, "replicas")],
        "commonLabels": {key: environment.expand(value) for key, value in _pairs(options, "commonLabels").items()},
        "commonAnnotations": annotations,
        "patches": [each for _, each in items_at(options, "patches")],
        "components": components,
    }
    return KustomizeSource((folder,), edits=json.dumps({key: value for key, value in edits.items() if value}))


def _pairs(options: Any, key: str) -> dict[str, str]:
    return {str(path[-1]): as_written(value) for path, value in items_at(options, key)}


def _replicas(entry: Any) -> dict[str, Any]:
    """The count may be written as a number or as text."""
    name, count = dig(entry, "name"), str(dig(entry, "count"))
    if not count.isdecimal():
        raise InputError(f"The replica count of {name} is not a number.")
    return {"name": name, "count": int(count)}
