"""What Helmfile does for a release besides rendering its chart: patches, hooks, and the options of an upgrade."""

import json
from collections.abc import Iterator
from typing import Any

from mergeops.apps.documents import load
from mergeops.apps.render.rendered import Gap, fingerprint_of
from mergeops.core.errors import InputError
from mergeops.integrations.helmfile.release.values import Values, as_json, paths_of
from mergeops.integrations.helmfile.sources import Additions
from mergeops.integrations.helmfile.state.merging import as_values, is_false
from mergeops.integrations.helmfile.state.releases import Release
from mergeops.integrations.helmfile.templates.evaluator import each_of
from mergeops.integrations.helmfile.templates.stand_ins import shown
from mergeops.integrations.helmfile.templates.unknowns import stand_ins_among

# A change to a field that is on neither list is not reviewed.
SHOWN_BY_RENDERING = {
    "name", "namespace", "chart", "directory", "version", "values", "valuesTemplate", "valuesPathPrefix", "secrets",
    "set", "setString", "setTemplate", "installed", "installedTemplate", "condition", "jsonPatches",
    "strategicMergePatches", "transformers", "forceNamespace", "apiVersions", "kubeVersion", "missingFileHandler",
    "skipCRDs", "skipSchemaValidation", "bases", "environments", "helmfiles", "releases", "repositories", "templates",
    "defaultInherit", "lockFilePath", "helmDefaults",
}  # fmt: skip
CHANGES_NO_OBJECT = {
    "labels", "commonLabels", "description", "needs", "wait", "waitTemplate", "waitRetries", "waitForJobs", "timeout",
    "atomic", "cleanupOnFail", "historyMax", "createNamespace", "disableValidation", "disableValidationOnInstall",
    "disableOpenAPIValidation", "skipDeps", "skipRefresh", "suppressDiff", "suppressOutputLineRegex", "diffArgs",
    "deleteWait", "deleteTimeout", "unitTests", "missingFileHandlerConfig",
}  # fmt: skip
OPTIONS_THAT_RENDER = ("--set", "--values", "-f", "--post-renderer")


def options_of(release: Release) -> dict[str, Any]:
    """The release's fields, over the helmfile's `helmDefaults`."""
    own = {key: each for key, each in release.fields.items() if each is not None}
    return dict(release.state.fields.get("helmDefaults") or {}) | own


def additions_of(release: Release, values: Values) -> Additions:
    patches = _patches(release)
    fields = {
        key: release.fields.get(key) for key in ("name", "namespace", "version", "installed", "installedTemplate")
    }
    for entry in (each for key in ("setTemplate", "set", "setString") for each in release.fields.get(key) or ()):
        fields[entry["name"]] = entry
    stand_ins = dict.fromkeys(each for part in (values.merged, fields, patches) for each in stand_ins_among(part))
    return Additions(
        as_json(patches),
        tuple(sorted(_settings(release))),
        tuple(stand_ins),
        tuple(release.files.trail.unknowns),
        tuple(_gaps(options_of(release))),
        release.files.trail.lacks_secrets,
    )


def _unrendered(fields: dict[str, Any]) -> dict[str, Any]:
    known = SHOWN_BY_RENDERING | CHANGES_NO_OBJECT
    return {key: each for key, each in fields.items() if key not in known and each and not is_false(each)}


def _settings(release: Release) -> Iterator[tuple[str, str]]:
    own = _unrendered(options_of(release) | {"kubeContext": release.kube_context})
    of_state = _unrendered(release.state.fields)
    for key in own.keys() | of_state.keys():
        yield key, fingerprint_of(own.get(key), of_state.get(key))


def _gaps(options: dict[str, Any]) -> Iterator[Gap]:
    if program := options.get("postRenderer"):
        yield Gap(f"Its objects pass through the post-renderer {shown(program)}, which is never run. Check its output.")
    if any(
        str(each).startswith(OPTIONS_THAT_RENDER) for key in ("args", "syncArgs") for each in options.get(key) or ()
    ):
        yield Gap("The `args` under `helmDefaults` give Helm further values or a post-renderer, which are left out.")
    if options.get("dependencies"):
        yield Gap("The charts under the release's `dependencies` are not rendered. List them in Chart.yaml instead.")


def _patches(release: Release) -> dict[str, Any]:
    fields = ("strategicMergePatches", "jsonPatches", "transformers")
    merges, edits, transformers = each_of(fields, lambda field: _documents(release, field))
    if not all("patch" in each for each in edits):
        raise InputError("Each entry of `jsonPatches` needs a `patch`.")
    patches = [{"patch": json.dumps(each, ensure_ascii=False)} for each in merges]
    patches += [{"target": each["target"], "patch": json.dumps(each["patch"], ensure_ascii=False)} for each in edits]
    found = {
        "patches": patches,
        "transformers": transformers,
        "namespace": release.text("forceNamespace"),
    }
    return {key: each for key, each in found.items() if each}


def _documents(release: Release, field: str) -> list[Any]:
    def read(entry: Any) -> list[Any]:
        if not isinstance(entry, str):
            return [as_values(entry)]
        texts = [release.files.evaluated(path, release.template_data) for path in paths_of(release, entry)]
        return [document for text in texts for document in load(text)]

    return [document for found in each_of(release.fields.get(field) or (), read) for document in found]
